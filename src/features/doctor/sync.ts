import { rootsOf } from "../../agents/roots.ts";
import { declare } from "../../command/declaration.ts";
import type { Run } from "../../command/declare.ts";
import type { Values } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import { vaultFolder } from "../../config/context.ts";
import { counted, grouped } from "../../model/amounts.ts";
import { sourceProblems, unreadSources } from "../../store/sources.ts";
import type { Kept } from "../../sync/backup.ts";
import type { Embedded } from "../../sync/embedder.ts";
import type { Refreshed } from "../../sync/refresh.ts";
import { syncOnce } from "../../sync/sync-once.ts";
import { follow } from "../../sync/watch-loop.ts";
import { firstRunNotice } from "../../vault/folder.ts";

const OPTIONS = {
  full: { type: "flag", help: "Read every session again, changed or not, and replace damaged copies in the vault" },
  watch: { type: "flag", help: "Keep running, and index each change as it is written" },
} as const;

const TELL_EVERY_MS = 10_000;

function summary({ surveys, read, removed }: Refreshed): string {
  const total = surveys.reduce((sum, { sources }) => sum + sources.length, 0);
  return `Read ${counted(read, "file")}${removed > 0 ? `, dropped ${grouped(removed)}` : ""}. The index covers ${counted(total, "file")}.`;
}

/** The first pass can take hours, so it reports its progress. */
function reportingTo(note: Run["note"]) {
  let toldAt = performance.now();
  return (done: number, total: number) => {
    if (performance.now() - toldAt < TELL_EVERY_MS) return;
    toldAt = performance.now();
    note(`Computing vectors: ${grouped(done)} of ${counted(total, "session")}.`);
  };
}

function vectorsSummary({ done, left, fault, busy }: Embedded): string {
  if (busy) return "Another ah is computing the vectors for search by meaning.";
  const computed = `Computed the vectors of ${counted(done, "session")}`;
  return fault ? `${computed}${left > 0 ? `, with ${counted(left, "session")} left` : ""}: ${fault}.` : `${computed}.`;
}

async function runSync(
  { full, watch }: Values<typeof OPTIONS>,
  { context, index, note, onProgress }: Run,
): Promise<Result> {
  const roots = rootsOf(context.host, context.settings);
  const settings = context.settings.vault;
  const keeping = (done: number, total: number) =>
    onProgress({ done, total, reachedBack: null, waiting: false, keeping: true });
  const announce = (kept: Kept) => kept.first && note(`${firstRunNotice(vaultFolder(context))}.`);
  const { refreshed: first, backedUp: kept } = await syncOnce(index, roots, {
    thorough: true,
    indexing: { full, onProgress, promptLogs: true },
    onIndexed: () => onProgress(null),
    backup: { settings, verify: full, onProgress: keeping },
  }).finally(() => onProgress(null));
  announce(kept);
  const problems = [...first.failures, ...roots.flatMap((root) => sourceProblems(index, root)), ...kept.failures];
  // A source that cannot be read is not copied either.
  const unread = [...first.failures, ...roots.flatMap((root) => unreadSources(index, root))];
  const failed = kept.failures.length > 0 || (settings.enabled && unread.length > 0);
  async function* lines(): AsyncGenerator<string> {
    yield summary(first) + (kept.copied > 0 ? ` Kept ${grouped(kept.copied)} in the vault.` : "");
    for (const { path, reason } of problems) yield `${path}: ${reason}`;
    const { semantic } = context.settings;
    let embedAgain: (() => void) | undefined;
    if (semantic) {
      const { embedInBackground, embedSessions } = await import("../../sync/embedder.ts");
      const task = { indexPath: index.path, roots, semantic };
      if (watch)
        embedAgain = embedInBackground(task, (pass) => (pass.done > 0 || pass.fault) && note(vectorsSummary(pass)));
      else yield vectorsSummary(await embedSessions(task, { full, onSession: reportingTo(note) }));
    }
    if (!watch) return;
    for await (const round of follow(index.path, roots, { promptLogs: true, backup: { settings, onKept: announce } })) {
      embedAgain?.();
      if (round.read + round.removed > 0) yield summary(round);
    }
  }
  return { type: "text", lines: lines(), status: failed ? 1 : 0 };
}

export const sync = declare(
  {
    name: "sync",
    summary: "Bring the index and the vault up to date now",
    shortSummary: "update index and vault",
    details: [
      "It lists what could not be read, and exits with 1 if that or a failed write kept something out of the vault. Every command updates the index by itself, and the browser fills the vault too.",
    ],
    options: OPTIONS,
    formats: [],
  },
  runSync,
);
