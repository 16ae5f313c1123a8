import { asNumber, asRecord, type Json } from "../../model/json.ts";
import type { Bookmark, Recorder, Source } from "../agent.ts";
import { isZstdFile, readRecords, UNCOUNTED } from "../shared/lines.ts";
import { listInheritedRanges, parseRolloutHeader, type RolloutRange } from "./ancestry.ts";
import { parseCodexFacts } from "./meta.ts";
import { CodexTranscript } from "./transcript.ts";

/**
 * A script that has not run anything yet is later replaced by what it runs, so showing it forces a full read of the
 * file. Above this size that is too expensive, and the script appears slightly later.
 */
const CHEAP_TO_READ_BYTES = 4 * 1024 * 1024;

/** Reads the files of one session in order: its ancestors, its first file, and one more for each rewind. */
export class RolloutReader {
  readonly #paths: readonly string[];
  /** The first entry of each row that is still in the conversation. This is tracked only if a rewind follows. */
  readonly #marks: { ordinal: number; entry: number }[] = [];

  constructor(
    private readonly source: Source,
    private readonly transcript: CodexTranscript,
    private readonly out: Recorder,
    private readonly onRow?: (row: Json) => void,
  ) {
    this.#paths = [...(source.others ?? []), source.path];
  }

  /** Returns the offset reached in the last file. */
  read(): number {
    let offset = 0;
    for (const [index, path] of this.#paths.entries()) {
      let first = true;
      let damaged = false;
      const skip = () => {
        damaged = true;
        this.out.skip();
      };
      const unfinished = () => path === this.source.path && this.out.unfinished();
      offset = readRecords(path, { skip, unfinished }, (row) => {
        this.out.count?.(row);
        if (first) this.#begin(path, row, index === 0);
        if (first && damaged) this.#replaceMeta(row);
        first = false;
        this.#addRow(row);
      });
      // Without its first row a file's position is unknown, so reading cannot resume from a bookmark.
      if (first) offset = 0;
    }
    return offset;
  }

  #begin(path: string, row: Json, oldest: boolean): void {
    const head = parseRolloutHeader(path, row);
    if (!oldest) this.#rewind(head.base?.end ?? head.start);
    else if (head.base) {
      this.out.facts({ parentId: parseCodexFacts(asRecord(row.payload)).parentId });
      this.transcript.withInherited(() => {
        for (const range of listInheritedRanges(head, this.#paths, this.out)) this.#inherit(range);
      });
    }
    this.transcript.beginFile();
  }

  /** If the first line is lost, a parent's meta in the second must not be mistaken for the session's own. */
  #replaceMeta({ type, timestamp, payload }: Json): void {
    const id = this.source.key;
    if (type === "session_meta" && asRecord(payload).id !== id) this.#addRow({ type, timestamp, payload: { id } });
  }

  #inherit({ path, end }: RolloutRange): void {
    try {
      readRecords(path, UNCOUNTED, (row) => (asNumber(row.ordinal) ?? 0) < end && this.#addRow(row));
    } catch {
      // A damaged ancestor loses only its remaining rows. The fork's own rows are still read.
      this.out.skip();
    }
  }

  #rewind(ordinal: number): void {
    this.transcript.endTurn();
    this.out.facts({ midTurn: false });
    const kept = this.#marks.findLastIndex((mark) => mark.ordinal < ordinal) + 1;
    const [abandoned] = this.#marks.splice(kept);
    if (abandoned) this.out.rewind(abandoned.entry);
  }

  #addRow(row: Json): void {
    const entry = this.out.next;
    this.onRow?.(row);
    this.transcript.addRow(row);
    if (this.#paths.length > 1 && this.out.next > entry)
      this.#marks.push({ ordinal: asNumber(row.ordinal) ?? 0, entry });
  }
}

export function readCodexSession(source: Source, out: Recorder, from?: Bookmark): Bookmark | undefined {
  const transcript = new CodexTranscript(out, asRecord(from?.state));
  // The name gives the id too, should the first line be damaged.
  if (!from) out.facts({ id: source.key });
  const offset = from
    ? readRecords(source.path, out, (row) => transcript.addRow(row), from.offset)
    : new RolloutReader(source, transcript, out).read();

  const final =
    isZstdFile(source.path) || offset === 0 || (transcript.hidesScript && source.size <= CHEAP_TO_READ_BYTES);
  transcript.pause(final);
  return final ? undefined : { offset, state: transcript.save() };
}
