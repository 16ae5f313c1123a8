/** The sessions that the user told `ah` to forget. Only their names are kept. */
import { records, text, texts } from "../model/json.ts";
import { changeVaultFile, readVaultFile } from "./folder.ts";

const FILE = "forgotten.json";

/** `key` is the source's key. `top` is the path of the session that the user named, also for its subagents. */
export type Forgotten = Readonly<{
  agent: string;
  root: string;
  key: string;
  id: string;
  paths: readonly string[];
  top: string;
  /** The qualified ids of the sessions that continued it. Once it leaves the index, nothing else links them to it. */
  successors?: readonly string[];
}>;

function parsed(value: unknown): Forgotten[] {
  return records(value).map(({ agent, root, key, id, paths, top, successors }) => ({
    agent: text(agent) ?? "",
    root: text(root) ?? "",
    key: text(key) ?? "",
    id: text(id) ?? "",
    paths: texts(paths),
    top: text(top) ?? "",
    ...(Array.isArray(successors) && { successors: texts(successors) }),
  }));
}

export const forgottenSessions = (vault: string) => parsed(readVaultFile(vault, FILE));

/** One entry for each session that the user named, however many places it was forgotten in. */
export function listForgottenTops(vault: string): Forgotten[] {
  const tops = forgottenSessions(vault).filter(({ paths, top }) => paths.includes(top));
  return [...new Map(tops.map((each) => [each.top, each])).values()];
}

export function changeForgotten(vault: string, change: (forgotten: Forgotten[]) => Forgotten[]): Promise<void> {
  return changeVaultFile(vault, FILE, (value) => change(parsed(value)));
}
