/** The query worker's `library` mode, which answers the calls of `openHistory`. */
import { rootsOf } from "../agents/roots.ts";
import { reword } from "../command/reword.ts";
import type { Context } from "../config/context.ts";
import { currentHost } from "../config/host.ts";
import { loadSettings } from "../config/load-settings.ts";
import { serveQueries } from "../history/query-loop.ts";
import { UserError } from "../model/user-error.ts";
import { Parent } from "../runtime/parent-process.ts";
import { History } from "../search/history.ts";
import type { Index } from "../store/database.ts";
import { locateIndex } from "../store/location.ts";
import { unreadSources } from "../store/sources.ts";
import { refresh } from "../sync/refresh.ts";
import { Answers, type Question } from "./answers.ts";
import type { Reply, Request, Setup } from "./protocol.ts";
import { camelCase } from "./values.ts";

function failure(error: unknown): Reply {
  return { error: error instanceof Error ? error.message : String(error), mendable: error instanceof UserError };
}

async function refreshed(context: Context, index: Index): Promise<string[]> {
  const roots = rootsOf(context.host, context.settings);
  const { failures } = await refresh(index, roots, { brief: true });
  const problems = [...failures, ...roots.flatMap((root) => unreadSources(index, root))];
  return problems.map(({ path, reason }) => `${path} could not be read: ${reason}.`);
}

function createHandler(context: Context, index: Index, masked: boolean, warnings: readonly string[]) {
  let cached: Readonly<{ answers: Answers; version: number }> | null = null;
  let isFresh = false;
  return async (request: Request): Promise<Reply> => {
    if (request.method === "refresh" || !isFresh) {
      [cached, isFresh] = [null, false];
      const problems = await refreshed(context, index);
      isFresh = true;
      if (request.method === "refresh") return { value: [...warnings, ...problems] };
    }
    index.freeze();
    try {
      const { version } = index;
      if (cached?.version !== version)
        cached = { answers: new Answers(new History(context, index, { masked, promptsOnly: false })), version };
      return { value: await cached.answers.to(request as Request<Question>) };
    } catch (error) {
      throw error instanceof UserError ? new UserError(reword(error.message, camelCase)) : error;
    }
  };
}

export function runLibraryMode({ cwd, masked }: Setup): Promise<void> {
  const host = { ...currentHost(), cwd };
  const parent = new Parent<Request, Reply>();
  return serveQueries(host, {
    queries: parent.receiveAll(),
    async createHandler(index, warnings) {
      const settings = await loadSettings(host);
      const { notice } = locateIndex(host);
      const all = [...settings.warnings, ...(notice ? [`${notice}.`] : []), ...warnings];
      return createHandler({ host, settings }, index, masked, all);
    },
    toFailure: failure,
    send: parent.send,
  });
}
