/** A history holds one session for each launch of Aider. */

import { hash } from "node:crypto";
import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { asTime } from "../../model/json.ts";
import type { Source } from "../agent.ts";
import { MAX_DOCUMENT_BYTES } from "../shared/documents.ts";
import { joinSessionPath, splitSessionPath } from "../shared/source-paths.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";

/** `launch` distinguishes the run from the others in its file. */
type Run = Readonly<{ id: string; launch: string; start: number; size: number; at: number | null; checksum: string }>;

/** Matched against bytes, so a byte order mark is three characters. */
const HEADER = /^(?:\xef\xbb\xbf)?# aider chat started at (\d.*)/gm;

const computeChecksum = (data: string | Buffer) => hash("sha1", data).slice(0, 16);

function findRuns(file: string): Run[] {
  if (statSync(file).size > MAX_DOCUMENT_BYTES) throw new Error(`larger than ${MAX_DOCUMENT_BYTES >> 20} MB`);
  const bytes = readFileSync(file);
  if (["fffe", "feff"].includes(bytes.toString("hex", 0, 2)))
    throw new Error("it is UTF-16. Save it as UTF-8, as Aider does");
  const headers = Array.from(bytes.toString("latin1").matchAll(HEADER), (match) => ({
    start: match.index,
    date: match[1]?.trim() ?? "",
  }));
  // Aider writes a blank line before a header. Any other text there is a run whose header was cut off.
  if (/\S/.test(bytes.toString("utf8", 0, headers[0]?.start))) headers.unshift({ start: 0, date: "" });
  const launches = new Map<string, number>();
  return headers.map(({ start, date }, index) => {
    const ordinal = launches.get(date) ?? 0;
    launches.set(date, ordinal + 1);
    const run = bytes.subarray(start, headers[index + 1]?.start);
    const launch = `${date}\n${ordinal}`;
    const id = computeChecksum(`${file}\n${launch}`);
    return { id, launch, start, size: run.length, at: asTime(date), checksum: computeChecksum(run) };
  });
}

export function listRunSources(file: string, disk: TrackedFs): Source[] {
  const { runs = [], writtenAt = 0 } =
    disk.remember(file, ({ modifiedAt }) => ({ runs: findRuns(file), writtenAt: modifiedAt })) ?? {};
  return runs.map(({ id, start, size, at, checksum }, index) => {
    const endedAt = index === runs.length - 1 ? writtenAt : undefined;
    return {
      key: id,
      path: joinSessionPath(file, id),
      fingerprint: `${start} ${checksum} ${endedAt}`,
      size,
      modifiedAt: endedAt ?? at ?? writtenAt,
      facts: { cwd: dirname(file), createdAt: at ?? undefined, modifiedAt: endedAt },
    };
  });
}

/** Caches the last file, since its runs are requested one after another. */
let lastRead: Readonly<{ file: string; runs: ReadonlyMap<string, Run> }> | undefined;

export function deriveKey({ key, path }: Source, formerPath: string): string | undefined {
  const { file } = splitSessionPath(path);
  if (lastRead?.file !== file || !lastRead.runs.has(key))
    lastRead = { file, runs: new Map(findRuns(file).map((run) => [run.id, run])) };
  const run = lastRead.runs.get(key);
  return run && computeChecksum(`${splitSessionPath(formerPath).file}\n${run.launch}`);
}

function readTextRange(file: string, start: number, size: number): string {
  const opened = openSync(file, "r");
  try {
    const bytes = Buffer.alloc(size);
    const text = new TextDecoder().decode(bytes.subarray(0, readSync(opened, bytes, 0, size, start)));
    // CR is treated as a line ending only if the first line ends in one. Otherwise it comes from a progress bar.
    return /^[^\n]*\r[^\r\n]/.test(text) ? text.replace(/\r\n?/g, "\n") : text;
  } finally {
    closeSync(opened);
  }
}

/** The fingerprint starts with the run's offset, so that reading every run reads the file once. */
export function readRunText({ fingerprint, path, size }: Source): string {
  return readTextRange(splitSessionPath(path).file, Number.parseInt(fingerprint, 10), size);
}

/** Omits the command line, which can hold API keys. It is the first output line, unless a warning precedes it. */
export function readRawRun(path: string): string[] {
  const { file, id } = splitSessionPath(path);
  const run = findRuns(file).find((each) => each.id === id);
  if (!run) return [];
  const text = readTextRange(file, run.start, run.size);
  return [text.replace(/^(# aider.*\s+)> .*\r?\n/, "$1").replace(/^> .* --(?:[\w-]*api-key|set-env)\b.*\r?\n?/gm, "")];
}
