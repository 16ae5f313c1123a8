/** Helps to recognise roots that no longer exist, such as those of a renamed home or another machine. */
import { statSync } from "node:fs";
import { win32 } from "node:path";
import type { Host } from "../config/host.ts";
import { listFolderNames } from "../vault/paths.ts";
import type { Agent } from "./agent.ts";

function hasContent(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() || listFolderNames(path).length > 0;
  } catch {
    // An unreadable folder may still exist.
    return true;
  }
}

/** False for a profile that is merely not selected in this shell. */
export function isVacated(agent: Agent, { path, host }: Readonly<{ path: string; host: Host }>): boolean {
  return win32.isAbsolute(path) && !agent.places(path, host).some(hasContent);
}

/** Counts the trailing segments that two paths share. */
export function countSharedNames(a: string, b: string): number {
  const [first = [], second = []] = [a, b].map((path) => path.split(/[/\\]/).filter(Boolean).reverse());
  const differs = first.findIndex((name, i) => name !== second[i]);
  return differs < 0 ? first.length : differs;
}
