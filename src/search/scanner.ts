/** Looks for a query's words in one family of sessions. */
import { foldToBytes, indexOfFolded, type Range } from "../model/fold.ts";
import type { Steps } from "../model/pausing.ts";
import type { Session } from "../model/session.ts";
import { touchedFiles } from "../store/calls.ts";
import type { ChunkRef } from "../store/candidates.ts";
import { LANE } from "../store/chunk.ts";
import { editedName } from "../store/edited-names.ts";
import type { Family } from "./catalog.ts";
import { bestCluster, topGrade } from "./closeness.ts";
import type { Call } from "./filters.ts";
import type { History } from "./history.ts";
import type { Probe } from "./probe.ts";
import { type Reach, TIER, TIERS, tierOf } from "./tiers.ts";

/** A place in a chunk. `range` counts bytes of its folded text; null where a regular expression matched. */
export type ChunkSpot = Readonly<{ session: Session; ref: ChunkRef; range: Range | null }>;
export type Spot = ChunkSpot | Call;

type Edit = Call & Readonly<{ folded: Buffer }>;

const SLASH = 0x2f;
/** The best of this many chunks is good enough, however many more a session has. */
const GRADED_CHUNKS = 6;

export class Scanner {
  readonly #history: History;
  readonly #reach: Reach;
  readonly #reachesEdits: boolean;
  /** By tier, a bit for each lane in reach that is in it or in a better one: in a session, and in a subagent. */
  readonly #lanesUpTo: readonly Readonly<{ own: number; subagent: number }>[];

  constructor(history: History, reach: Reach) {
    this.#history = history;
    this.#reach = reach;
    this.#reachesEdits = reach.lanes.includes(LANE.input);
    const bits = (tier: number, inSubagent: boolean) =>
      reach.lanes.reduce((all, lane) => (tierOf(lane, inSubagent) <= tier ? all | (1 << lane) : all), 0);
    this.#lanesUpTo = TIERS.map((tier) => ({ own: bits(tier, false), subagent: bits(tier, true) }));
  }

  /** False only if it is certainly nowhere in the family, in the tiers up to `last`. Unpacks nothing. */
  mayHold(probe: Probe, { session, members }: Family, last: number = TIER.output): boolean {
    if (last >= TIER.title && this.#reach.title && probe.inTitle(session)) return true;
    const lanes = this.#lanesUpTo[last];
    // From the tier of calls on, a changed file's name is found in the call's input.
    const byName = this.#reachesEdits && last < TIER.talk && (last === TIER.prompts || probe.mayNameFile);
    for (const member of members) {
      const wanted = (member === session ? lanes?.own : lanes?.subagent) ?? 0;
      if (wanted !== 0 && (probe.candidates.lanesOf(member.row) & wanted) !== 0) return true;
      if (byName && this.#mayHaveEdited(probe, member)) return true;
    }
    return false;
  }

  /** Null if it is not in this tier; true if it is in the title. */
  *find(probe: Probe, family: Family, tier: number): Steps<Spot | true | null> {
    if (tier === TIER.title) return (this.#reach.title && probe.inTitle(family.session)) || null;
    for (const spot of tier === TIER.edited ? [] : this.chunks(probe, family, tier)) {
      const chunk = this.#history.texts.chunk(spot.ref);
      if (chunk && probe.inChunk(chunk)) return spot;
      yield;
    }
    return tier <= TIER.prompts ? this.#edit(probe, family, tier === TIER.edited) : null;
  }

  *holds(probe: Probe, family: Family): Steps<boolean> {
    for (const tier of TIERS) if (yield* this.find(probe, family, tier)) return true;
    return false;
  }

  /** The chunks that may hold it, of one tier or of all. */
  chunks(probe: Probe, family: Family, tier?: number): ChunkSpot[] {
    const spots: ChunkSpot[] = [];
    for (const session of family.members) {
      for (const ref of probe.candidates.get(session.row)) {
        const inTier = tier === undefined || tierOf(ref.lane, session !== family.session) === tier;
        if (inTier && this.#reach.lanes.includes(ref.lane)) spots.push({ session, ref, range: null });
      }
    }
    return spots;
  }

  /** How well the words stand in the title, or in the best of some chunks, of which `known` hold at least one. */
  grade(
    probes: readonly Probe[],
    family: Family,
    known: readonly ChunkSpot[],
  ): { grade: number; spot: ChunkSpot | null } {
    const needles = probes.flatMap((probe) => probe.needle ?? []);
    if (known.length === 0)
      return { grade: bestCluster(foldToBytes(family.session.title), needles)?.grade ?? 0, spot: null };
    let best = { grade: 0, spot: known[0] ?? null };
    for (const spot of this.#promising(probes, family, known)) {
      const chunk = this.#history.texts.chunk(spot.ref);
      const cluster = chunk && bestCluster(chunk.folded, needles);
      if (cluster && cluster.grade > best.grade)
        best = { grade: cluster.grade, spot: { ...spot, range: cluster.range } };
      if (best.grade === topGrade(needles.length)) break;
    }
    return best;
  }

  /** The known chunks, then others that may hold every word. */
  *#promising(probes: readonly Probe[], family: Family, known: readonly ChunkSpot[]): Generator<ChunkSpot> {
    const seen = new Set<number>();
    const isNew = ({ ref }: ChunkSpot) => !seen.has(ref.id) && seen.add(ref.id);
    for (const spot of known) if (isNew(spot)) yield spot;
    const [first, ...others] = probes.map((probe) => this.chunks(probe, family));
    const ids = others.map((spots) => new Set(spots.map((spot) => spot.ref.id)));
    const lanes = new Set(known.map((spot) => spot.ref.lane));
    const shared = (first ?? []).filter(({ ref }) =>
      ids.length > 0 ? ids.every((set) => set.has(ref.id)) : lanes.has(ref.lane),
    );
    for (const spot of shared.sort((a, b) => a.ref.lane - b.ref.lane)) {
      if (seen.size >= GRADED_CHUNKS) return;
      if (isNew(spot)) yield spot;
    }
  }

  /** A path is part of its call's input, so the signatures rule out most sessions before names are asked for. */
  #mayHaveEdited(probe: Probe, session: Session): boolean {
    return (probe.candidates.lanesOf(session.row) & (1 << LANE.input)) !== 0 && probe.mayBeEditedIn(session);
  }

  #edit(probe: Probe, family: Family, whole: boolean): Call | null {
    const { needle } = probe;
    if (!needle || (whole && !probe.mayNameFile) || !this.#reachesEdits) return null;
    if (!family.members.some((member) => this.#mayHaveEdited(probe, member))) return null;
    const endsInIt = ({ folded }: Edit) =>
      folded.subarray(-needle.length).equals(needle) && (folded.at(-needle.length - 1) ?? SLASH) === SLASH;
    return this.#editsOf(family).find(whole ? endsInIt : ({ folded }) => indexOfFolded(folded, needle) >= 0) ?? null;
  }

  #editsOf(family: Family): readonly Edit[] {
    return family.members.flatMap((session) =>
      touchedFiles(this.#history.index, session)
        .filter((file) => file.edited)
        .map(({ path, entry }) => ({
          session,
          number: entry,
          folded: editedName(this.#history.maskName(path), session.cwd),
        })),
    );
  }
}
