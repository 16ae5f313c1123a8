import type { CommandContext } from "../../command/command-context.ts";
import { declare, describeFields } from "../../command/declaration.ts";
import type { Values } from "../../command/options.ts";
import { createMessage, createTable, type Result } from "../../command/result.ts";
import { NAMED_SESSION, REDACTION, TABLE_FORMATS } from "../../command/shared-options.ts";
import { getVaultFolder } from "../../config/context.ts";
import { expandPath } from "../../config/host.ts";
import { findSessionBackup } from "../../history/backups.ts";
import { requireSessionName, resolveSession } from "../../history/find-session.ts";
import { restoreSessionTree } from "../../history/restore.ts";
import { pluralize } from "../../model/amounts.ts";
import type { Session } from "../../model/session.ts";
import { UserError } from "../../model/user-error.ts";
import { isExcludedFromBackup } from "../../sync/backup.ts";
import { isFinished } from "../../vault/completeness.ts";
import { measureCopy } from "../../vault/manifest.ts";
import { findCurrentCopy, isIntactCopy } from "../../vault/versions.ts";
import { pruneSessions, updateCopies } from "./prune.ts";
import { listOtherBackupFolders, measureVaultUsage, reviewCopies } from "./vault-usage.ts";

const OPTIONS = {
  action: {
    type: "text",
    place: "argument",
    value: "ACTION",
    choices: ["status", "inspect", "restore", "prune"],
    help: "status (the default): what it holds. inspect: a session's copies. restore: restore a session. prune: drop its earlier versions",
  },
  ...NAMED_SESSION,
  copy: { type: "count", value: "N", min: 1, help: "With restore, this copy in place of the current one" },
  to: { type: "text", value: "FOLDER", help: "With restore, write the files below this folder instead" },
  ...REDACTION,
} as const;

const COPY_COLUMNS = ["copy", "kept_at", "form", "prompts", "size", "bytes", "state", "current", "source", "files"];
const MAX_NAMED = 10;

function listIds(ids: readonly string[]): string {
  const more = ids.length > MAX_NAMED ? ` and ${ids.length - MAX_NAMED} more, which --json lists` : "";
  return ids.slice(0, MAX_NAMED).join(", ") + more;
}

async function reportStatus({ context, history, note }: CommandContext): Promise<Result> {
  const opened = await history();
  const rows = measureVaultUsage(opened).map((row) => ({ ...row, ...reviewCopies(opened, row.agent) }));
  const waiting = rows.reduce((sum, row) => sum + row.sessions - row.copied, 0);
  const { enabled, exclude } = context.settings.vault;
  const pending = waiting > 0 && exclude.length === 0 ? ` ah sync copies the ${waiting} that it lacks.` : "";
  note(
    `The vault is in ${getVaultFolder(context)}.${enabled ? pending : " It is turned off, so nothing new is copied."}`,
  );
  for (const { agent, root, sessions } of listOtherBackupFolders(opened)) {
    note(`It also holds ${sessions} from ${root}. To list them, add that to homes under [agents.${agent}] in ~/.ahrc.`);
  }
  const incomplete = rows.flatMap((row) => row.incomplete);
  if (incomplete.length > 0)
    note(
      `The copy is incomplete for ${listIds(incomplete)}. If the agent still has the session, ah sync completes it.`,
    );
  const versioned = rows.flatMap((row) => row.with_versions);
  if (versioned.length > 0)
    note(`It holds earlier versions of ${listIds(versioned)}. To drop them, run: ah vault prune SESSION`);
  const columns = ["agent", "sessions", "copied", "kept_only", "bytes"];
  return createTable(columns, rows, { named: ["incomplete", "with_versions"] });
}

function inspectCopies({ context }: CommandContext, session: Session): Result {
  const backup = findSessionBackup(context, session);
  if (!backup) {
    const { vault } = context.settings;
    const excluded = isExcludedFromBackup(vault.exclude, session) ? "~/.ahrc excludes its folder." : undefined;
    const why = vault.enabled ? (excluded ?? "ah sync makes one.") : "~/.ahrc turns the vault off.";
    throw new UserError(`The vault has no copy of this session. ${why}`);
  }
  const current = findCurrentCopy(backup.path, backup.copies);
  const rows = backup.copies.map((copy, i) => ({
    copy: i + 1,
    kept_at: new Date(copy.keptAt),
    form: copy.exported ? "export" : "files",
    prompts: copy.fullness?.prompts ?? null,
    size: measureCopy(copy),
    bytes: copy.files.reduce((sum, file) => sum + file.packed, 0),
    state: isFinished(copy) && isIntactCopy(backup.path, copy) ? "whole" : "incomplete",
    current: copy === current,
    source: session.kept ? "gone" : "present",
    files: copy.files.map((file) => file.path),
    id: session.id,
    manifest: backup.path,
  }));
  return createTable(COPY_COLUMNS, rows, { named: ["id", "manifest"] });
}

async function runVault(values: Values<typeof OPTIONS>, run: CommandContext): Promise<Result> {
  const { action = "status", copy } = values;
  if (action !== "restore" && (copy !== undefined || values.to !== undefined))
    throw new UserError("--copy and --to go with: ah vault restore");
  if (action === "status") return reportStatus(run);
  const name = requireSessionName(values, `ah vault ${action}`);
  if (action === "prune") await updateCopies(run);
  const history = await run.history();
  const session = resolveSession(name, history, values.agent);
  if (action === "inspect") return inspectCopies(run, session);
  if (action === "prune") {
    const pruned = await pruneSessions(run.context, history.catalog.getSubtree(session).members);
    const line = `Dropped ${pluralize(pruned, "earlier version")} of ${session.id}.`;
    return createMessage({ id: session.id, pruned }, [line]);
  }
  const to = values.to === undefined ? undefined : expandPath(values.to, run.context.host);
  const { members } = history.catalog.getSubtree(session);
  const paths = await restoreSessionTree(history, members, { copy, to, note: run.note });
  const rows = paths.map((restored) => ({ restored }));
  return createTable(["restored"], rows, {
    whenEmpty: () => "Its files are there already, and ah never overwrites one.",
  });
}

export const vault = declare(
  {
    name: "vault",
    changes: true,
    actsOnSession: ({ action = "status" }) => action !== "status" && action !== "inspect",
    needsPerson: ({ action, copy }) =>
      action === "prune" ? "Pruning a session's copies" : copy !== undefined && "Restoring an earlier version",
    summary: "See or restore the copies that ah keeps of sessions",
    shortSummary: "backups of sessions",
    details: ["Restoring never overwrites a file, and without --to writes only in the agent's own folder."],
    examples: [
      ["ah vault", "what it holds for each agent"],
      ["ah vault restore 3f2a9c1e", "restore a session that its agent deleted"],
    ],
    options: OPTIONS,
    fields: {
      ...describeFields(
        ["agent", "sessions", "copied", "kept_only"],
        "With status: an agent's sessions, those with a copy, and those with nothing else",
      ),
      incomplete: "With status: the ids of the sessions whose copy is unfinished or has lost a pack",
      with_versions: "With status: the ids of the sessions that have earlier versions",
      bytes: "What the copies take in the vault",
      ...describeFields(
        [...COPY_COLUMNS.filter((name) => name !== "bytes"), "id", "manifest"],
        "With inspect: one copy",
      ),
      pruned: "With prune: how many earlier versions were dropped",
      restored: "With restore: a file that was written, or a session that was imported",
    },
    formats: TABLE_FORMATS,
  },
  runVault,
);
