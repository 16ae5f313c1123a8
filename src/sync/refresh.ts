import type { Root } from "../agents/roots.ts";
import type { Problem } from "../model/session.ts";
import type { Index } from "../store/database.ts";
import { problemsIn, type Survey, surveysOf, workFor } from "./survey.ts";
import { update } from "./update.ts";

/** `reachedBack`: everything written since then has been read. */
export type Progress = Readonly<{
  done: number;
  total: number;
  reachedBack: number | null;
  waiting: boolean;
  keeping?: boolean;
}>;

export type RefreshOptions = Readonly<{
  /** Read every source again, changed or not. */
  full?: boolean;
  /** Called after each commit, and while another process is writing. */
  onProgress?(progress: Progress): void;
}>;

export type Refreshed = Readonly<{
  surveys: readonly Survey[];
  read: number;
  removed: number;
  /** What could not be read this time. Lasting problems are in the index. */
  failures: readonly Problem[];
}>;

/** Brings the index up to date with what is under these roots. With nothing to do, it takes no lock and writes nothing. */
export async function refresh(index: Index, roots: readonly Root[], options: RefreshOptions = {}): Promise<Refreshed> {
  const version = index.version;
  const surveys = surveysOf(index, roots);
  const work = workFor(index, surveys, options);
  if (work.jobs.length + work.gone.length === 0 && surveys.every(({ disk }) => disk.notes === undefined)) {
    return { surveys, read: 0, removed: 0, failures: surveys.flatMap(problemsIn) };
  }
  return update(index, { version, surveys, work }, options);
}
