import { createProcessLookup, type Process } from "./process-table.ts";

export type Ancestor = Pick<Process, "pid" | "program">;

const MAX_DEPTH = 64;

let known: readonly Ancestor[] | undefined;

/** Lists this process's ancestors, nearest first, as far as the system reports them. Windows gives only the parent's id. */
export function ancestors(platform: NodeJS.Platform): readonly Ancestor[] {
  known ??= readAncestors(platform);
  return known;
}

function readAncestors(platform: NodeJS.Platform): Ancestor[] {
  const findProcess = createProcessLookup(platform);
  const found: Ancestor[] = [];
  for (let pid = process.ppid; pid > 0 && found.length < MAX_DEPTH; ) {
    const ancestor = findProcess(pid);
    found.push({ pid, program: ancestor?.program ?? "" });
    pid = ancestor?.parent ?? 0;
  }
  return found;
}
