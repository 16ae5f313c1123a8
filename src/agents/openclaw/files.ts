/** Before the database, each session was a file of JSON lines, and `sessions.json` gave each key's current one. */
import { basename, dirname, join } from "node:path";
import { asRecord, asText } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Recorder, Source } from "../agent.ts";
import { readDocument } from "../shared/documents.ts";
import { readRecords } from "../shared/lines.ts";
import { attachFacts } from "../shared/listing.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";
import { describeKey, readOpenclawTranscript } from "./records.ts";

/** A reset renames the transcript. The other names with dots are traces, checkpoints and deleted sessions. */
const TRANSCRIPT = /^([^.]+?)(?:-topic-[^.]+)?\.jsonl(?:\.reset\..+)?$/;

function readCatalog(folder: string, disk: TrackedFs): Map<string, SessionFacts> {
  const path = join(folder, "sessions.json");
  const load = () => {
    const entries = asRecord(readDocument(path));
    return Object.entries(entries).map(([key, entry]): [string, SessionFacts] => {
      const { sessionId, label, displayName, spawnedBy } = asRecord(entry);
      const byKey = describeKey(key, basename(dirname(folder)));
      const parentId = byKey.subagent ? asText(asRecord(entries[String(spawnedBy)]).sessionId) : undefined;
      return [String(sessionId), { ...byKey, parentId, title: asText(label) || asText(displayName) }];
    });
  };
  return new Map(disk.remember(path, load));
}

/** Once there is a database, OpenClaw no longer reads these files. */
export function listFileSources(folder: string, hasDatabase: boolean, disk: TrackedFs): Source[] {
  const items = disk.list(folder);
  const catalog = items.length > 0 ? readCatalog(folder, disk) : undefined;
  return items.flatMap(({ name, path, isFolder }) => {
    const id = TRANSCRIPT.exec(name)?.[1];
    const file = id && !isFolder && disk.file(path);
    if (!file) return [];
    const known = catalog?.get(id);
    const facts = { ...known, id, resumable: !hasDatabase && known?.projectRaw !== undefined };
    return attachFacts({ key: id, path, ...file }, facts);
  });
}

export function readOpenclawFile({ path, facts = {} }: Source, out: Recorder): undefined {
  out.facts({ resumable: false });
  readOpenclawTranscript((counter, visit) => readRecords(path, counter, visit), facts, out);
}
