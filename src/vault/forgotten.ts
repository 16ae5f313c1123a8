/** The sessions that the user told `ah` to forget. Only their names are kept. */
import { asRecords, asText, asTexts } from "../model/json.ts";
import { toSessionKey } from "../model/session.ts";
import { changeVaultFile, readVaultFile } from "./folder.ts";

const FILE = "forgotten.json";

/** `key` is the source's key. `top` is the path of the session that the user named, also for its subagents. */
export type ForgottenSession = Readonly<{
  agent: string;
  root: string;
  key: string;
  id: string;
  paths: readonly string[];
  top: string;
  /** The qualified ids of the sessions that continued it. Once it leaves the index, nothing else links them to it. */
  successors?: readonly string[];
}>;

function parseForgotten(value: unknown): ForgottenSession[] {
  return asRecords(value).map(({ agent, root, key, id, paths, top, successors }) => ({
    agent: asText(agent) ?? "",
    root: asText(root) ?? "",
    key: asText(key) ?? "",
    id: asText(id) ?? "",
    paths: asTexts(paths),
    top: asText(top) ?? "",
    ...(Array.isArray(successors) && { successors: asTexts(successors) }),
  }));
}

export const readForgottenSessions = (vault: string) => parseForgotten(readVaultFile(vault, FILE));

export const readForgottenKeys = (vault: string) =>
  new Set(readForgottenSessions(vault).map(({ agent, root, key }) => toSessionKey(agent, root, key)));

/** One entry for each session that the user named, however many places it was forgotten in. */
export function listForgottenTops(vault: string): ForgottenSession[] {
  const tops = readForgottenSessions(vault).filter(({ paths, top }) => paths.includes(top));
  return [...new Map(tops.map((each) => [each.top, each])).values()];
}

export function changeForgotten(vault: string, change: (all: ForgottenSession[]) => ForgottenSession[]): Promise<void> {
  return changeVaultFile(vault, FILE, (value) => change(parseForgotten(value)));
}
