/** The store of 1.1 and earlier: `session/PROJECT/SESSION.json`, `message/SESSION/MESSAGE.json`, `part/MESSAGE/PART.json`. */
import { basename, join } from "node:path";
import { asRecord, asTime, isRecord, parseJson } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { readDocument, readText } from "../shared/documents.ts";
import { computeJsonChecksum } from "../shared/session-tables.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import { type OpencodeMessage, readOpencodeTranscript } from "./transcript.ts";

/** A prompt can be queued behind the reply that is being written, so more than the last message may still change. */
const OPEN_MESSAGES = 3;

const getId = (path: string) => basename(path, ".json");
const getMessageFolder = (session: string) => join(session, "../../../message", getId(session));
const getPartFolder = (message: string) => join(message, "../../../part", getId(message));

function listJsonFiles(folder: string, disk: TrackedFs): string[] {
  return disk
    .list(folder)
    .flatMap(({ path, isFolder }) => (!isFolder && path.endsWith(".json") ? path : []))
    .sort();
}

type Stamp = readonly [parts: string[], size: number, fingerprint: string];

function statMessage(message: string, disk: TrackedFs): Stamp {
  const parts = listJsonFiles(getPartFolder(message), disk);
  const files = [message, ...parts].flatMap((path) => disk.file(path) ?? []);
  return [parts.map(getId), files.reduce((sum, { size }) => sum + size, 0), computeJsonChecksum(files)];
}

/** The store has a file for every part, so older messages' parts are checked only when the session's file changes. */
export function createStoredSource(path: string, disk: TrackedFs): Source[] {
  const file = disk.file(path);
  if (!file) return [];
  const messages = listJsonFiles(getMessageFolder(path), disk);
  const settled = disk.remember(path, () =>
    Object.fromEntries(
      messages.slice(0, -OPEN_MESSAGES).map((each) => [basename(each), statMessage(each, new TrackedFs())]),
    ),
  );
  const stamps = messages.map((message) => ({
    message,
    stamp: settled?.[basename(message)] ?? statMessage(message, disk),
  }));
  const others = stamps.flatMap(({ message, stamp: [parts] }) => {
    const folder = getPartFolder(message);
    return [message, ...parts.map((part) => join(folder, `${part}.json`))];
  });
  const size = stamps.reduce((sum, { stamp }) => sum + stamp[1], file.size);
  const fingerprint = computeJsonChecksum([file.fingerprint, stamps.map(({ stamp }) => stamp[2])]);
  return [{ key: getId(path), path, others, fingerprint, size, modifiedAt: file.modifiedAt }];
}

export function listStoredSources(storage: string, disk: TrackedFs, imported: ReadonlySet<string>): Source[] {
  return disk
    .list(join(storage, "session"))
    .flatMap((project) => listJsonFiles(project.path, disk))
    .flatMap((path) => (imported.has(getId(path)) ? [] : createStoredSource(path, disk)));
}

function* readMessages(session: string): Generator<OpencodeMessage> {
  const disk = new TrackedFs();
  const load = (path: string) => parseJson(disk.text(path) ?? "");
  const getCreationTime = (info: unknown) => asTime(asRecord(asRecord(info).time).created) ?? 0;
  const messages = listJsonFiles(getMessageFolder(session), disk).map((path) => ({ path, info: load(path) }));
  for (const { path, info } of messages.sort((a, b) => getCreationTime(a.info) - getCreationTime(b.info))) {
    yield { info: isRecord(info) ? info : undefined, parts: listJsonFiles(getPartFolder(path), disk).map(load) };
  }
}

export function readStored(path: string, out: Recorder): undefined {
  readOpencodeTranscript({ ...asRecord(readDocument(path)), id: getId(path) }, readMessages(path), out);
}

export function* readStoredRecords(path: string): Generator<string> {
  for (const file of [path, ...(createStoredSource(path, new TrackedFs())[0]?.others ?? [])])
    yield `${readText(file).trimEnd()}\n`;
}
