/** The query worker's loop, which the MCP server and the library share. */
import type { Host } from "../config/host.ts";
import { killSelf } from "../runtime/parent-process.ts";
import { type Index, isDamageError } from "../store/database.ts";
import { locateIndex } from "../store/location.ts";
import { toUserError, UnsavedIndexError, withIndex } from "../sync/open-index.ts";

export type QueryService<Query, Reply> = Readonly<{
  queries: AsyncIterator<Query[]>;
  /** Called for every index that is opened. `warnings` says why the index is in memory, if it is. */
  createHandler(index: Index, warnings: readonly string[]): Promise<(query: Query) => Promise<Reply>>;
  toFailure(error: unknown): Reply;
  send(reply: Reply): unknown;
}>;

/** Answers one query at a time from an index that stays open, until the parent process disconnects. */
export async function serveQueries<Query, Reply>(host: Host, service: QueryService<Query, Reply>): Promise<void> {
  // A query stays pending until it is answered, so that it is tried again on an index that had to be rebuilt.
  let pending: Query | undefined;
  const takeQuery = async () => {
    if (process.connected) pending ??= (await service.queries.next()).value?.[0];
    return process.connected ? pending : undefined;
  };
  const reply = (message: Reply) => {
    pending = undefined;
    service.send(message);
  };
  process.once("disconnect", () => (pending ? killSelf() : service.queries.return?.()));

  async function serve(index: Index, warnings: readonly string[]): Promise<void> {
    const handle = await service.createHandler(index, warnings);
    for (let query = await takeQuery(); query; ) {
      try {
        reply(await handle(query));
      } catch (error) {
        if (isDamageError(error) || toUserError(error, index.path) instanceof UnsavedIndexError) throw error;
        reply(service.toFailure(toUserError(error, index.path)));
      } finally {
        // A snapshot held between queries would make the index's write-ahead log grow without limit.
        index.endRead();
      }
      query = await takeQuery();
      if (index.replaced) return;
    }
  }

  while (await takeQuery()) {
    const warnings: string[] = [];
    const fallback = { note: (text: string) => warnings.push(text) };
    await withIndex(locateIndex(host).path, (index) => serve(index, warnings), { fallback }).catch((error) =>
      reply(service.toFailure(error)),
    );
  }
}
