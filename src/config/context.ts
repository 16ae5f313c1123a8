import { join } from "node:path";
import { type Host, xdgFolder } from "./host.ts";
import type { Settings } from "./settings.ts";

/** All that decides what `ah` reads and where it stores. Plain data, so that it can be handed to a worker. */
export type Context = Readonly<{ host: Host; settings: Settings }>;

export function vaultFolder({ host, settings }: Context): string {
  return settings.vault.path ?? join(xdgFolder(host, "XDG_DATA_HOME", ".local/share"), "ah");
}
