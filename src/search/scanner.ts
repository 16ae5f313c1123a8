/** Searches for exact text in one session tree. */
import { indexOfFolded, type Range } from "../model/normalize.ts";
import { keepRecent } from "../model/recent.ts";
import type { Steps } from "../model/resumable.ts";
import type { Session } from "../model/session.ts";
import { touchedFiles } from "../store/calls.ts";
import type { ChunkRef } from "../store/candidates.ts";
import { type Chunk, CONVERSATION_LANES, LANE, LANES } from "../store/chunk.ts";
import { editedName } from "../store/edited-names.ts";
import type { Corpus } from "./bm25.ts";
import type { Family } from "./catalog.ts";
import type { Call } from "./filters.ts";
import type { History } from "./history.ts";
import { findOwnCalls } from "./own-calls.ts";
import type { Reach } from "./reach.ts";
import { Probe } from "./term-matcher.ts";

/** A place in a chunk. `range` counts bytes of its normalized text; null where a regular expression matched. */
export type ChunkSpot = Readonly<{ session: Session; ref: ChunkRef; range: Range | null }>;
export type Spot = ChunkSpot | Call;

/** The best match of a text in a session tree. `spot` is null for the title. `weight` is 0 in a call to `ah`. */
export type Finding = Readonly<{ weight: number; spot: Spot | null }>;

/** `weights` has an upper bound on the weight from `find` for each session tree. */
type Estimates = Readonly<{ corpus: Corpus; places: readonly number[]; weights: Float32Array }>;

/** What a match counts for in each kind of text. Output is mostly files that the agent only read. */
const LANE_WEIGHTS: Readonly<Record<number, number>> = {
  [LANE.user]: 1,
  [LANE.assistant]: 0.95,
  [LANE.other]: 0.95,
  [LANE.input]: 0.9,
  [LANE.thinking]: 0.9,
  [LANE.failure]: 0.7,
  [LANE.output]: 0.5,
};
const TITLE_WEIGHT = 1.1;
export const BEST_WEIGHT = TITLE_WEIGHT;

export const weighLane = (lane: number) => LANE_WEIGHTS[lane] ?? 0;

/** The highest weight for each bit mask of text kinds. */
const BEST_WEIGHTS = Array.from({ length: 1 << LANES.length }, (_, bits) =>
  Math.max(0, ...LANES.filter((lane) => bits & (1 << lane)).map(weighLane)),
);

/** Covers a sentence's words and phrases, which are looked up again on each keystroke. */
const CACHED_PROBES = 20;
/** Reading this many chunks takes about as long as testing the Bloom filters of a large history. */
const UNFILTERED_READS = 60;
const SLASH = 0x2f;

const scanners = new WeakMap<History, Map<string, Scanner>>();

export class Scanner {
  readonly reach: Reach;
  readonly #history: History;
  readonly #laneBits: number;
  readonly #probes = new Map<string, Probe>();
  readonly #estimates = new WeakMap<Probe, Estimates>();
  readonly #findings = new WeakMap<Probe, WeakMap<Family, Finding | null>>();

  /** Queries share a scanner, so that what one keystroke found serves the next. */
  static get(history: History, reach: Reach): Scanner {
    const byReach = scanners.get(history) ?? new Map<string, Scanner>();
    const key = JSON.stringify(reach);
    const scanner = byReach.get(key) ?? new Scanner(history, reach);
    scanners.set(history, byReach.set(key, scanner));
    return scanner;
  }

  private constructor(history: History, reach: Reach) {
    this.#history = history;
    this.reach = reach;
    this.#laneBits = reach.lanes.reduce((bits, lane) => bits | (1 << lane), 0);
  }

  getProbe(text: string, { isCommon = false, atWordStart = false } = {}): Probe {
    const key = `${atWordStart} ${text}`;
    const known = this.#probes.get(key);
    const probe = known ?? new Probe({ type: "text", text }, this.#history, { atWordStart });
    if (isCommon && !known) probe.unfilteredReads = UNFILTERED_READS;
    keepRecent(this.#probes, key, probe, CACHED_PROBES);
    return probe;
  }

  /** An upper bound on the weight from `find`, without reading text. It is 0 only if the text is certainly absent. */
  estimate(probe: Probe, { session, members }: Family): number {
    if (probe.unfilteredReads > 0 || (this.reach.title && probe.inTitle(session))) return TITLE_WEIGHT;
    const { candidates } = probe;
    let lanes = 0;
    for (const { row } of members) lanes |= candidates.lanesOf(row);
    return BEST_WEIGHTS[lanes & this.#laneBits] ?? 0;
  }

  /** The indexes of the trees that may contain the text, newest first. They are cached for the next keystroke. */
  listCandidates(probe: Probe, corpus: Corpus): Estimates {
    const known = this.#estimates.get(probe);
    if (known?.corpus === corpus) return known;
    const { candidates } = probe;
    const weights = new Float32Array(corpus.families.length);
    for (const row of candidates.sources) {
      const [place, weight = 0] = [corpus.findPlace(row), BEST_WEIGHTS[candidates.lanesOf(row) & this.#laneBits]];
      if (place >= 0 && weight > (weights[place] ?? 0)) weights[place] = weight;
    }
    const places: number[] = [];
    for (let place = 0; place < weights.length; place++) {
      const family = corpus.families[place];
      // A pattern is too slow to try on every title, and a derived title repeats the first prompt anyway.
      const isTried = family && this.reach.title && (probe.needle || family.session.named || this.#laneBits === 0);
      if (isTried && probe.inTitle(family.session)) weights[place] = TITLE_WEIGHT;
      if (weights[place]) places.push(place);
    }
    const estimates = { corpus, places, weights };
    this.#estimates.set(probe, estimates);
    return estimates;
  }

  *find(probe: Probe, family: Family): Steps<Finding | null> {
    if (this.reach.title && probe.inTitle(family.session)) return { weight: TITLE_WEIGHT, spot: null };
    return this.estimate(probe, family) > 0 ? yield* this.findInText(probe, family) : null;
  }

  /** As `find`, leaving out the title. */
  *findInText(probe: Probe, family: Family): Steps<Finding | null> {
    const findings = this.#findings.get(probe) ?? new WeakMap<Family, Finding | null>();
    this.#findings.set(probe, findings);
    if (!findings.has(family)) findings.set(family, yield* this.findInChunks(probe, this.listChunks(probe, family)));
    return findings.get(family) ?? null;
  }

  *findInChunks(probe: Probe, chunks: readonly ChunkSpot[]): Steps<Finding | null> {
    let inOwnCall: Finding | null = null;
    for (const spot of chunks) {
      const chunk = this.#history.texts.chunk(spot.ref);
      const range = chunk && probe.findIn(chunk);
      if (range === undefined) probe.unfilteredReads -= 1;
      if (chunk && range !== undefined) {
        const own = this.#listOwnEntries(spot);
        const elsewhere = own.size === 0 ? range : probe.findIn(chunk, (entry) => !own.has(entry));
        if (elsewhere !== undefined) return { weight: weighLane(spot.ref.lane), spot: { ...spot, range: elsewhere } };
        inOwnCall ??= { weight: 0, spot: { ...spot, range } };
      }
      yield;
    }
    return inOwnCall;
  }

  isInOwnCall(spot: ChunkSpot, chunk: Chunk, at: number): boolean {
    const own = this.#listOwnEntries(spot);
    return own.size > 0 && own.has(chunk.findEntryAt(at));
  }

  #listOwnEntries({ session, ref }: ChunkSpot): ReadonlySet<number> {
    return CONVERSATION_LANES.includes(ref.lane) ? new Set() : findOwnCalls(this.#history.index, session).entries;
  }

  /** The chunks that may contain the text, highest weight first. */
  listChunks(probe: Probe, { members }: Family): ChunkSpot[] {
    const spots: ChunkSpot[] = [];
    for (const session of members) {
      const refs =
        probe.unfilteredReads > 0 ? this.#history.texts.chunksOf(session.row) : probe.candidates.get(session.row);
      for (const ref of probe.unfilteredReads > 0 && refs.length > UNFILTERED_READS
        ? probe.candidates.get(session.row)
        : refs)
        if (this.#laneBits & (1 << ref.lane)) spots.push({ session, ref, range: null });
    }
    return spots.sort((a, b) => weighLane(b.ref.lane) - weighLane(a.ref.lane));
  }

  /** False only if the session tree changed no file of that name. */
  mayHaveEdited(probe: Probe, { members }: Family): boolean {
    return this.reach.lanes.includes(LANE.input) && members.some((member) => probe.mayBeEditedIn(member));
  }

  /** The first change of a file whose path ends in these whole parts. */
  findEdit({ needle }: Probe, { members }: Family): Call | null {
    for (const session of members) {
      for (const { path, entry, edited } of touchedFiles(this.#history.index, session)) {
        const name = edited && editedName(this.#history.maskName(path), session.cwd);
        if (!name || !needle) continue;
        const at = name.length - needle.length;
        if (at >= 0 && indexOfFolded(name, needle, at) === at && (name[at - 1] ?? SLASH) === SLASH)
          return { session, number: entry };
      }
    }
    return null;
  }
}
