/** Reads what a session's own records, and its agent's copies, hold of a file. The index has neither. */
import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { FileRecord } from "../../../agents/agent.ts";
import { getAgent } from "../../../agents/roots.ts";
import { MAX_LINE_BYTES } from "../../../agents/shared/lines.ts";
import type { Context } from "../../../config/context.ts";
import { findSessionBackup, streamRawRecords } from "../../../history/backups.ts";
import { attempt } from "../../../model/attempt.ts";
import { asRecord, parseJson } from "../../../model/json.ts";
import { getBaseName } from "../../../model/paths.ts";
import type { Resumable } from "../../../model/resumable.ts";
import { getSourceKey, type Session } from "../../../model/session.ts";
import { readBackupBytes } from "../../../vault/content.ts";

/** Yields the lines of each block that have a match. All text is Latin-1, since decoding the rest would take longer. */
function* findLines(context: Context, session: Session, pattern: RegExp): Generator<string[]> {
  const pickLines = (text: string) => {
    const lines: string[] = [];
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      pattern.lastIndex = text.indexOf("\n", match.index);
      lines.push(text.slice(text.lastIndexOf("\n", match.index) + 1, pattern.lastIndex));
    }
    return lines;
  };
  let rest = "";
  for (const block of streamRawRecords(context, session)) {
    const end = block.lastIndexOf("\n") + 1;
    yield end > 0 ? pickLines(rest + block.toString("latin1", 0, end)) : [];
    rest = (end > 0 || rest.length > MAX_LINE_BYTES ? "" : rest) + block.toString("latin1", end);
  }
  yield pickLines(`${rest}\n`);
}

/** Parses the rows in which a string ends with one of `endings`, which are file names and call ids. */
export function* readFileRecords(
  context: Context,
  session: Session,
  endings: readonly string[],
): Resumable<FileRecord[]> {
  const parse = getAgent(session).createFileRecordParser?.();
  if (!parse) return [];
  const toPattern = (ending: string) =>
    Buffer.from(JSON.stringify(ending).slice(1))
      .toString("latin1")
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = new RegExp(endings.map(toPattern).join("|"), "g");
  const records: FileRecord[] = [];
  const batches = findLines(context, session, pattern);
  try {
    // Without its records, a session's calls are replayed from the index.
    for (let next = attempt(() => batches.next()); next && !next.done; next = attempt(() => batches.next())) {
      for (const line of next.value)
        records.push(...parse(asRecord(parseJson(Buffer.from(line, "latin1").toString().trim()))));
      yield;
    }
  } finally {
    batches.return(undefined);
  }
  return records;
}

/** Reads only a regular file, because a link could point anywhere and a pipe could block forever. */
export function readRegularFile(path: string): Buffer | undefined {
  const stats = attempt(() => lstatSync(path));
  return stats?.isFile() && stats.size <= MAX_LINE_BYTES ? attempt(() => readFileSync(path)) : undefined;
}

/** Reads one of the copies that the agent made for a session, from its folder or else from the vault. */
export function readFileBackup(context: Context, session: Session, name: string): Buffer | undefined {
  const folder = getAgent(session).fileBackups?.locate(session.root, getSourceKey(session));
  // A transcript must not choose what gets read.
  if (folder === undefined || !/^\w[\w@.-]*$/.test(name)) return undefined;
  const readFromVault = () => {
    const backup = findSessionBackup(context, session);
    const file = backup?.copies.flatMap(({ files }) => files).findLast(({ path }) => getBaseName(path) === name);
    return backup && file && Buffer.concat([...readBackupBytes(backup.path, file)]);
  };
  return readRegularFile(join(folder, name)) ?? attempt(readFromVault);
}
