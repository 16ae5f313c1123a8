/** The process that writes the index, the vault and the vectors in the background. */
import type { SyncMode } from "../runtime/child-process.ts";
import { runWorker } from "../runtime/parent-process.ts";

runWorker<SyncMode>({
  watch: async () => (await import("../sync/watch-mode.ts")).runWatchMode(),
  once: async () => (await import("../sync/once-mode.ts")).runOnceMode(),
  embed: async () => (await import("../sync/once-mode.ts")).runEmbedMode(),
  backup: async (indexPath) => (await import("../sync/backup-mode.ts")).runBackupMode(indexPath),
  hook: async (task) => (await import("../hook/work/hook-mode.ts")).runHookMode(JSON.parse(task)),
});
