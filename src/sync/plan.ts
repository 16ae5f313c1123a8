import type { Root } from "../agents/roots.ts";
import type { Index } from "../store/database.ts";
import { isOutdated, listLogs } from "./prompt-logs.ts";
import { forgottenUnder, hasSameNeeds, type Survey, surveysOf, type Work, workFor } from "./scan.ts";
import { byInventory, saveInventory, type Unchanged } from "./scan-cache.ts";

export type PlanOptions = Readonly<{
  /** Read every source again, changed or not. */
  full?: boolean;
  /** Skip the scan of a root that is known to be unchanged. */
  brief?: boolean;
  /** Read the agents' prompt logs too. Only a caller that may show prompts-only sessions waits for that. */
  promptLogs?: boolean;
}>;

/** `version` is the index's version from before the scan. Each root is either scanned or unchanged. */
export type Plan = Readonly<{
  version: number;
  surveys: readonly Survey[];
  unchanged: readonly Unchanged[];
  work: Work;
  hasOutdatedLogs: boolean;
}>;

export function planFor(index: Index, roots: readonly Root[], { full, brief, promptLogs }: PlanOptions): Plan {
  const version = index.version;
  const forgotten = forgottenUnder(roots);
  const unchanged = (brief ? roots : [])
    .flatMap((root) => byInventory(index, root, forgotten) ?? [])
    .filter(({ root }) => hasSameNeeds(index, root));
  const others = roots.filter((root) => !unchanged.some((each) => each.root === root));
  const surveys = surveysOf(index, others, forgotten);
  if (!index.inMemory) for (const survey of surveys) saveInventory(index, survey, forgotten);
  const hasOutdatedLogs = listLogs(promptLogs ? roots : [], surveys).some((logs) =>
    isOutdated(index, logs, forgotten, full),
  );
  return { version, surveys, unchanged, work: workFor(index, surveys, { full }), hasOutdatedLogs };
}

export function isIdle({ work, surveys, hasOutdatedLogs }: Plan): boolean {
  if (hasOutdatedLogs) return false;
  return work.jobs.length + work.gone.length === 0 && surveys.every(({ disk }) => disk.notes === undefined);
}
