/** Restores sessions that were stored in a database, through their agent's own import command. */
import { rmSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Importer, TableRow } from "../agents/agent.ts";
import { isOnDisk } from "../agents/raw.ts";
import { agentOf } from "../agents/roots.ts";
import { readRecords } from "../agents/shared/lines.ts";
import { Disk } from "../agents/shared/tracked-fs.ts";
import type { Context } from "../config/context.ts";
import { record, text } from "../model/json.ts";
import { type Session, sourceKeyOf } from "../model/session.ts";
import { reasonOf, UserError } from "../model/user-error.ts";
import { findKeptRows } from "../sync/backup-input.ts";
import { createScratch } from "../sync/scratch.ts";
import { isFolder } from "../system/is-folder.ts";
import type { Launch } from "../system/launch.ts";
import { runQuietly } from "../system/run.ts";
import type { Copy } from "../vault/manifest.ts";
import { unpackFile } from "../vault/unpack.ts";
import { programOf } from "./launch.ts";

/** `folder` is where the import runs, which becomes the session's project. */
export type Import = Readonly<{ session: Session; manifest: string; copy: Copy; folder: string | null }>;

export function whyNotImportable({ session, copy, folder }: Omit<Import, "manifest">): string | null {
  const { name, importer } = agentOf(session);
  if (!importer) return `${name} does not keep a session in files of its own, so ah cannot restore it.`;
  if (!findKeptRows(copy))
    return `An earlier version of ah made this copy. It lacks the rows that ${name} imports, so ah cannot restore it.`;
  if (!isAbsolute(session.root)) return `${copy.path} is outside the agent's own folder, where ah never writes.`;
  if (!session.kept && session.path === copy.path && isOnDisk(session))
    return `${name} still has this session, and ah never overwrites one. Delete it there first.`;
  if (folder !== null && isFolder(folder)) return null;
  const remedy = `Create it, or choose another with: ah resume ${session.id} --restore --cwd PATH`;
  return `${name} imports a session into its folder, and ${folder ?? "that"} is gone. ${remedy}.`;
}

function readKeptRows({ manifest, copy }: Import, file: string): TableRow[] {
  const kept = findKeptRows(copy);
  if (kept) unpackFile(manifest, kept, file, { durable: false });
  const rows: TableRow[] = [];
  const refuse = () => {
    throw new Error("one of its rows cannot be read");
  };
  readRecords(file, { skip: refuse, unfinished: refuse }, ({ table, row }) => {
    rows.push({ table: text(table) ?? "", row: record(row) });
  });
  return rows;
}

/** An import can exit with 0 and do nothing. */
function findImported({ host }: Context, session: Session): string {
  const agent = agentOf(session);
  const source = agent.sources(session.root, new Disk(), host).find(({ key }) => key === sourceKeyOf(session));
  if (!source || source.facts?.resumable === false)
    throw new Error(`${agent.name} reported no error, but the session is not in ${session.root}`);
  return source.path;
}

async function importSession(context: Context, job: Import, importer: Importer, scratch: string): Promise<string> {
  const { program, env } = programOf(context, job.session, { mode: "resume" });
  const version = await runQuietly({ program, args: ["--version"], cwd: job.folder, env }, context.host);
  const { versions, toDocument, command, redirect } = importer.chooseMethod(version);
  const file = join(scratch, "session.json");
  writeFileSync(file, toDocument(readKeptRows(job, join(scratch, "session.rows"))), { mode: 0o600 });
  const own = command(file);
  const launch: Launch = { program, args: own.args, cwd: job.folder, env: { ...env, ...own.env } };
  // An import that fails on one row would leave a partial session behind, so it is tried on an empty database first.
  if (redirect) {
    await runQuietly({ ...launch, env: { ...launch.env, ...redirect(scratch) } }, context.host).catch((error) => {
      throw new Error(`it needs the import of ${versions}, and a trial of that failed. ${reasonOf(error)}`);
    });
  }
  await runQuietly(launch, context.host);
  return findImported(context, job.session);
}

/** Returns the path of the restored session. */
export async function restoreByImport(context: Context, indexPath: string, job: Import): Promise<string[]> {
  const { importer } = agentOf(job.session);
  const scratch = createScratch(indexPath);
  try {
    return importer ? [await importSession(context, job, importer, scratch)] : [];
  } catch (error) {
    throw new UserError(`Cannot restore ${job.session.id}: ${reasonOf(error).replace(/\.?$/, ".")}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
