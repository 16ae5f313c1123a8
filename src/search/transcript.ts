/** Reads any range of a transcript as steps, without decompressing the rest. */

import type { ToolResult } from "../model/event.ts";
import { getOrCreate } from "../model/memoize.ts";
import type { Session } from "../model/session.ts";
import type { Step } from "../model/step.ts";
import { type CallResultRow, createRewoundTest, listAnsweredCalls } from "../store/calls.ts";
import type { StoredEntry } from "../store/chunk.ts";
import { findCopyEnd } from "../store/links.ts";
import { TEXT_KIND, TEXT_KINDS } from "../store/text-kinds.ts";
import type { History } from "./history.ts";

/** How many entries are unpacked at a time. */
const BATCH_SIZE = 200;

type StepRange = Readonly<{ start?: number; end?: number; textKinds?: readonly number[] }>;

/** Ordinary output is most of a session. With these kinds, a call's output is decompressed only if it is used. */
export const WITHOUT_OUTPUT = TEXT_KINDS.filter((textKind) => textKind !== TEXT_KIND.output);

const known = new WeakMap<Session, Transcript>();

export class Transcript {
  readonly session: Session;
  /** The prompt of the exchange that ends a copy. That exchange is one step, a notice, and starts no turn. */
  readonly copyMarker: number | undefined;
  readonly isRewound: (entry: number) => boolean;
  readonly #history: History;
  readonly #results = new Map<number, CallResultRow>();
  readonly #calls = new Map<number, number>();

  static get(history: History, session: Session): Transcript {
    return getOrCreate(known, session, () => new Transcript(history, session));
  }

  private constructor(history: History, session: Session) {
    this.session = session;
    this.#history = history;
    this.isRewound = createRewoundTest(history.index, session);
    for (const row of listAnsweredCalls(history.index, session)) {
      const [call, result, , interim] = row;
      this.#results.set(call, row);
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
    return [...this.#results.values()].find(([, , childId]) => childId === child.id)?.[0] ?? null;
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

  /** The entry becomes the step, since a copy would decode its text. */
  #toStep({ number, entry }: StoredEntry, loaded: ReadonlyMap<number, StoredEntry>): Step {
    const standing = { number, rewound: this.isRewound(number), inherited: number < this.session.ownFrom };
    if (number === this.copyMarker) return { type: "notice", notice: "copied", at: entry.at, ...standing };
    if (entry.type === "result") {
      // Its call is not in this transcript.
      const call = { type: "call", at: entry.at, id: entry.callId, name: "tool", action: "other", input: [] } as const;
      return { ...call, result: entry, ...standing };
    }
    if (entry.type !== "call") return Object.assign(entry, standing);
    const row = this.#results.get(number);
    return Object.assign(entry, standing, {
      result: row ? this.#findResult(entry.id, row, loaded) : null,
      child: this.#findChild(row?.[2] ?? null),
    });
  }

  #findResult(callId: string, row: CallResultRow, loaded: ReadonlyMap<number, StoredEntry>): ToolResult | null {
    const [, number, childId, , resultKind, at, running] = row;
    let stored = loaded.get(number);
    const read = () => {
      stored ??= this.#history.texts.readEntries(this.session.row, number, number + 1, [resultKind])[0];
      return stored?.entry.type === "result" ? stored.entry : null;
    };
    if (stored || resultKind !== TEXT_KIND.output) return read();
    return {
      type: "result",
      at,
      callId,
      failed: false,
      running: running === 1 || undefined,
      childId: childId ?? undefined,
      get text() {
        return read()?.text ?? "";
      },
      get exitCode() {
        return read()?.exitCode;
      },
      get durationMs() {
        return read()?.durationMs;
      },
    };
  }

  #findChild(id: string | null): { key: string; steps: number } | undefined {
    const child =
      id === null ? undefined : this.#history.catalog.getTree(this.session).members.find((member) => member.id === id);
    return child && { key: child.key, steps: Transcript.get(this.#history, child).count() };
  }
}
