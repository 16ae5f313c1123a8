/** The store of 1.1 and earlier: `session/PROJECT/SESSION.json`, `message/SESSION/MESSAGE.json`, `part/MESSAGE/PART.json`. */
import { basename, join } from "node:path";
import { isRecord, parseJson, record, time } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { readDocument, readText } from "../shared/documents.ts";
import { digestOf } from "../shared/session-tables.ts";
import { Disk } from "../shared/tracked-fs.ts";
import { type Message, readTranscript } from "./transcript.ts";

/** A prompt can be queued behind the reply that is being written, so more than the last message may still change. */
const OPEN_MESSAGES = 3;

const idOf = (path: string) => basename(path, ".json");
const messageFolder = (session: string) => join(session, "../../../message", idOf(session));
const partFolder = (message: string) => join(message, "../../../part", idOf(message));

function filesIn(folder: string, disk: Disk): string[] {
  return disk
    .list(folder)
    .flatMap(({ path, isFolder }) => (!isFolder && path.endsWith(".json") ? path : []))
    .sort();
}

type Stamp = readonly [parts: string[], size: number, fingerprint: string];

function stampOf(message: string, disk: Disk): Stamp {
  const parts = filesIn(partFolder(message), disk);
  const files = [message, ...parts].flatMap((path) => disk.file(path) ?? []);
  return [parts.map(idOf), files.reduce((sum, { size }) => sum + size, 0), digestOf(files)];
}

/** The store has a file forevery part, so the parts of older messages are checked only when the session's file changes. */
export function storedSource(path: string, disk: Disk): Source[] {
  const file = disk.file(path);
  if (!file) return [];
  const messages = filesIn(messageFolder(path), disk);
  const settled = disk.remember(path, () =>
    Object.fromEntries(messages.slice(0, -OPEN_MESSAGES).map((each) => [basename(each), stampOf(each, new Disk())])),
  );
  const stamps = messages.map((message) => ({
    message,
    stamp: settled?.[basename(message)] ?? stampOf(message, disk),
  }));
  const others = stamps.flatMap(({ message, stamp: [parts] }) => {
    const folder = partFolder(message);
    return [message, ...parts.map((part) => join(folder, `${part}.json`))];
  });
  const size = stamps.reduce((sum, { stamp }) => sum + stamp[1], file.size);
  const fingerprint = digestOf([file.fingerprint, stamps.map(({ stamp }) => stamp[2])]);
  return [{ key: idOf(path), path, others, fingerprint, size, modifiedAt: file.modifiedAt }];
}

export function storedSources(storage: string, disk: Disk, imported: ReadonlySet<string>): Source[] {
  return disk
    .list(join(storage, "session"))
    .flatMap((project) => filesIn(project.path, disk))
    .flatMap((path) => (imported.has(idOf(path)) ? [] : storedSource(path, disk)));
}

function* messagesOf(session: string): Generator<Message> {
  const disk = new Disk();
  const load = (path: string) => parseJson(disk.text(path) ?? "");
  const createdAt = (info: unknown) => time(record(record(info).time).created) ?? 0;
  const messages = filesIn(messageFolder(session), disk).map((path) => ({ path, info: load(path) }));
  for (const { path, info } of messages.sort((a, b) => createdAt(a.info) - createdAt(b.info))) {
    yield { info: isRecord(info) ? info : undefined, parts: filesIn(partFolder(path), disk).map(load) };
  }
}

export function readStored(path: string, out: Recorder): undefined {
  readTranscript({ ...record(readDocument(path)), id: idOf(path) }, messagesOf(path), out);
}

export function* storedRecords(path: string): Generator<string> {
  for (const file of [path, ...(storedSource(path, new Disk())[0]?.others ?? [])])
    yield `${readText(file).trimEnd()}\n`;
}
