import type { Root } from "../agents/roots.ts";
import type { Problem } from "../model/session.ts";
import type { Index } from "../store/database.ts";
import { isIdle, type PlanOptions, planFor } from "./plan.ts";
import { problemsIn, type Survey } from "./scan.ts";
import type { Unchanged } from "./scan-cache.ts";
import { update } from "./update.ts";

/** Everything written after the time `reachedBack` has been read. */
export type Progress = Readonly<{
  done: number;
  total: number;
  reachedBack: number | null;
  waiting: boolean;
  keeping?: boolean;
}>;

export type RefreshOptions = PlanOptions &
  Readonly<{
    /** Called after each commit, and while another process is writing. */
    onProgress?(progress: Progress): void;
  }>;

export type Refreshed = Readonly<{
  surveys: readonly Survey[];
  unchanged: readonly Unchanged[];
  read: number;
  removed: number;
  /** What could not be read this time. Permanent problems are recorded in the index. */
  failures: readonly Problem[];
}>;

/** Brings the index up to date with what is under these roots. With nothing to do, it takes no lock and writes nothing. */
export async function refresh(index: Index, roots: readonly Root[], options: RefreshOptions = {}): Promise<Refreshed> {
  const plan = planFor(index, roots, options);
  if (!isIdle(plan)) return update(index, plan, options);
  const { surveys, unchanged } = plan;
  return { surveys, unchanged, read: 0, removed: 0, failures: surveys.flatMap(problemsIn) };
}
