/** Finds roots that have sessions in the vault but no longer exist, such as those of a renamed home or another machine. */
import { statSync } from "node:fs";
import { win32 } from "node:path";
import { listOtherRoots, namesIn } from "../vault/paths.ts";
import type { Agent } from "./agent.ts";
import type { Root } from "./roots.ts";

function holdsAnything(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() || namesIn(path).length > 0;
  } catch {
    // An unreadable folder may still exist.
    return true;
  }
}

/** False for a profile that is merely not selected in this shell. */
export function isVacated(agent: Agent, { path, host }: Root): boolean {
  return win32.isAbsolute(path) && !agent.places(path, host).some(holdsAnything);
}

/** Counts the trailing segments that two paths share. */
export function countSharedNames(a: string, b: string): number {
  const [first = [], second = []] = [a, b].map((path) => path.split(/[/\\]/).filter(Boolean).reverse());
  const differs = first.findIndex((name, i) => name !== second[i]);
  return differs < 0 ? first.length : differs;
}

/** `blanks` has a root with an empty path for each enabled agent. */
export function findFormerRoots(roots: readonly Root[], blanks: readonly (readonly [Agent, Root])[]): Root[] {
  const vault = blanks[0]?.[1].vault;
  return (vault === undefined ? [] : listOtherRoots(vault, roots)).flatMap(({ agent: id, path }) => {
    const [agent, blank] = blanks.find(([each]) => each.id === id) ?? [];
    if (!agent || !blank || !isVacated(agent, { ...blank, path })) return [];
    const [nearest] = roots
      .filter((root) => root.agent === id && !root.patterns)
      .sort((a, b) => countSharedNames(b.path, path) - countSharedNames(a.path, path));
    return { ...blank, path, successor: nearest?.path ?? null };
  });
}
