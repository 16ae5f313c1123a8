import type { Host } from "./host.ts";
import type { Settings } from "./settings.ts";

/** All that decides what `ah` reads and where it stores. Plain data, so that it can be handed to a worker. */
export type Context = Readonly<{ host: Host; settings: Settings }>;
