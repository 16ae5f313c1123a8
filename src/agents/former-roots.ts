/** Finds the folders that the vault has sessions from, and that are gone: a renamed home's, or another machine's. */
import { statSync } from "node:fs";
import { win32 } from "node:path";
import { listOtherRoots, namesIn } from "../vault/paths.ts";
import type { Agent } from "./agent.ts";
import type { Root } from "./roots.ts";

function holdsAnything(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() || namesIn(path).length > 0;
  } catch {
    // What cannot be read may well be there.
    return true;
  }
}

/** False for a profile that is merely not selected in this shell. */
export function isVacated(agent: Agent, { path, host }: Root): boolean {
  return win32.isAbsolute(path) && !agent.places(path, host).some(holdsAnything);
}

/** The number of names that two paths share at their ends. */
export function countSharedNames(a: string, b: string): number {
  const [first = [], second = []] = [a, b].map((path) => path.split(/[/\\]/).filter(Boolean).reverse());
  const differs = first.findIndex((name, i) => name !== second[i]);
  return differs < 0 ? first.length : differs;
}

/** `blanks` has a root without a path for each agent that is turned on. */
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
