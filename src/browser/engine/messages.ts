import type { Context } from "../../config/context.ts";
import type { IndexLocation } from "../../store/location.ts";
import type { WatcherNews } from "../../sync/watcher.ts";
import type { ListRequest, News, Request } from "../../view/protocol.ts";

/** `only` restricts the list to the sessions with these paths. */
export type WorkerTask = Readonly<{
  context: Context;
  location: IndexLocation;
  first: ListRequest;
  only?: ReadonlySet<string>;
}>;

/** `check` asks whether anything has changed while the sync worker is stopped. */
export type ToWorker = Request | Readonly<{ type: "sync"; news: WatcherNews }> | Readonly<{ type: "check" }>;

/** `rescan` is passed on to the sync worker. `started` says that the thread's code is loaded and cached. */
export type FromWorker = News | Readonly<{ type: "rescan" }> | Readonly<{ type: "started" }>;
