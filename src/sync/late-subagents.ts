/** A session that goes on after it was forgotten can start more subagents, which are forgotten with it. */
import type { Recorder } from "../agents/agent.ts";
import { agentOf } from "../agents/roots.ts";
import { groupBy } from "../model/group-by.ts";
import type { Facts } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import { withLock } from "../runtime/lock.ts";
import { changeForgotten, type Forgotten, forgottenSessions } from "../vault/forgotten.ts";
import { sessionsFolder, unshelve } from "../vault/paths.ts";
import type { Job } from "./indexer.ts";
import { isKept } from "./kept-sources.ts";
import { withFacts } from "./session-accumulator.ts";

const ENOUGH = new Error("the first entry was reached");
const nameOf = (agent: string, root: string, id = "") => `${agent}\n${root}\n${id}`;

/** Returns the facts that a reader reports before the first entry. */
function openingFacts({ root, source }: Job): Facts {
  let facts: Facts = {};
  const nothing = () => {};
  const out: Recorder = {
    next: 0,
    add({ type }) {
      if (type !== "usage") throw ENOUGH;
    },
    facts(more) {
      facts = withFacts(facts, more);
    },
    folder: nothing,
    link: nothing,
    inherit: nothing,
    rewind: nothing,
    needs: nothing,
    skip: nothing,
    unfinished: nothing,
  };
  try {
    if (!isKept(source)) agentOf(root).read(source, out);
  } catch {
    // Any other error recurs, and is reported, when the source is indexed.
  }
  return withFacts(facts, source.facts ?? {});
}

function descendants(forgotten: readonly Forgotten[], jobs: readonly Job[]): Forgotten[] {
  const roots = new Set(forgotten.map(({ agent, root }) => nameOf(agent, root)));
  const children = groupBy(
    jobs.flatMap((job) => (roots.has(nameOf(job.root.agent, job.root.path)) ? { ...job, ...openingFacts(job) } : [])),
    ({ root, parentId }) => parentId && nameOf(root.agent, root.path, parentId),
  );
  const all = [...forgotten];
  for (const { agent, root, id, top } of all) {
    const name = nameOf(agent, root, id);
    for (const { source, id } of children.get(name) ?? [])
      all.push({ agent, root, key: source.key, id: id ?? source.key, paths: [source.path], top });
    children.delete(name);
  }
  return all.slice(forgotten.length);
}

/** Finds such subagents among the sources about to be read, and records them in the vault if it is writable. */
export async function forgetLateSubagents(jobs: readonly Job[]): Promise<Forgotten[]> {
  const vault = jobs[0]?.root.vault;
  const late = vault === undefined ? [] : descendants(forgottenSessions(vault), jobs);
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
  await withLock(sessionsFolder(vault), () => {
    for (const { agent, root, key } of late) unshelve({ agent, path: root, vault }, key);
  });
  return late;
}
