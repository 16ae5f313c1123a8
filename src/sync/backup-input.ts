/** Prepares a session for backup: its files or an export of it, and a summary of their content. */

import { lstatSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { Source } from "../agents/agent.ts";
import { readSource } from "../agents/read-source.ts";
import { getAgent, type Root } from "../agents/roots.ts";
import { isDatabaseName } from "../agents/shared/tracked-fs.ts";
import { attempt } from "../model/attempt.ts";
import { getOrCreate } from "../model/memoize.ts";
import type { Session, SessionFacts } from "../model/session.ts";
import { withOpenFile } from "../runtime/open-file.ts";
import { TEXT_KIND } from "../store/text-kinds.ts";
import type { TextStore } from "../store/texts.ts";
import type { BackupInput } from "../vault/back-up.ts";
import type { BackupCopy, LastReply, TextCheckpoint } from "../vault/manifest.ts";
import { EventLogWriter } from "./event-log.ts";
import { listFileBackups } from "./file-backups.ts";
import { withScratch } from "./scratch.ts";

export type BackupCandidate = Readonly<{
  root: Root;
  source: Source;
  session: Session;
  needs: readonly string[];
  /** Files in these folders are not backed up. */
  exclude: readonly string[];
  seenAt: BackupInput["seenAt"];
}>;

function toKnownFacts(session: Session): SessionFacts {
  const { id, subagent, archived, automated, resumable, parentId, forkedFrom, cwd, projectRaw, branch, model } =
    session;
  const texts = { parentId, forkedFrom, cwd, projectRaw, branch, model, title: session.named ? session.title : null };
  const known = Object.fromEntries(Object.entries(texts).filter(([, value]) => value !== null));
  return { id, subagent, archived, automated, resumable, ...known };
}

/** A reply at the end may still be growing, and calls that wait may get their results in any order. */
function findSettledPrefix(texts: TextStore, { row, entryCount }: Session): TextCheckpoint | undefined {
  const last = texts.readEntry(row, entryCount - 1);
  if (last?.entry.type === "result") return [last.number, last.getDigest()];
  const settled = last?.entry.type === "reply" ? texts.readEntry(row, entryCount - 2) : undefined;
  return settled && [settled.number, settled.getDigest()];
}

function describeReply(texts: TextStore, { row }: Session, number: number, length?: number): LastReply | undefined {
  const entry = texts.readEntry(row, number)?.entry;
  const text = entry?.type === "reply" ? entry.text.slice(0, length) : undefined;
  return text === undefined ? undefined : [number, text.length, crc32(text)];
}

function measureText(texts: TextStore, session: Session) {
  return {
    entries: session.entryCount,
    promptDigests: Array.from(texts.streamEntries(session.row, [TEXT_KIND.user]), (stored) => stored.getDigest()),
    settled: findSettledPrefix(texts, session),
    lastReply: describeReply(texts, session, session.entryCount - 1),
  };
}

/** A large file is copied in many batches, and without this cache each would read the text again. */
const measured = new WeakMap<Session, ReturnType<typeof measureText>>();

const isRegular = (path: string, stat = statSync) => attempt(() => stat(path).isFile());

/** Returns the number of entries. */
function exportTo(path: string, { root, source }: BackupCandidate): number {
  return withOpenFile(path, "w", (file) => {
    const eventLog = new EventLogWriter((line) => writeFileSync(file, line));
    readSource(getAgent(root), source, eventLog);
    return eventLog.next;
  });
}

/** A session's database rows are backed up next to its exported events, under its path with this suffix. */
const ROWS = ".rows";

export const findBackedUpRows = ({ path, files }: BackupCopy) => files.find((file) => file.path === path + ROWS);

/** Returns the file to back up, if the agent can import rows. */
function dumpRowsTo(path: string, { root, source }: BackupCandidate): BackupInput["files"] {
  const { importer } = getAgent(root);
  if (!importer) return [];
  withOpenFile(path, "w", (file) =>
    importer.dumpRows(source, (row) => writeFileSync(file, `${JSON.stringify(row)}\n`)),
  );
  // A session that was deleted just now must not replace its copy with an empty one.
  if (statSync(path).size === 0) throw Object.assign(new Error("the session is gone"), { code: "ENOENT" });
  return [[source.path + ROWS, path]];
}

/** Files of forgotten sessions are never backed up, even as part of another session. */
export function withBackupInput<T>(
  candidate: BackupCandidate,
  texts: TextStore,
  forgottenPaths: ReadonlySet<string>,
  use: (original: BackupInput) => T,
): T {
  const { root, source, session, needs, exclude } = candidate;
  const { key, path, others = [], fingerprint, modifiedAt, facts = {} } = source;
  const counts = {
    ...getOrCreate(measured, session, () => measureText(texts, session)),
    hasReply: ([entry, length, checksum]: LastReply) => describeReply(texts, session, entry, length)?.[2] === checksum,
    startsWith: ([entry, digest]: TextCheckpoint) => texts.readEntry(session.row, entry)?.getDigest() === digest,
  };
  const common = { root, key, path, fingerprint, modifiedAt, facts, known: toKnownFacts(session), ...counts };
  // A database also holds other sessions, and often credentials, so it is never copied.
  if ([path, ...others, ...needs].some(isDatabaseName) || !isRegular(path)) {
    return withScratch(texts.index.path, (folder) => {
      const from = join(folder, "export");
      const unchanged = exportTo(from, candidate) === session.entryCount;
      const files: BackupInput["files"] = [[path, from], ...dumpRowsTo(join(folder, "rows"), candidate)];
      return use({ ...common, others: [], exported: true, files, seenAt: () => (unchanged ? Infinity : 0) });
    });
  }
  // A transcript can name the files that it needs, so symbolic links among them are not followed.
  const needed = needs.filter((need) => isRegular(need, lstatSync));
  const sides = [...others, ...needed].filter((side) => !forgottenPaths.has(side));
  const backups = new Set(listFileBackups(root, source, session, exclude));
  const files = [...new Set([path, ...sides, ...backups])].map((file) => [file, file] as const);
  // The backups hold none of the session's entries, so it does not matter when they changed.
  const seenAt = (file: string) => (backups.has(file) ? Infinity : candidate.seenAt(file));
  return use({ ...common, others, exported: false, listsAllFiles: source.listsAllFiles, files, seenAt });
}
