/** Removes every trace of a session from our own files. */
import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Root } from "../../agents/roots.ts";
import { type Context, getVaultFolder } from "../../config/context.ts";
import { getCacheFolder } from "../../config/host.ts";
import { forgetVectors } from "../../embedding/cache.ts";
import { findSessionBackup } from "../../history/backups.ts";
import { groupBy } from "../../model/group-by.ts";
import { replaceFolder } from "../../model/paths.ts";
import { runToCompletion } from "../../model/resumable.ts";
import { getSourceKey, qualifyId, type Session, toSessionKey } from "../../model/session.ts";
import { UserError } from "../../model/user-error.ts";
import { withLock } from "../../runtime/lock.ts";
import type { SessionTree } from "../../search/catalog.ts";
import { CompiledQuery } from "../../search/compiled-query.ts";
import { History } from "../../search/history.ts";
import { Ranking } from "../../search/ranking.ts";
import { Index } from "../../store/database.ts";
import { listSummaryHolders } from "../../store/links.ts";
import { isUniqueKey } from "../../sync/moved-sessions.ts";
import { checkPurgeable, purgeIndex, removeIndexFiles } from "../../sync/purge.ts";
import { dropFiles } from "../../vault/back-up.ts";
import { changeForgotten, type ForgottenSession, listForgottenTops } from "../../vault/forgotten.ts";
import { dropPackages } from "../../vault/handoffs.ts";
import { dropLessonTraces, readLessons } from "../../vault/lessons.ts";
import { setMarks } from "../../vault/marks.ts";
import { getSessionsFolder, hasBackup, listOtherRoots, removeBackup } from "../../vault/paths.ts";
import { dropQueries, readQueryHistory } from "../../vault/queries.ts";

/** What remains: the agent's own files, and the sessions that hold its turns, its plan or a summary of it. */
export type ForgetResult = Readonly<{ session: Session; files: readonly string[]; forks: readonly Session[] }>;

/** Lists the ancestors, whose handoff packages may describe what this subagent did. */
function listParentSessions(history: History, session: Session): Session[] {
  const parent = history.catalog.getParent(session);
  return parent ? [parent, ...listParentSessions(history, parent)] : [];
}

/** A saved query that finds the session reveals part of its text. */
function listMatchingQueries(history: History, tree: SessionTree): string[] {
  const trees = [tree];
  return readQueryHistory(getVaultFolder(history.context)).filter((text) => {
    const context = { history, trees, now: Date.now() };
    const compiled = new CompiledQuery(text, history, context.now);
    const ranking = new Ranking(compiled, context, { sort: "best", isHere: () => false });
    if (compiled.hasText) runToCompletion(ranking.run());
    return ranking.count > 0;
  });
}

function listSessionPaths(context: Context, session: Session): string[] {
  try {
    return [session.path, ...(findSessionBackup(context, session)?.copies.map(({ path }) => path) ?? [])];
  } catch {
    return [session.path];
  }
}

/** The same sessions in the agent's other folders, such as a profile that was copied. */
function listCopiesElsewhere({ roots, catalog }: History, own: Root, entries: ForgottenSession[]): ForgottenSession[] {
  const others = [...roots, ...listOtherRoots(own.vault, roots)].filter(
    ({ agent, path }) => agent === own.agent && path !== own.path,
  );
  return others.flatMap((root) =>
    entries
      .filter(({ key }) => isUniqueKey(key))
      .filter(({ key }) => hasBackup(root, key) || catalog.findByKey(toSessionKey(root.agent, root.path, key)))
      .map((entry) => ({
        ...entry,
        root: root.path,
        paths: entry.paths.map((path) => replaceFolder(path, own.path, root.path)),
      })),
  );
}

/** Lists what has to be removed for a session and its subagents. */
function planForgetting(history: History, key: string) {
  const { context, catalog } = history;
  const session = catalog.findByKey(key);
  const root = history.roots.find((each) => each.agent === session?.agent && each.path === session.root);
  if (!session || !root) throw new UserError("This session is no longer there.");
  const { session: top } = catalog.getTree(session);
  if (top !== session && dirname(session.path) === top.path)
    throw new UserError(`This subagent's text is in its session's file. Forget that: ah forget ${top.id}`);
  const tree = history.catalog.getSubtree(session);
  const holders = catalog.findByRows(listSummaryHolders(history.index, session.row));
  const successors = catalog.threads.listSuccessors(session).filter((next) => !tree.members.includes(next));
  const forks = [...new Set([...catalog.listForks(session), ...successors, ...holders])];
  const queries = listMatchingQueries(history, tree);
  const entries = tree.members.map((member) => {
    const paths = [...new Set(listSessionPaths(context, member))];
    const { id } = member;
    const entry = { agent: root.agent, root: root.path, key: getSourceKey(member), id, paths, top: session.path };
    if (member !== session || successors.length === 0) return entry;
    return { ...entry, successors: successors.map(({ agent, id }) => qualifyId(agent, id)) };
  });
  const packaged = [...tree.members, ...listParentSessions(history, session)].map(({ key }) => key);
  const copies = listCopiesElsewhere(history, root, entries);
  return { root, tree, forks, queries, entries: [...entries, ...copies], packaged };
}

/** Records the sessions as forgotten, so that they are never reindexed. If one is refused, none is recorded. */
async function markForgotten(history: History, keys: readonly string[]) {
  const all = [...new Set(keys)].map((key) => planForgetting(history, key));
  const subagents = new Set(all.flatMap(({ tree }) => tree.members.slice(1)));
  const plans = all.filter(({ tree }) => !subagents.has(tree.session));
  const entries = plans.flatMap((plan) => plan.entries);
  await changeForgotten(getVaultFolder(history.context), (forgotten) => [...forgotten, ...entries]);
  return plans;
}

/** More subagents may have been indexed since the history was opened. The writer's lock prevents any further ones. */
function markForgottenUnderLock({ context, index: { path } }: History, keys: readonly string[]) {
  return withLock(path, async () => {
    const index = new Index(path);
    try {
      return await markForgotten(new History(context, index), keys);
    } finally {
      index.close();
    }
  });
}

/** Closes the history's index, since that is replaced. */
export async function forgetSessions(history: History, sessions: readonly Session[]): Promise<ForgetResult[]> {
  const { context, index } = history;
  const vault = getVaultFolder(context);
  const cache = getCacheFolder(context.host);
  checkPurgeable(cache);
  // A damaged lessons file may contain the session's text, so fail on it before anything is changed.
  readLessons(vault);
  const wanted = sessions.map(({ key }) => key);
  const plans = await (index.inMemory ? markForgotten : markForgottenUnderLock)(history, wanted);
  index.close();
  await withLock(getSessionsFolder(vault), () => {
    for (const { root, entries } of plans)
      for (const [path, own] of groupBy(entries, (entry) => entry.root)) {
        for (const { key } of own) removeBackup({ ...root, path }, key);
        const files = own.flatMap(({ paths }) => paths);
        dropFiles({ ...root, path }, files);
      }
  });
  const entries = plans.flatMap((plan) => plan.entries);
  const [queries, packaged] = [plans.flatMap((plan) => plan.queries), plans.flatMap((plan) => plan.packaged)];
  const keys = entries.map((entry) => toSessionKey(entry.agent, entry.root, entry.key));
  const cleared = { pinned: false, hidden: false, deleted: false, name: "", tags: [] };
  await setMarks(vault, new Map(keys.map((key) => [key, cleared])));
  await dropQueries(vault, queries);
  await dropPackages(vault, [...packaged, ...keys]);
  await dropLessonTraces(vault, keys);
  const isPurged = await purgeIndex(index.path, context.host, { forgotten: entries, current: history.roots });
  await forgetVectors(cache, keys);
  // A report names sessions by their titles.
  rmSync(join(cache, "pages"), { recursive: true, force: true });
  // A temporary index was used, so the one in the cache has not been purged.
  if (dirname(index.path) !== cache) removeIndexFiles(cache);
  if (!isPurged) {
    throw new UserError(
      `${plans.length === 1 ? "The session is" : "The sessions are"} forgotten, but another ah is still reading ${index.path}. The text stays there until every other ah has ended.`,
    );
  }
  return plans.map(({ tree, forks }) => ({
    session: tree.session,
    files: tree.members.filter(({ kept, path }) => !kept || existsSync(path)).map(({ path }) => path),
    forks: forks.filter(({ key }) => !keys.includes(key)),
  }));
}

/** Lets a forgotten session, and its subagents, be listed again. */
export async function undoForget(context: Context, name: string, path: string): Promise<ForgottenSession> {
  const vault = getVaultFolder(context);
  const matchesName = ({ agent, id }: ForgottenSession) =>
    [id, `${agent}:${id}`].some((text) => text.toLowerCase().startsWith(name.toLowerCase()));
  const tops = listForgottenTops(vault);
  const exact = tops.filter((each) => each.id === name || each.paths.includes(path));
  const [found, ...others] = exact.length > 0 ? exact : tops.filter(matchesName);
  if (!found) throw new UserError(`No forgotten session is named '${name}'. ah forget --list lists them.`);
  if (others.length > 0)
    throw new UserError(`'${name}' names ${others.length + 1} forgotten sessions. ah forget --list lists them.`);
  await changeForgotten(vault, (forgotten) => forgotten.filter(({ top }) => top !== found.top));
  return found;
}
