import type { Event } from "../../model/event.ts";
import { asNumber, asRecord, asText, asTime, type Json } from "../../model/json.ts";
import type { Session, SessionFacts } from "../../model/session.ts";
import type { Bookmark, Recorder, Source } from "../agent.ts";
import { readRecords } from "../shared/lines.ts";
import { RepeatedRows } from "../shared/repeated-rows.ts";
import { splitSessionPath } from "../shared/source-paths.ts";
import { type ParsedEvent, RowParser } from "./conversation.ts";
import { InlineSubagents, readInlineRows } from "./inline-subagents.ts";
import { Lineage } from "./lineage.ts";
import { addRowLinks } from "./links.ts";
import { PairedNotices } from "./paired-notices.ts";
import { MessageQueue } from "./queue.ts";
import { SessionContext } from "./session-context.ts";
import { readPersistedOutput, readSideFacts } from "./side-files.ts";
import { SlashCommands } from "./slash-commands.ts";
import { parseTranscriptPath, type TranscriptLocation } from "./sources.ts";
import { TitleTracker } from "./titles.ts";

function startsTurn(row: Json, piece: ParsedEvent): boolean {
  if (row.type === "attachment") return false;
  if (piece.type === "notice") return piece.notice === "command" || piece.notice === "shell";
  return piece.type === "prompt" && piece.role !== "remark";
}

/** `/branch` marks every row that it copies, `--fork-session` only the responses. */
function findCopySource(row: Json): string | undefined {
  const requester = row.requestSessionId === row.sessionId ? undefined : asText(row.requestSessionId);
  return asText(asRecord(row.forkedFrom).sessionId) || requester || undefined;
}

/** Whether a row can only belong to the turn before it. */
function endsResponse(row: Json, piece: ParsedEvent): boolean {
  const isInterruption = piece.type === "notice" && piece.notice === "interrupted";
  return piece.type === "result" || isInterruption || row.type === "attachment";
}

/** One pass over a transcript, from its start or from a bookmark. */
class TranscriptReader {
  readonly #out: Recorder;
  readonly #location: TranscriptLocation;
  readonly #conversation: RowParser;
  readonly #pairedNotices: PairedNotices;
  readonly #lineage: Lineage;
  readonly #commands: SlashCommands;
  readonly #inline: InlineSubagents;
  readonly #queue: MessageQueue;
  readonly #repeats: RepeatedRows;
  readonly #context: SessionContext;
  readonly #titles: TitleTracker;
  /** The number of rows that produced events. */
  #spoken: number;
  /** Whether the latest such row was copied from the session that this one forked. */
  #isCopying: boolean;
  #hasPendingInherit = false;
  #sessionId: string | undefined;
  #forkedFrom: string | undefined;
  #model: string | undefined;

  constructor(location: TranscriptLocation, out: Recorder, saved: Json) {
    this.#out = out;
    this.#location = location;
    const readPersisted = (path: string) => readPersistedOutput(path, location.sideFolder, out);
    this.#conversation = new RowParser(asRecord(saved.conversation), location.kind !== "session", readPersisted);
    this.#pairedNotices = new PairedNotices(asRecord(saved.pairedNotices));
    this.#lineage = new Lineage(asRecord(saved.lineage));
    this.#commands = new SlashCommands(asRecord(saved.commands));
    this.#inline = new InlineSubagents(location.id, asRecord(saved.inline));
    this.#queue = new MessageQueue(asRecord(saved.queue));
    this.#repeats = new RepeatedRows(asRecord(saved.repeats));
    this.#context = new SessionContext(asRecord(saved.context));
    this.#titles = new TitleTracker(asRecord(saved.titles));
    this.#spoken = asNumber(saved.spoken) ?? 0;
    this.#isCopying = saved.isCopying === true;
  }

  add(row: Json): void {
    if (row.type !== "progress" && this.#repeats.isRepeat(row.uuid, asTime(row.timestamp))) {
      this.#lineage.addRepeatedRow(row);
      return;
    }
    if (row.isSidechain === true && this.#location.kind === "session") {
      this.#inline.add(row);
      return;
    }
    this.#titles.add(row, this.#lineage, this.#out);
    addRowLinks(row, this.#out);
    this.#context.add(row, this.#out);
    this.#sessionId = asText(row.sessionId) || this.#sessionId;
    if (this.#location.kind === "sibling") this.#out.facts({ parentId: this.#sessionId });

    for (const usage of this.#conversation.usages.observe(row)) this.#out.add(usage);
    const pieces = this.#conversation.parseRow(row, this.#context.folder).filter((piece) => this.#isShown(piece));
    const [first] = pieces;
    const isStart = pieces.some((piece) => startsTurn(row, piece)) && first?.type !== "result";
    this.#release(this.#commands.resolvePending(row, pieces), this.#queue.add(row, pieces, isStart));
    if (!first) {
      this.#lineage.addSilentRow(row);
      return;
    }
    this.#spoken += 1;
    this.#trackCopy(row, first);
    if (isStart) this.#startTurn(row, first);
    else this.#lineage.add(row);
    this.#titles.trackLastRow(row);
    const ready = this.#location.kind === "session" ? this.#commands.hold(row, pieces) : pieces;
    for (const piece of ready) this.#record(this.#pairedNotices.add(piece));
    if (pieces.some(movesTurn)) this.#out.facts({ midTurn: !endsTurn(row, pieces) });
  }

  /** A teammate's message is the task of a session that opens with it. Later ones are reports, as notifications are. */
  #isShown(piece: ParsedEvent): boolean {
    const isTask = piece.type === "notice" && piece.notice === "task";
    return !isTask || this.#location.kind !== "session" || this.#spoken === 0;
  }

  /** Records the buffered events. A command may be inherited from a fork's parent, but a queued message never is. */
  #release(commands: readonly ParsedEvent[], queued: readonly ParsedEvent[]): void {
    for (const piece of [...commands, ...queued]) {
      if (queued.includes(piece)) this.#flushInherit();
      this.#record(this.#pairedNotices.add(piece));
      if (piece.type === "prompt") this.#out.facts({ midTurn: true });
    }
  }

  /** Records the facts and returns the state for a bookmark. Returns undefined if a later row could change an entry. */
  finish(source: Source): Json | undefined {
    const [commands, queued] = [this.#commands.flush(), this.#queue.flush()];
    this.#release(commands, queued);
    this.#flushInherit();
    const side = readSideFacts(source);
    this.#out.facts({
      ...this.#getIdentity(),
      ...this.#context.getFacts(),
      projectRaw: this.#location.project,
      title: this.#titles.pickBest(side.title),
      leaf: this.#location.kind === "session" ? this.#titles.leaf : undefined,
      parts: this.#inline.ids,
      subagentType: side.subagentType,
      forkedFrom: this.#forkedFrom,
      model: this.#model,
    });
    if (commands.length + queued.length > 0) return undefined;
    return {
      commands: this.#commands.save(),
      inline: this.#inline.save(),
      queue: this.#queue.save(),
      repeats: this.#repeats.save(),
      conversation: this.#conversation.save(),
      pairedNotices: this.#pairedNotices.save(),
      lineage: this.#lineage.save(),
      context: this.#context.save(),
      titles: this.#titles.save(),
      spoken: this.#spoken,
      isCopying: this.#isCopying,
    };
  }

  #getIdentity(): SessionFacts {
    const { id, kind, parentId } = this.#location;
    if (kind === "session") return { id };
    // Each launch of version 2.0 starts two warm-up subagents that do no work. An id cannot be withdrawn, so it is set
    // only after real work.
    const hasWorked = this.#titles.task !== "Warmup" && this.#spoken > (kind === "sibling" ? 1 : 0);
    return { id: hasWorked ? id : undefined, subagent: true, parentId: parentId ?? this.#sessionId };
  }

  #trackCopy(row: Json, first: ParsedEvent): void {
    const parent = findCopySource(row);
    this.#forkedFrom = parent ?? this.#forkedFrom;
    this.#isCopying = parent !== undefined || (this.#isCopying && endsResponse(row, first));
    if (this.#isCopying) this.#hasPendingInherit = true;
    else this.#flushInherit();
  }

  /** Runs once per sequence of copied rows, because each `inherit` call visits all earlier entries. */
  #flushInherit(): void {
    if (this.#hasPendingInherit) this.#out.inherit();
    this.#hasPendingInherit = false;
  }

  #startTurn(row: Json, first: ParsedEvent): void {
    // The session may have been closed and summarized between two turns.
    const { leaf } = this.#titles;
    if (leaf) this.#out.link({ kind: "leaf", value: leaf });
    this.#record(this.#pairedNotices.flush());
    const abandoned = this.#lineage.addTurn(row, this.#out.next, first.type === "prompt");
    if (abandoned !== undefined) this.#out.rewind(abandoned);
  }

  #record(events: readonly Event[]): void {
    for (const event of events) {
      if (event.type === "usage" && !event.purpose) this.#model = event.model ?? this.#model;
      if (event.type === "notice" && event.notice === "task" && this.#spoken === 1)
        this.#titles.addTask(event.text ?? "");
      this.#out.add(this.#inline.link(event));
    }
  }
}

function movesTurn(piece: ParsedEvent): boolean {
  return piece.type === "prompt" ? piece.role !== "remark" : piece.type !== "notice" && piece.type !== "usage";
}

/** Each block of a response is a separate row, so its text can be written well before the tool call that follows it. */
function endsTurn(row: Json, pieces: readonly ParsedEvent[]): boolean {
  const last = pieces.findLast(({ type }) => type !== "usage");
  return last?.type === "reply" && asRecord(row.message).stop_reason !== "tool_use";
}

/** Returns the location and rows of a subagent whose path is `FILE/ID`. */
function findInline(path: string, fingerprint?: string) {
  if (!/\.jsonl[/\\][\da-f]{16}$/.test(path)) return undefined;
  const { file, id } = splitSessionPath(path);
  const parent = parseTranscriptPath(file);
  const location: TranscriptLocation = { ...parent, id, kind: "subagent", parentId: parent.id };
  return { location, rows: readInlineRows(file, parent.id, id, fingerprint) };
}

export const readRawRows = ({ path }: Session) => findInline(path)?.rows.map((row) => `${JSON.stringify(row)}\n`);

export function readClaudeTranscript(source: Source, out: Recorder, from?: Bookmark): Bookmark | undefined {
  const inline = findInline(source.path, source.fingerprint);
  const reader = new TranscriptReader(inline?.location ?? parseTranscriptPath(source.path), out, asRecord(from?.state));
  if (inline) {
    for (const row of inline.rows) reader.add(row);
    reader.finish(source);
    return undefined;
  }
  const offset = readRecords(source.path, out, (row) => reader.add(row), from?.offset);
  const state = reader.finish(source);
  return state && { offset, state };
}
