import type { Context } from "../../config/context.ts";
import type { IndexLocation } from "../../store/location.ts";
import type { WatcherNews } from "../../sync/watcher.ts";
import type { ListRequest, News, Request } from "../../view/protocol.ts";

/** `only`: the paths of the sessions to list, where that is not all of them. */
export type WorkerTask = Readonly<{
  context: Context;
  location: IndexLocation;
  first: ListRequest;
  only?: ReadonlySet<string>;
}>;

/** `check`: see whether anything has changed while the indexer rests. */
export type ToWorker = Request | Readonly<{ type: "watcher"; news: WatcherNews }> | Readonly<{ type: "check" }>;

/** `look`: have the indexer compare the agents' files with the index. `started`: the thread's code is loaded and kept. */
export type FromWorker = News | Readonly<{ type: "look" }> | Readonly<{ type: "started" }>;
