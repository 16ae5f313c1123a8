import type { Context } from "../../config/context.ts";
import type { IndexLocation } from "../../store/location.ts";
import type { WatchMessage } from "../../sync/watch-mode.ts";
import type { EngineMessage, EngineRequest, ListRequest } from "../../view/protocol.ts";

/** `only` restricts the list to the sessions with these paths. */
export type SearchThreadTask = Readonly<{
  context: Context;
  location: IndexLocation;
  first: ListRequest;
  only?: ReadonlySet<string>;
}>;

/** `check` asks whether anything has changed while the sync worker is stopped. */
export type ToSearchThread =
  EngineRequest | Readonly<{ type: "sync"; news: WatchMessage }> | Readonly<{ type: "check" }>;

/** `rescan` is passed on to the sync worker. `started` says that the thread's code is loaded and cached. */
export type FromSearchThread = EngineMessage | Readonly<{ type: "rescan" }> | Readonly<{ type: "started" }>;
