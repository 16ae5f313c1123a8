import type { KnownFormat, Recorder } from "../agents/agent.ts";
import { isReadable } from "../agents/shared/tracked-fs.ts";
import { countRecord } from "../agents/shared/unknown-records.ts";
import { detectPublishing, findLinks, findPublished } from "../insights/links.ts";
import { classifyResult, detectProbe } from "../insights/outcome.ts";
import { parseQuotaMessage } from "../insights/quota-message.ts";
import { type Entry, type Event, isTurnPrompt, type Notice, type Usage } from "../model/event.ts";
import type { Json } from "../model/json.ts";
import { type LimitReading, RESET_JITTER_MS } from "../model/limits.ts";
import type { Link } from "../model/link.ts";
import type { SessionFacts } from "../model/session.ts";
import type { ChunkBuilder } from "../store/chunk-builder.ts";
import { getTextKind } from "../store/text-kinds.ts";
import { SourceRows } from "../store/writes.ts";
import { rewindTo } from "./pending-state.ts";
import { countEntry, mergeFacts, type OpenCall, type SessionAccumulator } from "./session-accumulator.ts";

const MAX_FOLDERS = 100;
/** Rows of a large source are written in parts of this size, so that memory does not grow with the file. */
const SPILL_BYTES = 4 * 1024 * 1024;

export type RowBuilderOptions = Readonly<{
  accumulator: SessionAccumulator;
  knownRecords?: KnownFormat["records"];
  /** One empty builder for each text kind. */
  builders: readonly ChunkBuilder[];
  /** Called before a text kind's first new entry. It may load the last chunk into the builder and return its id. */
  reopen?(textKind: number, builder: ChunkBuilder): number | undefined;
  spill?(rows: SourceRows): void;
}>;

/** Turns what a reader finds into rows for the index. */
export class RowBuilder implements Recorder {
  readonly accumulator: SessionAccumulator;
  endsUnfinished = false;
  readonly #options: RowBuilderOptions;
  readonly #open: Map<string, OpenCall>;
  readonly #touchedKinds = new Set<number>();
  #rows = new SourceRows();

  constructor(options: RowBuilderOptions) {
    this.#options = options;
    this.accumulator = options.accumulator;
    this.#open = new Map(options.accumulator.open);
    for (const builder of options.builders) builder.clear();
  }

  get next(): number {
    return this.accumulator.entries;
  }

  add(event: Event): void {
    if (event.type === "usage") {
      this.#addUsage(event.responseId ? event : { ...event, responseId: this.#identifyResponse(event) });
      return;
    }
    const answered = event.type === "result" ? this.#open.get(event.callId) : undefined;
    const entry = event.type === "result" ? classifyResult(event, answered?.probe) : event;
    this.#addRow(entry, answered);
    const publishes = answered?.publishes;
    const links = entry.type === "result" && publishes ? findPublished(entry.text, publishes) : findLinks(entry);
    for (const link of links) this.link(link);
    this.#addText(entry, getTextKind(entry, answered !== undefined));
    if (entry.type === "notice" && entry.notice === "error") this.#readQuota(entry);
    // A background command ends at any time, which says nothing about the turn.
    if (answered?.interim === undefined) countEntry(this.accumulator, entry);
    else this.accumulator.entries += 1;
    if (this.#rows.bytes > SPILL_BYTES && this.#options.spill) {
      this.#options.spill(this.#rows);
      this.#rows = new SourceRows();
    }
  }

  /** Without an id, a copied response is identified by its time in milliseconds and by all the text before it. */
  #identifyResponse({ at }: Usage): string | undefined {
    return at !== null && at % 1000 !== 0 ? `${at} ${this.accumulator.digest} ${this.accumulator.usages}` : undefined;
  }

  #addUsage(usage: Usage): void {
    if (usage.run !== undefined) {
      this.#rows.runningTotals.push(usage);
      return;
    }
    const last = this.#rows.usage.at(-1);
    // The index would replace the earlier row too; this only spares it the work.
    if (last && usage.responseId && last[2].responseId === usage.responseId) last.splice(1, 2, this.next, usage);
    else this.#rows.usage.push([this.accumulator.usages++, this.next, usage]);
  }

  limit(reading: LimitReading): void {
    const { minutes, usedPercent, resetsAt } = reading;
    this.accumulator.fullUntil[minutes] = usedPercent >= 100 ? resetsAt : 0;
    const { limits } = this.#rows;
    // The index would replace the earlier reading too; this only spares it the work.
    const last = limits.findLast((each) => each.minutes === minutes);
    if (last && Math.abs(last.resetsAt - resetsAt) < RESET_JITTER_MS) limits[limits.lastIndexOf(last)] = reading;
    else limits.push(reading);
  }

  /** A full window's recorded end is preferred to the message's, which may lack a time zone. */
  #readQuota({ text = "", at }: Notice): void {
    const { accumulator } = this;
    const time = at ?? accumulator.lastAt;
    const message = parseQuotaMessage(text, time);
    const { minutes, resetsAt = null } = message ?? {};
    if (minutes && resetsAt && time) this.limit({ minutes, usedPercent: 100, resetsAt, at: time });
    const recorded = Math.max(...Object.values(accumulator.fullUntil));
    accumulator.quota = message && { resetsAt: recorded > (time ?? 0) ? recorded : resetsAt };
  }

  link(link: Link): void {
    this.#rows.links.push([this.next, link]);
  }

  #addRow(entry: Entry, answered: OpenCall | undefined): void {
    const rows = this.#rows;
    if (isTurnPrompt(entry)) rows.prompts.set(this.next, entry.at);
    if (entry.type !== "call" && entry.type !== "result") return;
    const call = entry.type === "call" ? this.next : answered?.entry;
    if (call === undefined) return;
    if (entry.type === "call") {
      this.#open.set(entry.id, { entry: call, probe: detectProbe(entry.command), publishes: detectPublishing(entry) });
      const { at, name, action, command = null, folder = null } = entry;
      rows.calls.set(call, [at, name, action, command, folder]);
      rows.bytes += 200 + (entry.command?.length ?? 0);
      for (const path of entry.files ?? []) rows.files.push([call, path]);
    } else {
      const { callId, failed, cause = null, exitCode = null, childId = null } = entry;
      const interim = answered?.interim ?? null;
      if (entry.running && interim === null) this.#open.set(callId, { ...answered, entry: call, interim: this.next });
      else this.#open.delete(callId);
      const [textKind, running] = [getTextKind(entry), entry.running ? 1 : 0];
      rows.outcomes.set(call, [this.next, interim, +failed, cause, exitCode, childId, textKind, entry.at, running]);
    }
    for (const change of entry.changes ?? []) {
      rows.files.push([call, change.path]);
      if (change.movedTo) rows.files.push([call, change.movedTo]);
    }
  }

  #addText(entry: Entry, textKind: number): void {
    const { accumulator } = this;
    const builder = this.#options.builders[textKind];
    if (!builder) return;
    if (!this.#touchedKinds.has(textKind)) {
      this.#touchedKinds.add(textKind);
      const replaced = this.#options.reopen?.(textKind, builder);
      if (replaced !== undefined) this.#rows.replacedChunks.push(replaced);
    }
    const [digest, fragments] = builder.add(entry, this.next, accumulator.fragments, accumulator.digest);
    if (entry.type !== "thinking") {
      accumulator.digest = digest;
      accumulator.fragments += fragments;
    }
    if (builder.full) this.#compress(builder);
  }

  #compress(builder: ChunkBuilder): void {
    const chunk = builder.pack();
    this.#rows.chunks.push(chunk);
    this.#rows.bytes += chunk.body.length;
  }

  facts(facts: SessionFacts): void {
    this.accumulator.facts = mergeFacts(this.accumulator.facts, facts);
  }

  folder(path: string): void {
    const { folders } = this.accumulator;
    if (folders.length < MAX_FOLDERS && !folders.includes(path)) folders.push(path);
  }

  /** A fork's activity starts with its own first entry. */
  inherit(): void {
    const { accumulator } = this;
    accumulator.markedEntries = accumulator.entries;
    accumulator.markedUsage = accumulator.usages;
    accumulator.firstAt = null;
    accumulator.activity = [];
  }

  /** The way an abandoned turn ended says nothing about the session. */
  rewind(from: number): void {
    if (from >= this.next) return;
    const { accumulator } = this;
    accumulator.rewound.push([from, accumulator.entries]);
    accumulator.ending = "finished";
    accumulator.facts = { ...accumulator.facts, midTurn: undefined };
    rewindTo(accumulator.pending, from);
  }

  needs(path: string): void {
    this.accumulator.needs[path] = isReadable(path);
  }

  count(record: Json): void {
    const { knownRecords } = this.#options;
    if (knownRecords) countRecord(this.accumulator.records, record, knownRecords);
  }

  skip(): void {
    this.accumulator.skipped += 1;
  }

  unfinished(): void {
    this.endsUnfinished = true;
  }

  /** Returns the rows that have not been written yet. The accumulator is complete after this. */
  finish(): SourceRows {
    for (const builder of this.#options.builders) if (!builder.empty) this.#compress(builder);
    this.accumulator.open = [...this.#open];
    if (this.accumulator.facts.leaf) this.link({ kind: "leaf", value: this.accumulator.facts.leaf });
    return this.#rows;
  }
}
