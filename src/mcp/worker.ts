/** The entry of the server's child processes. Being killed is safe for each at any moment. */
import { rootsOf } from "../agents/roots.ts";
import { vaultFolder } from "../config/context.ts";
import type { Host } from "../config/host.ts";
import { loadSettings } from "../config/settings.ts";
import { safeText } from "../model/safe-text.ts";
import { reasonOf } from "../model/user-error.ts";
import { lowerProcessPriority } from "../runtime/priority.ts";
import { locateIndex } from "../store/location.ts";
import { withIndex } from "../sync/recovery.ts";
import { syncOnce } from "../sync/sync-once.ts";
import { firstRunNotice } from "../vault/folder.ts";
import { answerCalls } from "./answering.ts";
import type { Role } from "./messages.ts";

const log = (text: string) => process.stderr.write(`${safeText(text)}\n`);

/** Brings the index up to date, says so, and then the vault. */
async function upkeep(host: Host): Promise<void> {
  const settings = await loadSettings(host);
  let told = false;
  const onFirst = () => {
    if (!told) log(`${firstRunNotice(vaultFolder({ host, settings }))}.`);
    told = true;
  };
  const { verifyDelay } = await withIndex(locateIndex(host).path, (index) =>
    syncOnce(index, rootsOf(host, settings), {
      backup: { settings: settings.vault, onFirst },
      onIndexed() {
        process.send?.("indexed", () => {});
        // Calls wait for the index, but nothing waits for the vault.
        lowerProcessPriority();
        if (settings.semantic) process.send?.("embed", () => {});
      },
      onBackedUp: ({ failures: [first] }) => first && log(`${first.path}: ${first.reason}.`),
    }),
  );
  if (verifyDelay !== undefined) await new Promise((sent) => process.send?.(verifyDelay, sent));
}

/** Computes the vectors that search by meaning lacks. */
async function embed(host: Host): Promise<void> {
  lowerProcessPriority();
  const settings = await loadSettings(host);
  const { semantic } = settings;
  if (!semantic) return;
  const { embedSessions } = await import("../sync/embedder.ts");
  const { fault } = await embedSessions({
    indexPath: locateIndex(host).path,
    roots: rootsOf(host, settings),
    semantic,
  });
  if (fault) log(`Vectors for search by meaning are unfinished: ${fault}.`);
}

// A server that has ended no longer reads its log.
process.stderr.on("error", () => {});
// `process.exit` would wait for the indexing threads.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
process.once("message", ({ type, setup }: Role) => {
  void (type === "answer" ? answerCalls(setup) : { upkeep, embed }[type](setup.host))
    .catch((error) => log(reasonOf(error)))
    .then(() => process.exit());
});
