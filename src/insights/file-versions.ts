/** Turns what sessions saw of a file and did to it into its versions, and decides which of them are exact. */
import { crc32 } from "node:zlib";

/** Why a version cannot be rebuilt byte for byte. */
export const GAPS = {
  "no-base": "no record holds the text that this edit changed",
  mismatch: "the edit does not fit the version before it, so something else changed the file",
  command: "a command may have changed the file before this edit",
  unseen: "something unrecorded may have changed the file before this edit",
  refuted: "a later record of the file disagrees with the replayed text",
  "line-ends": "the record leaves its line ends or byte order mark uncertain",
  loose: "the record of this read may be cut or reformatted",
  encoding: "the file is not UTF-8, and the record has lost bytes",
  unrecorded: "the record does not hold what was written",
} as const;
export type Gap = keyof typeof GAPS;

export type VersionSource = "write" | "edit" | "shell" | "read" | "original" | "backup";

/** `normalized` text had any CRLF turned into LF, and may have lost its byte order mark. */
type Content = Readonly<{ text?: string; normalized?: boolean; gap?: Gap }>;

export type FileFact =
  /** The whole file was seen. `bytes` is set if it is not UTF-8. */
  | (Content & Readonly<{ type: "seen"; source: VersionSource; text: string; bytes?: Uint8Array }>)
  | (Content & Readonly<{ type: "written"; source: VersionSource }>)
  /** With `normalized`, `apply` works on LF text, and the agent keeps the file's own line ends. */
  | Readonly<{
      type: "edited";
      apply(text: string): Content | undefined;
      normalized?: boolean;
      checksums?: Readonly<{ before: number; after: number }>;
    }>
  | Readonly<{ type: "excerpt"; firstLine: number; lines: readonly string[] }>
  /** `changed` means that the file may have changed in a way that is not recorded. */
  | Readonly<{ type: "deleted" | "changed" }>;

export type FileEvent<Origin> = FileFact & Readonly<{ origin: Origin }>;

export type FileVersion<Origin> = {
  readonly origin: Origin;
  readonly source: VersionSource;
  /** With a `gap`, this is at best a guess. */
  text?: string;
  bytes?: Uint8Array;
  gap?: Gap;
  /** A later record of the whole file agrees with the replayed text. */
  confirmed?: boolean;
};

/** What may have changed the file between two events. `unlikely` is a chance, such as a test run or a new prompt. */
export type Interference = "command" | "unseen" | "unlikely" | undefined;

export type TimelineOptions<Origin> = Readonly<{
  findInterference(from: Origin, to: Origin): Interference;
  /** Something other than the events suggests that the file has CRLF or a byte order mark. */
  mayHaveCrlf?: boolean;
}>;

export const normalizeText = (text: string) => text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
export const isPlainText = (text: string) => normalizeText(text) === text;
const isAllCrlf = (text: string) => text.includes("\r\n") && !/(?<!\r)\n/.test(text);

/** Collects the versions from events in the order of their time. */
export class FileTimeline<Origin> {
  readonly versions: FileVersion<Origin>[] = [];
  readonly #options: TimelineOptions<Origin>;
  /** The version that the file had at the last event, and that event's origin. */
  #state: { version: FileVersion<Origin>; origin: Origin; changed?: boolean } | undefined;
  /** The edits replayed since the whole file was last known, each with what came before it. */
  #replayed: { version: FileVersion<Origin>; interference: Interference }[] = [];

  constructor(options: TimelineOptions<Origin>) {
    this.#options = options;
  }

  add(event: FileEvent<Origin>): void {
    if (event.type === "seen") this.#addSeen(event);
    else if (event.type === "written") this.#addWritten(event);
    else if (event.type === "edited") this.#addEdit(event);
    else if (event.type === "excerpt") this.#checkExcerpt(event);
    else if (event.type === "deleted") [this.#state, this.#replayed] = [undefined, []];
    else if (this.#state) this.#state.changed = true;
  }

  /** The text that an edit at `origin` would start from. */
  getContent(origin: Origin): Content {
    const interference = this.#findInterference(origin);
    const { text, gap, bytes } = this.#state?.version ?? {};
    if (text === undefined) return { gap: "no-base" };
    return { text, gap: bytes ? "encoding" : (gap ?? (interference === "unlikely" ? undefined : interference)) };
  }

  /** The file as it is today can confirm the last version. It refutes none, since anything may have happened since. */
  compareWithPresent(text: string): void {
    if (this.#state?.version.text === text && !text.includes("\ufffd")) this.#confirm(true);
  }

  #findInterference(origin: Origin): Interference {
    const state = this.#state;
    if (state?.changed) return "unseen";
    return !state || state.origin === origin ? undefined : this.#options.findInterference(state.origin, origin);
  }

  #push(version: FileVersion<Origin>): void {
    this.versions.push(version);
    this.#state = { version, origin: version.origin };
  }

  /** An edit that nothing came before is as sure as its result, so a confirmation also covers the version before it. */
  #confirm(coversLineEnds: boolean): void {
    const clear = (version: FileVersion<Origin>) => {
      if (version.gap && !coversLineEnds && (version.gap === "line-ends" || this.#options.mayHaveCrlf))
        version.gap = "line-ends";
      else version.gap = undefined;
    };
    if (this.#state) clear(this.#state.version);
    for (const { version, interference } of this.#replayed.toReversed()) {
      if (version.text === undefined || version.gap === "line-ends") break;
      clear(version);
      version.confirmed = true;
      if (interference && interference !== "unlikely") break;
    }
    this.#replayed = [];
  }

  /** The file is not what the replay gave. Each replayed version that the unknown change may precede loses its standing. */
  #refute(origin: Origin): void {
    const replayed = this.#replayed;
    const since = replayed.length > 0 ? this.#findInterference(origin) : undefined;
    const first = replayed.findIndex(({ interference }) => interference !== undefined);
    if (first >= 0 || since === undefined)
      for (const { version } of replayed.slice(Math.max(0, first))) version.gap ??= "refuted";
    this.#replayed = [];
  }

  #addSeen({ origin, source, text, bytes, normalized, gap }: FileEvent<Origin> & { type: "seen" }): void {
    const last = this.#state?.version;
    if (last?.text !== undefined) {
      const [known, seen] = [normalizeText(last.text), normalizeText(text)];
      if (gap && (gap === "loose" ? seen.includes(known.trim()) && isNearlyAsLong(seen, known) : seen === known))
        return;
      const isSame = bytes || last.bytes ? isSameBytes(bytes, last.bytes) : last.text === text;
      const isAlike = last.gap === "loose" ? seen.trim() === known.trim() : seen === known;
      // The record of a version can be completed, but a known version's line ends may really have been changed.
      const completes = isAlike && last.gap !== undefined && (!normalized || last.gap === "loose");
      if (!gap && (isSame || completes || (normalized && isAlike))) {
        if (completes) Object.assign(last, { text, bytes });
        this.#confirm(!normalized);
        this.#state = { version: last, origin };
        return;
      }
    }
    if (last && last.text === undefined && !gap && this.#findInterference(origin) === undefined) {
      // Nothing has happened since the change that could not be replayed, so this is its result.
      Object.assign(last, { text, bytes, gap: this.#doubtLineEnds(normalized) });
      this.#state = { version: last, origin };
      return;
    }
    this.#refute(origin);
    this.#push({ origin, source, text, bytes, gap: gap ?? this.#doubtLineEnds(normalized) });
  }

  #doubtLineEnds(normalized: boolean | undefined): Gap | undefined {
    return normalized && this.#options.mayHaveCrlf ? "line-ends" : undefined;
  }

  #addWritten({ origin, source, text, normalized, gap }: FileEvent<Origin> & { type: "written" }): void {
    const last = this.#state?.version;
    this.#replayed = [];
    // Some releases of an agent give a rewritten file the line ends that it had.
    const hadCrlf =
      last && (last.gap || last.text === undefined ? this.#options.mayHaveCrlf : last.text.includes("\r\n"));
    const mayConvert = hadCrlf && /(?<!\r)\n/.test(text ?? "");
    const own = gap ?? (text === undefined ? "unrecorded" : normalized && mayConvert ? "line-ends" : undefined);
    if (last && !own && !last.gap && !last.bytes && last.text === text) this.#state = { version: last, origin };
    else this.#push({ origin, source, text, gap: own });
  }

  #addEdit({ origin, apply, normalized, checksums }: FileEvent<Origin> & { type: "edited" }): void {
    const known = this.#state?.version;
    const fits = checksums && known?.text !== undefined ? hasChecksum(known.text, checksums.before) : undefined;
    if (fits && known) {
      this.#confirm(false);
      this.#state = { version: known, origin };
    }
    const isWitnessed = this.#state?.origin === origin;
    const interference = this.#findInterference(origin);
    const base = this.getContent(origin);
    const before = base.text === undefined || fits === false ? undefined : base.text;
    const result = before === undefined ? undefined : normalized ? applyToLf(before, apply) : apply(before);
    const text = result?.text;
    if (text === undefined || (checksums && !hasChecksum(text, checksums.after))) {
      if (base.text !== undefined) this.#refute(origin);
      this.#replayed = [];
      this.#push({ origin, source: "edit", gap: base.text === undefined ? "no-base" : (result?.gap ?? "mismatch") });
      return;
    }
    const gap = result?.gap ?? base.gap;
    if (known && text === before && !gap) {
      this.#state = { version: known, origin };
      return;
    }
    const version: FileVersion<Origin> = { origin, source: "edit", text, gap };
    this.#push(version);
    if (!isWitnessed) this.#replayed.push({ version, interference });
  }

  #checkExcerpt({ origin, firstLine, lines }: FileEvent<Origin> & { type: "excerpt" }): void {
    const state = this.#state;
    if (state?.version.text === undefined) return;
    const known = normalizeText(state.version.text).split("\n");
    if (lines.every((line, i) => known[firstLine - 1 + i]?.trimEnd() === line.trimEnd())) return;
    this.#refute(origin);
    state.changed = true;
  }
}

/** A tool may put a heading and a footer around what it read. */
const isNearlyAsLong = (seen: string, known: string) => seen.length - known.length < 200;
const isSameBytes = (a?: Uint8Array, b?: Uint8Array) => a !== undefined && b !== undefined && !Buffer.compare(a, b);
const hasChecksum = (text: string, sum: number) => crc32(text) === sum || crc32(text.replaceAll("\r\n", "\n")) === sum;

function applyToLf(text: string, apply: (text: string) => Content | undefined): Content | undefined {
  const result = apply(text.replaceAll("\r\n", "\n"));
  if (result?.text === undefined || !(text + result.text).includes("\r\n")) return result;
  if (isAllCrlf(text) && !result.text.includes("\r")) return { ...result, text: result.text.replaceAll("\n", "\r\n") };
  return { text: result.text, gap: result.gap ?? "line-ends" };
}
