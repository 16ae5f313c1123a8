import { onTestFinished } from "vitest";
import { listRoots } from "../../src/agents/roots.ts";
import { NO_SETTINGS } from "../../src/config/settings.ts";
import { runToCompletion } from "../../src/model/resumable.ts";
import { CompiledQuery } from "../../src/search/compiled-query.ts";
import { History } from "../../src/search/history.ts";
import { HitCache } from "../../src/search/hit-cache.ts";
import { listInterpretations } from "../../src/search/interpretations.ts";
import { formatPassage } from "../../src/search/passage.ts";
import { Ranking } from "../../src/search/ranking.ts";
import { adviseOnNoMatch } from "../../src/search/suggestions.ts";
import { Index } from "../../src/store/database.ts";
import { refreshIndex } from "../../src/sync/refresh.ts";
import { sessionId, writeSession } from "./claude-rows.ts";

export const NOW = Date.parse("2026-03-10T12:00:00Z");

/** Brings the index `name` of a home up to date, and opens it. */
export async function openTestHistory(home, { name = "index", cwd = home.path, full = false, brief = false } = {}) {
  const context = { host: { ...home.host, cwd }, settings: NO_SETTINGS };
  const index = new Index(`${home.folder("indexes")}/${name}.db`);
  onTestFinished(() => index.close());
  const refreshed = await refreshIndex(index, listRoots(context.host, context.settings), { full, brief });
  return Object.assign(new History(context, index), { refreshed });
}

/** Writes one session for each list of rows, numbered from 1, each an hour older than the one before. */
export function writeSessions(home, sessions) {
  return sessions.map((session, i) => {
    const { rows, ...options } = Array.isArray(session) ? { rows: session } : session;
    const at = new Date(NOW - (i + 1) * 3_600_000).toISOString();
    return writeSession(home, rows, { id: sessionId(i + 1), at, ...options });
  });
}

export const getSessionNumber = ({ session }) => Number.parseInt(session.id, 10);

/** The whole answer to a query. `numbers` are those of the matching sessions, in order. */
export function runTestQuery(history, text, { exact = false, ...options } = {}) {
  const context = { history, trees: history.catalog.trees, now: NOW };
  const order = { sort: "best", isHere: () => false, ...options };
  const compiled = new CompiledQuery(text, history, NOW, { exact });
  const ranking = new Ranking(compiled, context, order);
  runToCompletion(ranking.run());
  const { matches } = ranking;
  const findings = new HitCache(compiled, () => context.trees);
  const describe = ({ tree }) => {
    const { passage, highlights } = runToCompletion(findings.findBest(tree));
    const { text, ranges } = formatPassage(passage, highlights, history.context.host.home);
    return { text, marked: ranges.map((range) => text.slice(...range)) };
  };
  return {
    matches,
    numbers: matches.map(({ tree }) => getSessionNumber(tree)),
    missing: matches.map(({ missing }) => missing),
    understood: listInterpretations(compiled, ranking.resolved, NOW),
    describe: (place = 0) => describe(matches[place]),
    advise: () => runToCompletion(adviseOnNoMatch(compiled, context, order)),
  };
}

/** All that the index says, without its own row numbers. */
export function dumpIndex(history) {
  return history.catalog.sessions.map(({ row, ...session }) => ({
    session,
    entries: Array.from(history.texts.streamEntries(row), ({ getDigest, ...rest }) => ({
      ...rest,
      digest: getDigest(),
    })),
    tables: ["prompts", "calls", "files", "edited_names", "usage", "usage_sums", "timelines"].map((table) =>
      history.index.queryRows(`SELECT * FROM ${table} WHERE source = ?`, row).map((columns) => columns.slice(1)),
    ),
  }));
}
