/** The sync worker's `once` and `embed` modes, which the MCP server starts when there is work. */
import { listRoots } from "../agents/roots.ts";
import { getVaultFolder } from "../config/context.ts";
import type { Host } from "../config/host.ts";
import { loadSettings } from "../config/load-settings.ts";
import { killSelf, logToParent, Parent } from "../runtime/parent-process.ts";
import { lowerProcessPriority } from "../runtime/priority.ts";
import { locateIndex } from "../store/location.ts";
import { formatFirstRunNotice } from "../vault/folder.ts";
import { withIndex } from "./open-index.ts";
import { syncOnce } from "./sync-once.ts";

/** `verify` asks to be started again after a delay. */
export type SyncMessage = Readonly<{ type: "indexed"; embeds: boolean } | { type: "verify"; delayMs: number }>;

const parent = new Parent<Host, SyncMessage>();

async function receiveTask() {
  process.on("disconnect", killSelf);
  const host = await parent.receive();
  const settings = await loadSettings(host);
  return { host, settings, indexPath: locateIndex(host).path, roots: listRoots(host, settings) };
}

export async function runOnceMode(): Promise<void> {
  const { host, settings, indexPath, roots } = await receiveTask();
  let announced = false;
  const onFirst = () => {
    if (!announced) logToParent(`${formatFirstRunNotice(getVaultFolder({ host, settings }))}.`);
    announced = true;
  };
  const { verifyDelay } = await withIndex(indexPath, (index) =>
    syncOnce(index, roots, {
      backup: { settings: settings.vault, onFirst },
      onIndexed() {
        void parent.send({ type: "indexed", embeds: Boolean(settings.semantic) });
        // Calls wait for the index, but nothing waits for the vault.
        lowerProcessPriority();
      },
      onBackedUp: ({ failures: [first] }) => first && logToParent(`${first.path}: ${first.reason}.`),
    }),
  );
  if (verifyDelay !== undefined) await parent.send({ type: "verify", delayMs: verifyDelay });
}

export async function runEmbedMode(): Promise<void> {
  lowerProcessPriority();
  const { settings, indexPath, roots } = await receiveTask();
  if (!settings.semantic) return;
  const { embedSessions } = await import("./embedder.ts");
  const { fault } = await embedSessions({ indexPath, roots, semantic: settings.semantic });
  if (fault) logToParent(`Vectors for search by meaning are unfinished: ${fault}.`);
}
