/** Prepares a session for backup: its files or an export of it, and a summary of their content. */

import { closeSync, lstatSync, openSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { Source } from "../agents/agent.ts";
import { readSource } from "../agents/read-source.ts";
import { agentOf, type Root } from "../agents/roots.ts";
import { isDatabaseName } from "../agents/shared/tracked-fs.ts";
import type { Facts, Session } from "../model/session.ts";
import { LANE } from "../store/chunk.ts";
import type { Texts } from "../store/texts.ts";
import type { Original } from "../vault/back-up.ts";
import type { Copy, LastReply, Settled } from "../vault/manifest.ts";
import { Tape } from "./event-log.ts";
import { listFileBackups } from "./file-backups.ts";
import { withScratch } from "./scratch.ts";

export type Keepable = Readonly<{
  root: Root;
  source: Source;
  session: Session;
  needs: readonly string[];
  /** Files in these folders are not backed up. */
  exclude: readonly string[];
  seenAt: Original["seenAt"];
}>;

function knownOf(session: Session): Facts {
  const { id, subagent, archived, automated, resumable } = session;
  const texts = {
    parentId: session.parentId,
    forkedFrom: session.forkedFrom,
    cwd: session.cwd,
    projectRaw: session.projectRaw,
  };
  const all = { ...texts, branch: session.branch, model: session.model, title: session.named ? session.title : null };
  return {
    id,
    subagent,
    archived,
    automated,
    resumable,
    ...Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null)),
  };
}

/** A large file is copied in many batches, and without this cache each would read all its prompts again. */
const digested = new WeakMap<Session, number[]>();

function promptDigests(texts: Texts, session: Session): number[] {
  const digests = digested.get(session) ?? Array.from(texts.all(session.row, [LANE.user]), ({ digest }) => digest);
  digested.set(session, digests);
  return digests;
}

/** A reply at the end may still be growing, and calls that wait may get their results in any order. */
function settledOf(texts: Texts, { row, entryCount }: Session): Settled | undefined {
  const last = texts.entry(row, entryCount - 1);
  const settled =
    last?.entry.type === "reply" ? texts.entry(row, entryCount - 2) : last?.entry.type === "result" ? last : undefined;
  return settled && [settled.number, settled.digest];
}

function describeReply(texts: Texts, { row }: Session, number: number, length?: number): LastReply | undefined {
  const entry = texts.entry(row, number)?.entry;
  const text = entry?.type === "reply" ? entry.text.slice(0, length) : undefined;
  return text === undefined ? undefined : [number, text.length, crc32(text)];
}

function isRegular(path: string, look = statSync): boolean {
  try {
    return look(path).isFile();
  } catch {
    return false;
  }
}

function writeLines<T>(path: string, work: (write: (line: string) => void) => T): T {
  const file = openSync(path, "w", 0o600);
  try {
    return work((line) => writeFileSync(file, line));
  } finally {
    closeSync(file);
  }
}

/** Returns the number of entries. */
function exportTo(path: string, { root, source }: Keepable): number {
  return writeLines(path, (write) => {
    const tape = new Tape(write);
    readSource(agentOf(root), source, tape);
    return tape.next;
  });
}

/** A session's database rows are backed up next to its exported events, under its path with this suffix. */
const ROWS = ".rows";

export const findKeptRows = ({ path, files }: Copy) => files.find((file) => file.path === path + ROWS);

/** Returns the file to back up, if the agent can import rows. */
function dumpRowsTo(path: string, { root, source }: Keepable): Original["files"] {
  const { importer } = agentOf(root);
  if (!importer) return [];
  writeLines(path, (write) => importer.dumpRows(source, (row) => write(`${JSON.stringify(row)}\n`)));
  // A session that was deleted just now must not replace its copy with an empty one.
  if (statSync(path).size === 0) throw Object.assign(new Error("the session is gone"), { code: "ENOENT" });
  return [[source.path + ROWS, path]];
}

/** Files of forgotten sessions are never backed up, even as part of another session. */
export function withOriginal<T>(
  keepable: Keepable,
  texts: Texts,
  barred: ReadonlySet<string>,
  use: (original: Original) => T,
): T {
  const { root, source, session, needs, exclude, seenAt } = keepable;
  const { key, path, others = [], fingerprint, modifiedAt, facts = {} } = source;
  const counts = {
    entries: session.entryCount,
    promptDigests: promptDigests(texts, session),
    settled: settledOf(texts, session),
    lastReply: describeReply(texts, session, session.entryCount - 1),
    hasReply: ([entry, length, checksum]: LastReply) => describeReply(texts, session, entry, length)?.[2] === checksum,
    startsWith: ([entry, digest]: Settled) => texts.entry(session.row, entry)?.digest === digest,
  };
  const common = { root, key, path, fingerprint, modifiedAt, facts, known: knownOf(session), ...counts };
  // A database also holds other sessions, and often credentials, so it is never copied.
  if ([path, ...others, ...needs].some(isDatabaseName) || !isRegular(path)) {
    return withScratch(texts.index.path, (folder) => {
      const from = join(folder, "export");
      const unchanged = exportTo(from, keepable) === session.entryCount;
      return use({
        ...common,
        others: [],
        exported: true,
        files: [[path, from], ...dumpRowsTo(join(folder, "rows"), keepable)],
        seenAt: () => (unchanged ? Infinity : 0),
      });
    });
  }
  // A transcript can name the files that it needs, so symbolic links among them are not followed.
  const sides = [...others, ...needs.filter((need) => isRegular(need, lstatSync))].filter((side) => !barred.has(side));
  const backups = new Set(listFileBackups(root, source, session, exclude));
  const files = [...new Set([path, ...sides, ...backups])].map((file) => [file, file] as const);
  // The backups hold none of the session's entries, so it does not matter when they changed.
  return use({
    ...common,
    others,
    exported: false,
    listsAllFiles: source.listsAllFiles,
    files,
    seenAt: (file) => (backups.has(file) ? Infinity : seenAt(file)),
  });
}
