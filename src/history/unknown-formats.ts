import type { History } from "../search/history.ts";
import { countSources } from "../store/sources.ts";
import { scanRoots } from "../sync/scan.ts";

/** An empty listing must stay fast, so larger roots are skipped. `ah doctor` and the browser check them. */
const MAX_SOURCES = 1000;

/** A sentence to follow an empty listing, if some history is in a format that `ah` does not read. Otherwise empty. */
export async function mentionUnknownFormats({ index, roots }: History): Promise<string> {
  const { findUnknownStores } = await import("../sync/unknown-stores.ts");
  const small = roots.filter((root) => countSources(index, root) <= MAX_SOURCES);
  const stores = scanRoots(index, small).flatMap(findUnknownStores);
  const agents = [...new Set(stores.map(({ agent }) => agent))];
  if (agents.length === 0) return "";
  return ` There is history of ${agents.join(", ")} in a format that this version of ah does not read: ah doctor shows it.`;
}
