/** A session that goes on after it was forgotten can start more subagents, which are forgotten with it. */
import type { Recorder } from "../agents/agent.ts";
import { getAgent } from "../agents/roots.ts";
import { groupBy } from "../model/group-by.ts";
import type { SessionFacts } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import { withLock } from "../runtime/lock.ts";
import { changeForgotten, type ForgottenSession, readForgottenSessions } from "../vault/forgotten.ts";
import { getSessionsFolder, removeBackup } from "../vault/paths.ts";
import type { IndexJob } from "./indexer.ts";
import { mergeFacts } from "./session-accumulator.ts";
import { isVaultOnly } from "./vault-sources.ts";

const ENOUGH = new Error("the first entry was reached");
const toSessionName = (agent: string, root: string, id = "") => `${agent}\n${root}\n${id}`;

/** Returns the facts that a reader reports before the first entry. */
function readOpeningFacts({ root, source }: IndexJob): SessionFacts {
  let facts: SessionFacts = {};
  const ignore = () => {};
  const out: Recorder = {
    next: 0,
    add({ type }) {
      if (type !== "usage") throw ENOUGH;
    },
    facts(more) {
      facts = mergeFacts(facts, more);
    },
    folder: ignore,
    link: ignore,
    inherit: ignore,
    rewind: ignore,
    needs: ignore,
    skip: ignore,
    unfinished: ignore,
  };
  try {
    if (!isVaultOnly(source)) getAgent(root).read(source, out);
  } catch {
    // Any other error recurs, and is reported, when the source is indexed.
  }
  return mergeFacts(facts, source.facts ?? {});
}

function findDescendants(forgotten: readonly ForgottenSession[], jobs: readonly IndexJob[]): ForgottenSession[] {
  const roots = new Set(forgotten.map(({ agent, root }) => toSessionName(agent, root)));
  const children = groupBy(
    jobs.flatMap((job) =>
      roots.has(toSessionName(job.root.agent, job.root.path)) ? { ...job, ...readOpeningFacts(job) } : [],
    ),
    ({ root, parentId }) => parentId && toSessionName(root.agent, root.path, parentId),
  );
  const all = [...forgotten];
  for (const { agent, root, id, top } of all) {
    const name = toSessionName(agent, root, id);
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
