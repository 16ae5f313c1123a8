/**
 * The files of Vibe's unified store. `CURRENT` names a saved generation, whose history lies in chunks, and a journal
 * holds what has changed since.
 */
import { basename, dirname, join } from "node:path";
import { asRecord, asRecords, asText, asTexts, isRecord, type Json } from "../../model/json.ts";
import { UNKNOWN_FORMAT } from "../../model/session.ts";
import type { Recorder, Source } from "../agent.ts";
import { createSourceWithCompanions } from "../shared/companions.ts";
import { readDocument } from "../shared/documents.ts";
import { readRecords } from "../shared/lines.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import { META } from "./transcript.ts";

export const CURRENT = "CURRENT";
const FORMAT = "mistral.vibe.unified-session-store/v1";

/** The paths are relative to the session's folder. `saved` are all the files of the generation, history or not. */
type Generation = Readonly<{ folder: string; chunks: string[]; journal: string; saved: string[] }>;

/** Only names of the expected form are followed, so that a manifest cannot lead out of its folder. */
function readGeneration(pointer: string): Generation {
  const { store_format, generation } = asRecord(readDocument(pointer));
  if (store_format !== FORMAT)
    throw new Error(`${UNKNOWN_FORMAT}this version of ah does not read this version of the store`);
  if (!/^\d+$/.test(asText(generation) ?? "")) throw new Error("its CURRENT file has no valid generation");
  const folder = join("generations", String(generation));
  const manifestPath = join(dirname(pointer), folder, "manifest.json");
  if (!new TrackedFs().isFile(manifestPath)) throw new Error("its manifest is missing");
  const manifest = asRecord(readDocument(manifestPath));
  const listChunks = (part: unknown) =>
    asTexts(asRecord(part).chunks).flatMap((name) => (/^\w+$/.test(name) ? join("chunks", `${name}.json`) : []));
  const parts = Object.values(manifest).filter(isRecord);
  const documents = parts.flatMap(({ path }) => /^[\w-]+\.json$/.exec(asText(path) ?? "")?.[0] ?? []);
  const segment = /^journal\/(\d+\.jsonl)$/.exec(asText(asRecord(manifest.recovery_journal_segment).path) ?? "")?.[1];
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
export function listStoreSources(key: string, folder: string, disk: TrackedFs): Source[] {
  const pointer = join(folder, CURRENT);
  const generation = disk.remember(pointer, () => {
    const { journal, saved } = readGeneration(pointer);
    return { journal, saved };
  });
  if (!generation) return [];
  const [meta, journal] = [join(folder, META), join(folder, generation.journal)];
  // Appending to the journal touches no other folder that is watched.
  disk.folders.push(dirname(journal));
  return createSourceWithCompanions(key, pointer, [meta, journal], disk).map((source) => ({
    ...source,
    listsAllFiles: true,
    others: [...(source.others ?? []), ...generation.saved.map((name) => join(folder, name))],
  }));
}

export const isStore = (path: string) => basename(path) === CURRENT;

/** `state` is the session's public state, apart from its history. */
export type Projection = { entries: Map<unknown, Json>; state: Json; runtime: Json };

const indexEntries = (entries: unknown) => new Map(asRecords(entries).map((entry) => [entry.id ?? entry, entry]));

function applyOperation(projection: Projection, { op, id, entry, entries, state }: Json): boolean {
  if (op === "append_entry" || op === "replace_entry")
    projection.entries.set(id ?? asRecord(entry).id, asRecord(entry));
  else if (op === "remove_entry") projection.entries.delete(id);
  else if (op === "set_history_entries") projection.entries = indexEntries(entries);
  else if (op === "set_envelope") projection.state = asRecord(state);
  else return false;
  return true;
}

export function readProjection(pointer: string, out: Pick<Recorder, "skip" | "unfinished">): Projection {
  const locate = (...names: string[]) => join(dirname(pointer), ...names);
  const { folder, chunks, journal } = readGeneration(pointer);
  const disk = new TrackedFs();
  const state = asRecord(asRecord(readDocument(locate(folder, "projection-state.json"))).snapshot);
  const saved =
    chunks.length > 0
      ? chunks.flatMap((name) => asRecords(readDocument(locate(name))))
      : asRecord(state.history).entries;
  const projection = { entries: indexEntries(saved), state, runtime: disk.json(locate(folder, "runtime-state.json")) };
  if (!disk.isFile(locate(journal))) return projection;
  // The journal's own types are left uncounted, since most of its records serve Vibe's recovery alone.
  readRecords(locate(journal), { skip: () => out.skip(), unfinished: () => out.unfinished() }, ({ type, payload }) => {
    const { delta, snapshot } = asRecord(payload);
    if (type === "projection_advanced" && isRecord(snapshot))
      Object.assign(projection, { state: snapshot, entries: indexEntries(asRecord(snapshot.history).entries) });
    if (type !== "projection_delta") return;
    for (const operation of asRecords(delta)) if (!applyOperation(projection, operation)) out.skip();
  });
  return projection;
}
