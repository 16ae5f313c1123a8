/** Before the database, each session was a file of JSON lines, and `sessions.json` gave each key's current one. */
import { basename, dirname, join } from "node:path";
import { record, text } from "../../model/json.ts";
import type { Facts } from "../../model/session.ts";
import type { Recorder, Source } from "../agent.ts";
import { readDocument } from "../shared/documents.ts";
import { readRecords } from "../shared/lines.ts";
import type { Disk } from "../shared/tracked-fs.ts";
import { describeKey, readTranscript } from "./records.ts";

/** A reset renames the transcript. The other names with dots are traces, checkpoints and deleted sessions. */
const TRANSCRIPT = /^([^.]+?)(?:-topic-[^.]+)?\.jsonl(?:\.reset\..+)?$/;

function readCatalog(folder: string, disk: Disk): Map<string, Facts> {
  const path = join(folder, "sessions.json");
  const look = () => {
    const entries = record(readDocument(path));
    return Object.entries(entries).map(([key, entry]): [string, Facts] => {
      const { sessionId, label, displayName, spawnedBy } = record(entry);
      const byKey = describeKey(key, basename(dirname(folder)));
      const parentId = byKey.subagent ? text(record(entries[String(spawnedBy)]).sessionId) : undefined;
      return [String(sessionId), { ...byKey, parentId, title: text(label) || text(displayName) }];
    });
  };
  return new Map(disk.remember(path, look));
}

/** Once there is a database, OpenClaw no longer reads these files. */
export function listFileSources(folder: string, hasDatabase: boolean, disk: Disk): Source[] {
  const items = disk.list(folder);
  const catalog = items.length > 0 ? readCatalog(folder, disk) : undefined;
  return items.flatMap(({ name, path, isFolder }) => {
    const id = TRANSCRIPT.exec(name)?.[1];
    const file = id && !isFolder && disk.file(path);
    if (!file) return [];
    const known = catalog?.get(id);
    const facts = { ...known, id, resumable: !hasDatabase && known?.projectRaw !== undefined };
    return { key: id, path, ...file, fingerprint: `${file.fingerprint} ${JSON.stringify(facts)}`, facts };
  });
}

export function readFile({ path, facts = {} }: Source, out: Recorder): undefined {
  out.facts({ resumable: false });
  readTranscript((counter, visit) => readRecords(path, counter, visit), facts, out);
}
