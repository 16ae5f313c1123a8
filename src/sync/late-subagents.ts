import { getAgent } from "../agents/roots.ts";
import { attempt } from "../model/attempt.ts";
import { groupBy } from "../model/group-by.ts";
import { type SessionFacts, toSessionKey } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import { withLock } from "../runtime/lock.ts";
import { changeForgotten, type ForgottenSession, readForgottenSessions } from "../vault/forgotten.ts";
import { getSessionsFolder, removeBackup } from "../vault/paths.ts";
import { EventLogWriter } from "./event-log.ts";
import type { IndexJob } from "./indexer.ts";
import { mergeFacts } from "./session-accumulator.ts";
import { isVaultOnly } from "./vault-sources.ts";

const ENOUGH = new Error("the first entry was reached");

/** Returns the facts that a reader reports before the first entry. */
function readOpeningFacts({ root, source }: IndexJob): SessionFacts {
  let facts: SessionFacts = {};
  // A log that writes nothing ignores everything else that the reader reports.
  const out = new EventLogWriter(() => {});
  out.add = ({ type }) => {
    if (type !== "usage") throw ENOUGH;
  };
  out.facts = (more) => {
    facts = mergeFacts(facts, more);
  };
  // Any other error recurs, and is reported, when the source is indexed.
  if (!isVaultOnly(source)) attempt(() => getAgent(root).read(source, out));
  return mergeFacts(facts, source.facts ?? {});
}

function findDescendants(forgotten: readonly ForgottenSession[], jobs: readonly IndexJob[]): ForgottenSession[] {
  const roots = new Set(forgotten.map(({ agent, root }) => toSessionKey(agent, root, "")));
  const opened = jobs
    .filter(({ root }) => roots.has(toSessionKey(root.agent, root.path, "")))
    .map((job) => ({ ...job, ...readOpeningFacts(job) }));
  const children = groupBy(opened, ({ root, parentId }) => parentId && toSessionKey(root.agent, root.path, parentId));
  const all = [...forgotten];
  for (const { agent, root, id, top } of all) {
    const name = toSessionKey(agent, root, id);
    for (const { source, id } of children.get(name) ?? [])
      all.push({ agent, root, key: source.key, id: id ?? source.key, paths: [source.path], top });
    children.delete(name);
  }
  return all.slice(forgotten.length);
}

/** Finds such subagents among the sources about to be read, and records them in the vault if it is writable. */
export async function forgetLateSubagents(jobs: readonly IndexJob[]): Promise<ForgottenSession[]> {
  const vault = jobs[0]?.root.vault;
  const late = vault === undefined ? [] : findDescendants(readForgottenSessions(vault), jobs);
  if (vault === undefined || late.length === 0) return [];
  try {
    await changeForgotten(vault, (forgotten) => {
      // Forgetting may have been undone meanwhile.
      const tops = new Set(forgotten.map(({ top }) => top));
      return [...forgotten, ...late.filter(({ top }) => tops.has(top))];
    });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return late;
  }
  // A process with another index may have copied one before its session was forgotten.
  await withLock(getSessionsFolder(vault), () => {
    for (const { agent, root, key } of late) removeBackup({ agent, path: root, vault }, key);
  });
  return late;
}
