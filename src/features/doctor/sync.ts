import { listRoots } from "../../agents/roots.ts";
import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import type { Values } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import { getVaultFolder } from "../../config/context.ts";
import { formatNumber, pluralize } from "../../model/amounts.ts";
import { listSourceProblems, listUnreadSources } from "../../store/sources.ts";
import type { BackupSummary } from "../../sync/backup.ts";
import type { EmbedResult } from "../../sync/embedder.ts";
import type { RefreshResult } from "../../sync/refresh.ts";
import { syncOnce } from "../../sync/sync-once.ts";
import { watchAndSync } from "../../sync/watch-loop.ts";
import { formatFirstRunNotice } from "../../vault/folder.ts";

const OPTIONS = {
  full: { type: "flag", help: "Read every session again, changed or not, and replace damaged copies in the vault" },
  watch: { type: "flag", help: "Keep running, and index each change as it is written" },
} as const;

const PROGRESS_INTERVAL_MS = 10_000;

function summarizeRefresh({ scans, read, removed }: RefreshResult): string {
  const total = scans.reduce((sum, { sources }) => sum + sources.length, 0);
  return `Read ${pluralize(read, "file")}${removed > 0 ? `, dropped ${formatNumber(removed)}` : ""}. The index covers ${pluralize(total, "file")}.`;
}

/** The first pass can take hours, so it reports its progress. */
function createProgressReporter(note: CommandContext["note"]) {
  let reportedAt = performance.now();
  return (done: number, total: number) => {
    if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
    reportedAt = performance.now();
    note(`Computing vectors: ${formatNumber(done)} of ${pluralize(total, "session")}.`);
  };
}

function summarizeEmbedding({ done, left, fault, busy }: EmbedResult): string {
  if (busy) return "Another ah is computing the vectors for search by meaning.";
  const computed = `Computed the vectors of ${pluralize(done, "session")}`;
  if (!fault) return `${computed}.`;
  return `${computed}${left > 0 ? `, with ${pluralize(left, "session")} left` : ""}: ${fault}.`;
}

async function runSync({ full, watch }: Values<typeof OPTIONS>, run: CommandContext): Promise<Result> {
  const { context, index, note, onProgress } = run;
  const roots = listRoots(context.host, context.settings);
  const settings = context.settings.vault;
  const onBackupProgress = (done: number, total: number) =>
    onProgress({ done, total, reachedBack: null, waiting: false, backingUp: true });
  const announce = (kept: BackupSummary) => kept.first && note(`${formatFirstRunNotice(getVaultFolder(context))}.`);
  const { refreshed: first, backedUp: kept } = await syncOnce(index, roots, {
    thorough: true,
    indexing: { full, onProgress, promptLogs: true },
    onIndexed: () => onProgress(null),
    backup: { settings, verify: full, onProgress: onBackupProgress },
  }).finally(() => onProgress(null));
  announce(kept);
  const problems = [...first.failures, ...roots.flatMap((root) => listSourceProblems(index, root)), ...kept.failures];
  // A source that cannot be read is not copied either.
  const unread = [...first.failures, ...roots.flatMap((root) => listUnreadSources(index, root))];
  const failed = kept.failures.length > 0 || (settings.enabled && unread.length > 0);
  async function* generateLines(): AsyncGenerator<string> {
    yield summarizeRefresh(first) + (kept.copied > 0 ? ` Kept ${formatNumber(kept.copied)} in the vault.` : "");
    for (const { path, reason } of problems) yield `${path}: ${reason}`;
    const { semantic } = context.settings;
    let embedAgain: (() => void) | undefined;
    if (semantic) {
      const { embedInBackground, embedSessions } = await import("../../sync/embedder.ts");
      const task = { indexPath: index.path, roots, semantic };
      if (watch)
        embedAgain = embedInBackground(task, (pass) => (pass.done > 0 || pass.fault) && note(summarizeEmbedding(pass)));
      else yield summarizeEmbedding(await embedSessions(task, { full, onSession: createProgressReporter(note) }));
    }
    if (!watch) return;
    const backup = { settings, onBackedUp: announce };
    for await (const round of watchAndSync(index.path, roots, { promptLogs: true, backup })) {
      embedAgain?.();
      if (round.read + round.removed > 0) yield summarizeRefresh(round);
    }
  }
  return { type: "text", lines: generateLines(), status: failed ? 1 : 0 };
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
