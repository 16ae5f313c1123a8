/** The entry of the server's child processes. Being killed is safe for each at any moment. */
import { rootsOf } from "../agents/roots.ts";
import { vaultFolder } from "../config/context.ts";
import type { Host } from "../config/host.ts";
import { loadSettings } from "../config/settings.ts";
import { safeText } from "../model/safe-text.ts";
import { reasonOf } from "../model/user-error.ts";
import { lowerProcessPriority } from "../runtime/priority.ts";
import { locateIndex } from "../store/location.ts";
import { keepSessions } from "../sync/backup.ts";
import { withIndex } from "../sync/recovery.ts";
import { refresh } from "../sync/refresh.ts";
import { findVerifyDelay, verifyAndKeep } from "../sync/verify.ts";
import { firstRunNotice } from "../vault/folder.ts";
import { answerCalls } from "./answering.ts";
import type { Role } from "./messages.ts";

const log = (text: string) => process.stderr.write(`${safeText(text)}\n`);

/** Brings the index up to date, says so, and then the vault. */
async function upkeep(host: Host): Promise<void> {
  const settings = await loadSettings(host);
  await withIndex(locateIndex(host).path, async (index) => {
    const roots = rootsOf(host, settings);
    const { surveys } = await refresh(index, roots);
    process.send?.("indexed", () => {});
    // Calls wait for the index, but nothing waits for the vault.
    lowerProcessPriority();
    if (settings.semantic) process.send?.("embed", () => {});
    let told = false;
    const onFirst = () => {
      if (!told) log(`${firstRunNotice(vaultFolder({ host, settings }))}.`);
      told = true;
    };
    const { failures } = await keepSessions(index, surveys, { settings: settings.vault, onFirst });
    for (const { path, reason } of failures.slice(0, 1)) log(`${path}: ${reason}.`);
    const delay = findVerifyDelay(index, roots);
    if (delay === 0) await verifyAndKeep(index, roots, { settings: settings.vault });
    // A number asks the server to run this again after so many milliseconds.
    else if (delay !== undefined) await new Promise((sent) => process.send?.(delay, sent));
  });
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
