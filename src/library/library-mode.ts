/** The query worker's `library` mode, which answers the calls of `openHistory`. */
import { listRoots } from "../agents/roots.ts";
import { reword } from "../command/reword.ts";
import type { Context } from "../config/context.ts";
import { getCurrentHost } from "../config/host.ts";
import { loadSettings } from "../config/load-settings.ts";
import { serveQueries } from "../history/query-loop.ts";
import { UserError } from "../model/user-error.ts";
import { Parent } from "../runtime/parent-process.ts";
import { History } from "../search/history.ts";
import type { Index } from "../store/database.ts";
import { locateIndex } from "../store/location.ts";
import { listUnreadSources } from "../store/sources.ts";
import { refreshIndex } from "../sync/refresh.ts";
import type { LibraryReply, LibraryRequest, LibrarySetup } from "./protocol.ts";
import { LibraryQueries, type QueryMethod } from "./queries.ts";
import { toCamelCase } from "./values.ts";

function toFailureReply(error: unknown): LibraryReply {
  return { error: error instanceof Error ? error.message : String(error), isUserError: error instanceof UserError };
}

async function refreshAndListWarnings(context: Context, index: Index): Promise<string[]> {
  const roots = listRoots(context.host, context.settings);
  const { failures } = await refreshIndex(index, roots, { brief: true });
  const problems = [...failures, ...roots.flatMap((root) => listUnreadSources(index, root))];
  return problems.map(({ path, reason }) => `${path} could not be read: ${reason}.`);
}

function createHandler(context: Context, index: Index, masked: boolean, warnings: readonly string[]) {
  let cached: Readonly<{ answers: LibraryQueries; version: number }> | null = null;
  let isFresh = false;
  return async (request: LibraryRequest): Promise<LibraryReply> => {
    if (request.method === "refresh" || !isFresh) {
      [cached, isFresh] = [null, false];
      const problems = await refreshAndListWarnings(context, index);
      isFresh = true;
      if (request.method === "refresh") return { value: [...warnings, ...problems] };
    }
    index.beginRead();
    try {
      const { version } = index;
      if (cached?.version !== version)
        cached = { answers: new LibraryQueries(new History(context, index, { masked, promptsOnly: false })), version };
      return { value: await cached.answers.dispatch(request as LibraryRequest<QueryMethod>) };
    } catch (error) {
      throw error instanceof UserError ? new UserError(reword(error.message, toCamelCase)) : error;
    }
  };
}

export function runLibraryMode({ cwd, masked }: LibrarySetup): Promise<void> {
  const host = { ...getCurrentHost(), cwd };
  const parent = new Parent<LibraryRequest, LibraryReply>();
  return serveQueries(host, {
    queries: parent.receiveAll(),
    async createHandler(index, warnings) {
      const settings = await loadSettings(host);
      const { notice } = locateIndex(host);
      const all = [...settings.warnings, ...(notice ? [`${notice}.`] : []), ...warnings];
      return createHandler({ host, settings }, index, masked, all);
    },
    toFailure: toFailureReply,
    send: parent.send,
  });
}
