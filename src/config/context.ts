import { join } from "node:path";
import { getXdgFolder, type Host } from "./host.ts";
import type { Settings } from "./settings.ts";

/** Who reads the output. `src/search/audience.ts` decides what each audience may see. */
export type Audience = Readonly<{
  /** Set when a model reads them. `folder` is where its agent works, or null if that is not known. */
  model?: Readonly<{ folder: string | null }>;
  /** Set by `--redact` and `--no-redact`, which win over every default. */
  redact?: boolean;
}>;

/** Determines what `ah` reads and where it writes. It is plain data, so that it can be sent to a worker. */
export type Context = Readonly<{ host: Host; settings: Settings; audience?: Audience }>;

export function getVaultFolder({ host, settings }: Context): string {
  return settings.vault.path ?? join(getXdgFolder(host, "XDG_DATA_HOME", ".local/share"), "ah");
}
