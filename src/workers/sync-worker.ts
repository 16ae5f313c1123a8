/** The process that writes the index, the vault and the vectors in the background. */
import type { SyncMode } from "../runtime/child-process.ts";
import { runWorker } from "../runtime/parent-process.ts";

runWorker<SyncMode>({
  watch: async () => (await import("../sync/watcher.ts")).runWatchMode(),
  once: async () => (await import("../sync/on-demand.ts")).runOnceMode(),
  embed: async () => (await import("../sync/on-demand.ts")).runEmbedMode(),
  backup: async (indexPath) => (await import("../sync/backup-worker.ts")).runBackupMode(indexPath),
  hook: async (task) => (await import("../hook/work/main.ts")).runHookMode(JSON.parse(task)),
});
