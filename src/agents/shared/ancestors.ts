import { createProcessLookup, type ProcessInfo } from "./process-table.ts";

export type AncestorProcess = Pick<ProcessInfo, "pid" | "program">;

const MAX_DEPTH = 64;

let known: readonly AncestorProcess[] | undefined;

/** Lists this process's ancestors, nearest first, as far as the system reports them. Windows gives only the parent's id. */
export function listAncestors(platform: NodeJS.Platform): readonly AncestorProcess[] {
  if (known) return known;
  const findProcess = createProcessLookup(platform);
  const found: AncestorProcess[] = [];
  for (let pid = process.ppid; pid > 0 && found.length < MAX_DEPTH; ) {
    const ancestor = findProcess(pid);
    found.push({ pid, program: ancestor?.program ?? "" });
    pid = ancestor?.parent ?? 0;
  }
  known = found;
  return found;
}
