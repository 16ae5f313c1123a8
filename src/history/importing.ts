/** Restores sessions that were stored in a database, through their agent's own import command. */
import { rmSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Importer, TableRow } from "../agents/agent.ts";
import { isOnDisk } from "../agents/raw.ts";
import { getAgent } from "../agents/roots.ts";
import { readRecords } from "../agents/shared/lines.ts";
import { TrackedFs } from "../agents/shared/tracked-fs.ts";
import type { Context } from "../config/context.ts";
import { asRecord, asText } from "../model/json.ts";
import { getSourceKey, type Session } from "../model/session.ts";
import { describeError, UserError } from "../model/user-error.ts";
import { findBackedUpRows } from "../sync/backup-input.ts";
import { createScratch } from "../sync/scratch.ts";
import { isFolder } from "../system/is-folder.ts";
import type { Launch } from "../system/launch.ts";
import { runQuietly } from "../system/run.ts";
import type { BackupCopy } from "../vault/manifest.ts";
import { unpackFile } from "../vault/unpack.ts";
import { resolveLaunchProgram } from "./launch.ts";

/** `folder` is where the import runs, which becomes the session's project. */
export type ImportJob = Readonly<{ session: Session; manifest: string; copy: BackupCopy; folder: string | null }>;

export function explainNotImportable({ session, copy, folder }: Omit<ImportJob, "manifest">): string | null {
  const { name, importer } = getAgent(session);
  if (!importer) return `${name} does not keep a session in files of its own, so ah cannot restore it.`;
  if (!findBackedUpRows(copy))
    return `An earlier version of ah made this copy. It lacks the rows that ${name} imports, so ah cannot restore it.`;
  if (!isAbsolute(session.root)) return `${copy.path} is outside the agent's own folder, where ah never writes.`;
  if (!session.kept && session.path === copy.path && isOnDisk(session))
    return `${name} still has this session, and ah never overwrites one. Delete it there first.`;
  if (folder !== null && isFolder(folder)) return null;
  const remedy = `Create it, or choose another with: ah resume ${session.id} --restore --cwd PATH`;
  return `${name} imports a session into its folder, and ${folder ?? "that"} is gone. ${remedy}.`;
}

function readBackupRows({ manifest, copy }: ImportJob, file: string): TableRow[] {
  const kept = findBackedUpRows(copy);
  if (kept) unpackFile(manifest, kept, file, { durable: false });
  const rows: TableRow[] = [];
  const refuse = () => {
    throw new Error("one of its rows cannot be read");
  };
  readRecords(file, { skip: refuse, unfinished: refuse }, ({ table, row }) => {
    rows.push({ table: asText(table) ?? "", row: asRecord(row) });
  });
  return rows;
}

/** An import can exit with 0 and do nothing. */
function findImported({ host }: Context, session: Session): string {
  const agent = getAgent(session);
  const source = agent.sources(session.root, new TrackedFs(), host).find(({ key }) => key === getSourceKey(session));
  if (!source || source.facts?.resumable === false)
    throw new Error(`${agent.name} reported no error, but the session is not in ${session.root}`);
  return source.path;
}

async function importSession(context: Context, job: ImportJob, importer: Importer, scratch: string): Promise<string> {
  const { program, env } = resolveLaunchProgram(context, job.session, { mode: "resume" });
  const version = await runQuietly({ program, args: ["--version"], cwd: job.folder, env }, context.host);
  const { versions, toDocument, command, redirect } = importer.chooseMethod(version);
  const file = join(scratch, "session.json");
  writeFileSync(file, toDocument(readBackupRows(job, join(scratch, "session.rows"))), { mode: 0o600 });
  const own = command(file);
  const launch: Launch = { program, args: own.args, cwd: job.folder, env: { ...env, ...own.env } };
  // An import that fails on one row would leave a partial session behind, so it is tried on an empty database first.
  if (redirect) {
    await runQuietly({ ...launch, env: { ...launch.env, ...redirect(scratch) } }, context.host).catch((error) => {
      throw new Error(`it needs the import of ${versions}, and a trial of that failed. ${describeError(error)}`);
    });
  }
  await runQuietly(launch, context.host);
  return findImported(context, job.session);
}

/** Returns the path of the restored session. */
export async function restoreByImport(context: Context, indexPath: string, job: ImportJob): Promise<string[]> {
  const { importer } = getAgent(job.session);
  const scratch = createScratch(indexPath);
  try {
    return importer ? [await importSession(context, job, importer, scratch)] : [];
  } catch (error) {
    throw new UserError(`Cannot restore ${job.session.id}: ${describeError(error).replace(/\.?$/, ".")}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
