/**
 * The files of Vibe's unified store. `CURRENT` names a saved generation, whose history lies in chunks, and a journal
 * holds what has changed since.
 */
import { basename, dirname, join } from "node:path";
import { isRecord, type Json, record, records, text, texts } from "../../model/json.ts";
import { UNKNOWN_FORMAT } from "../../model/session.ts";
import type { Recorder, Source } from "../agent.ts";
import { withCompanions } from "../shared/companions.ts";
import { readDocument } from "../shared/documents.ts";
import { readRecords } from "../shared/lines.ts";
import { Disk } from "../shared/tracked-fs.ts";
import { META } from "./transcript.ts";

export const CURRENT = "CURRENT";
const FORMAT = "mistral.vibe.unified-session-store/v1";

/** The paths are relative to the session's folder. `saved` are all the files of the generation, history or not. */
type Generation = Readonly<{ folder: string; chunks: string[]; journal: string; saved: string[] }>;

/** Only names of the expected form are followed, so that a manifest cannot lead out of its folder. */
function readGeneration(pointer: string): Generation {
  const { store_format, generation } = record(readDocument(pointer));
  if (store_format !== FORMAT)
    throw new Error(`${UNKNOWN_FORMAT}this version of ah does not read this version of the store`);
  if (!/^\d+$/.test(text(generation) ?? "")) throw new Error("its CURRENT file has no valid generation");
  const folder = join("generations", String(generation));
  const manifestPath = join(dirname(pointer), folder, "manifest.json");
  if (!new Disk().isFile(manifestPath)) throw new Error("its manifest is missing");
  const manifest = record(readDocument(manifestPath));
  const listChunks = (part: unknown) =>
    texts(record(part).chunks).flatMap((name) => (/^\w+$/.test(name) ? join("chunks", `${name}.json`) : []));
  const parts = Object.values(manifest).filter(isRecord);
  const documents = parts.flatMap(({ path }) => /^[\w-]+\.json$/.exec(text(path) ?? "")?.[0] ?? []);
  const segment = /^journal\/(\d+\.jsonl)$/.exec(text(record(manifest.recovery_journal_segment).path) ?? "")?.[1];
  return {
    folder,
    chunks: listChunks(manifest.projection_state),
    journal: join("journal", segment ?? "none"),
    saved: [
      ...["manifest.json", ...documents].map((name) => join(folder, name)),
      ...new Set(parts.flatMap(listChunks)),
    ],
  };
}

/**
 * A generation's files never change, so they need no stat. Vibe cannot resume without them, so all of them are backed
 * up.
 */
export function listStoreSources(key: string, folder: string, disk: Disk): Source[] {
  const pointer = join(folder, CURRENT);
  const generation = disk.remember(pointer, () => {
    const { journal, saved } = readGeneration(pointer);
    return { journal, saved };
  });
  if (!generation) return [];
  const [meta, journal] = [join(folder, META), join(folder, generation.journal)];
  // Appending to the journal touches no other folder that is watched.
  disk.folders.push(dirname(journal));
  return withCompanions(key, pointer, [meta, journal], disk).map((source) => ({
    ...source,
    listsAllFiles: true,
    others: [...(source.others ?? []), ...generation.saved.map((name) => join(folder, name))],
  }));
}

export const isStore = (path: string) => basename(path) === CURRENT;

/** `state` is the session's public state, apart from its history. */
export type Projection = { entries: Map<unknown, Json>; state: Json; runtime: Json };

const indexEntries = (entries: unknown) => new Map(records(entries).map((entry) => [entry.id ?? entry, entry]));

function applyOperation(projection: Projection, { op, id, entry, entries, state }: Json): boolean {
  if (op === "append_entry" || op === "replace_entry") projection.entries.set(id ?? record(entry).id, record(entry));
  else if (op === "remove_entry") projection.entries.delete(id);
  else if (op === "set_history_entries") projection.entries = indexEntries(entries);
  else if (op === "set_envelope") projection.state = record(state);
  else return false;
  return true;
}

export function readProjection(pointer: string, out: Pick<Recorder, "skip" | "unfinished">): Projection {
  const locate = (...names: string[]) => join(dirname(pointer), ...names);
  const { folder, chunks, journal } = readGeneration(pointer);
  const disk = new Disk();
  const state = record(record(readDocument(locate(folder, "projection-state.json"))).snapshot);
  const saved =
    chunks.length > 0 ? chunks.flatMap((name) => records(readDocument(locate(name)))) : record(state.history).entries;
  const projection = { entries: indexEntries(saved), state, runtime: disk.json(locate(folder, "runtime-state.json")) };
  if (!disk.isFile(locate(journal))) return projection;
  // The journal's own types are left uncounted, since most of its records serve Vibe's recovery alone.
  readRecords(locate(journal), { skip: () => out.skip(), unfinished: () => out.unfinished() }, ({ type, payload }) => {
    const { delta, snapshot } = record(payload);
    if (type === "projection_advanced" && isRecord(snapshot))
      Object.assign(projection, { state: snapshot, entries: indexEntries(record(snapshot.history).entries) });
    if (type !== "projection_delta") return;
    for (const operation of records(delta)) if (!applyOperation(projection, operation)) out.skip();
  });
  return projection;
}
