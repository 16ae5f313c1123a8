/** Reads any range of a transcript as steps, without decompressing the rest. */

import { getOrCreate } from "../model/memoize.ts";
import type { Range } from "../model/normalize.ts";
import type { Session } from "../model/session.ts";
import type { Step } from "../model/step.ts";
import { listAnsweredCalls, readRewoundRanges } from "../store/calls.ts";
import type { StoredEntry } from "../store/chunk.ts";
import { findCopyEnd } from "../store/links.ts";
import type { History } from "./history.ts";

/** How many entries are unpacked at a time. */
const BATCH_SIZE = 200;

type StepRange = Readonly<{ start?: number; end?: number; textKinds?: readonly number[] }>;

const known = new WeakMap<Session, Transcript>();

export class Transcript {
  readonly session: Session;
  /** The prompt of the exchange that ends a copy. That exchange is one step, a notice, and starts no turn. */
  readonly copyMarker: number | undefined;
  readonly #history: History;
  readonly #results = new Map<number, readonly [result: number, childId: string | null]>();
  readonly #calls = new Map<number, number>();
  readonly #rewound: readonly Range[];

  static get(history: History, session: Session): Transcript {
    return getOrCreate(known, session, () => new Transcript(history, session));
  }

  private constructor(history: History, session: Session) {
    this.session = session;
    this.#history = history;
    this.#rewound = readRewoundRanges(history.index, session);
    for (const [call, result, childId, interim] of listAnsweredCalls(history.index, session)) {
      this.#results.set(call, [result, childId]);
      this.#calls.set(result, call);
      if (interim !== null) this.#calls.set(interim, call);
    }
    const copyEnd = findCopyEnd(history.index, session.row);
    if (copyEnd === undefined) return;
    this.copyMarker = copyEnd - 2;
    this.#calls.set(copyEnd - 1, this.copyMarker);
  }

  /** The step that an entry is part of. */
  getStepNumber(entry: number): number {
    return this.#calls.get(entry) ?? entry;
  }

  /** How many steps start among the entries from `from` up to `to`. */
  count(from = 0, to = this.session.entryCount): number {
    let results = 0;
    for (const result of this.#calls.keys()) if (result >= from && result < to) results += 1;
    return Math.max(0, to - from - results);
  }

  /** The call that started a subagent. */
  findSpawningCall(child: Session): number | null {
    return [...this.#results].find(([, [, childId]]) => childId === child.id)?.[0] ?? null;
  }

  /** The steps that start among the entries from `from` up to `to`. */
  readSteps(from: number, to: number, textKinds?: readonly number[]): Step[] {
    const entries = this.#history.texts.readEntries(this.session.row, from, to, textKinds);
    const byNumber = new Map(entries.map((stored) => [stored.number, stored]));
    return entries.filter(({ number }) => !this.#calls.has(number)).map((stored) => this.#toStep(stored, byNumber));
  }

  *streamNewestFirst(end = this.session.entryCount): Generator<Step> {
    for (let to = end; to > 0; to -= BATCH_SIZE) yield* this.readSteps(Math.max(0, to - BATCH_SIZE), to).reverse();
  }

  *streamSteps({ start = 0, end = this.session.entryCount, textKinds }: StepRange = {}): Generator<Step> {
    for (let from = start; from < end; from += BATCH_SIZE)
      yield* this.readSteps(from, Math.min(end, from + BATCH_SIZE), textKinds);
  }

  #toStep({ number, entry }: StoredEntry, loaded: ReadonlyMap<number, StoredEntry>): Step {
    const rewound = this.#rewound.some(([from, to]) => number >= from && number < to);
    const standing = { number, rewound, inherited: number < this.session.ownFrom };
    if (number === this.copyMarker) return { type: "notice", notice: "copied", at: entry.at, ...standing };
    if (entry.type === "result") {
      // Its call is not in this transcript.
      const call = { type: "call", at: entry.at, id: entry.callId, name: "tool", action: "other", input: [] } as const;
      return { ...call, result: entry, ...standing };
    }
    if (entry.type !== "call") return Object.assign({}, entry, standing);
    const [at, childId = null] = this.#results.get(number) ?? [];
    const answer =
      at === undefined ? undefined : (loaded.get(at) ?? this.#history.texts.readEntry(this.session.row, at))?.entry;
    // A spread of objects of so many shapes takes several times as long.
    return Object.assign({}, entry, standing, {
      result: answer?.type === "result" ? answer : null,
      child: this.#findChild(childId),
    });
  }

  #findChild(id: string | null): { key: string; steps: number } | undefined {
    const child =
      id === null ? undefined : this.#history.catalog.getTree(this.session).members.find((member) => member.id === id);
    return child && { key: child.key, steps: Transcript.get(this.#history, child).count() };
  }
}
