import { type Bookmark, FullReadRequired, type Source } from "../agents/agent.ts";
import { readSource } from "../agents/read-source.ts";
import { getAgent, type Root } from "../agents/roots.ts";
import { describeUnknownRecords } from "../agents/shared/unknown-records.ts";
import type { ReadProblem } from "../model/session.ts";
import { describeError, getErrorCode } from "../model/user-error.ts";
import { ChunkBuilder } from "../store/chunk-builder.ts";
import type { Index } from "../store/database.ts";
import type { LoggedSession } from "../store/prompt-logs.ts";
import { readProgress, removeSource } from "../store/sources.ts";
import { TEXT_KINDS } from "../store/text-kinds.ts";
import { TextStore } from "../store/texts.ts";
import {
  addRows,
  beginSource,
  commitSource,
  type DeferredWrites,
  type SourceResult,
  writeDeferred,
} from "../store/writes.ts";
import { type AppendCheckpoint, createCheckpoint, extendCheckpoint, isOnlyAppended } from "./append-check.ts";
import { readLoggedSession } from "./prompt-log-rows.ts";
import { RowBuilder } from "./row-builder.ts";
import { buildSessionRow, createAccumulator, type SessionAccumulator } from "./session-accumulator.ts";
import { findBackedUpFolder, isVaultOnly, readFromVault } from "./vault-sources.ts";

/** `appendTo` is the source's row in the index, if that can be extended. `backedUp` means that it has a backup. */
export type IndexJob = Readonly<{
  root: Root;
  source: Source;
  appendTo: number | null;
  backedUp: boolean;
  /** Set for a session that only a prompt log has. */
  logged?: LoggedSession;
}>;

type ReadResult = Readonly<{
  source: Source;
  checkpoint: AppendCheckpoint | null;
  bookmark: Bookmark | undefined;
  firstNewUsage: number;
  kept: boolean;
}>;
type SavedProgress = Readonly<{ checkpoint: AppendCheckpoint; bookmark: Bookmark; accumulator: SessionAccumulator }>;

/** An append is written in one transaction, so a larger one is read as a whole source, which can be written in parts. */
const MAX_APPEND_BYTES = 128 * 1024 * 1024;

/** A small, old source rarely grows and is quick to read again, so no progress is saved for it. */
const isSettled = ({ size, modifiedAt }: Source) => size < 4 * 1024 * 1024 && modifiedAt < Date.now() - 86_400_000;

/** A failure of the index while a reader was running, which must not be blamed on the source. */
class StoreFailure extends Error {}

function withStoreFailure<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new StoreFailure("", { cause });
  }
}

/** The system or another program's database refused access for now. The next attempt may succeed. */
const isTransient = (error: unknown) => /^E[A-Z]+$/.test(getErrorCode(error) ?? "");

function readJob({ root, source, logged }: IndexJob, recorder: RowBuilder): Bookmark | undefined {
  const agent = getAgent(root);
  return logged && agent.promptLog
    ? readLoggedSession(agent.promptLog, logged, recorder)
    : readSource(agent, source, recorder);
}

function describeReadProblem(recorder: RowBuilder): string | null {
  const { skipped, records, used } = recorder.accumulator;
  const unknown = describeUnknownRecords(records, !used);
  if (unknown) return unknown;
  if (skipped > 0) return skipped === 1 ? "1 line could not be read" : `${skipped} lines could not be read`;
  return recorder.endsUnfinished ? "ends in the middle of a line" : null;
}

/** Reads sources and writes them to the index, several in each transaction. Each thread has its own. */
export class SourceIndexer {
  /** Sources that could not be read this time. Their rows stay in the index, and they are tried again. */
  readonly failures: ReadProblem[] = [];
  readonly #index: Index;
  readonly #builders = TEXT_KINDS.map((textKind) => new ChunkBuilder(textKind));
  #writes: ((deferred: DeferredWrites) => void)[] = [];

  constructor(index: Index) {
    this.#index = index;
  }

  read(job: IndexJob): void {
    const { source, backedUp } = job;
    // A file that was emptied or overwritten has lost its session as surely as one that was deleted.
    const readLive = () => this.#append(job) || this.#readWhole(job, false);
    const problem = isVaultOnly(source) ? "" : this.#attempt(job, readLive);
    const lasting = problem !== null && backedUp ? this.#attempt(job, () => this.#readWhole(job, true)) : problem;
    if (lasting !== null) this.#recordUnreadable(job, problem || lasting);
  }

  /** Returns the reason if the source cannot be read, or an empty string if it only holds no session. */
  #attempt({ root, source }: IndexJob, read: () => boolean): string | null {
    try {
      return read() ? null : "";
    } catch (error) {
      if (error instanceof StoreFailure) throw error.cause;
      if (getErrorCode(error) === "ENOENT" && !isVaultOnly(source)) return null;
      if (!isTransient(error)) return describeError(error);
      this.failures.push({ agent: root.agent, path: source.path, reason: describeError(error) });
      return null;
    }
  }

  commit(): void {
    const writes = this.#writes;
    this.#writes = [];
    if (writes.length === 0) return;
    this.#index.write(() => {
      const deferred: DeferredWrites = { filters: [], documents: [] };
      for (const write of writes) write(deferred);
      writeDeferred(this.#index, deferred);
    });
  }

  #append({ root, source, appendTo: row }: IndexJob): boolean {
    const saved = row === null ? undefined : withStoreFailure(() => readProgress(this.#index, row));
    if (row === null || saved === undefined) return false;
    const before: SavedProgress = JSON.parse(saved);
    if (source.size - before.checkpoint.size > MAX_APPEND_BYTES) return false;
    const checkpoint = createCheckpoint(source, before.checkpoint);
    if (!isOnlyAppended(source, before.checkpoint)) return false;

    const texts = new TextStore(this.#index);
    const reopen = (textKind: number, builder: ChunkBuilder) =>
      withStoreFailure(() => {
        const ref = texts.findOpenChunk(row, textKind);
        const chunk = ref && texts.readChunk(ref);
        if (chunk) builder.reopen(chunk);
        return ref?.id;
      });
    const { accumulator } = before;
    const firstNewUsage = accumulator.usages;
    const knownRecords = getAgent(root).known?.records;
    const recorder = new RowBuilder({ accumulator, knownRecords, builders: this.#builders, reopen });
    try {
      const bookmark = readSource(getAgent(root), source, recorder, before.bookmark);
      this.#queue(recorder, () => row, { source, checkpoint, bookmark, firstNewUsage, kept: false });
      return true;
    } catch (error) {
      if (error instanceof FullReadRequired) return false;
      throw error;
    }
  }

  /** Returns false and writes nothing if it finds no session although the vault has one. */
  #readWhole(job: IndexJob, kept: boolean): boolean {
    const { root, source, backedUp } = job;
    const index = this.#index;
    let begun: number | undefined;
    const row = () => {
      begun ??= beginSource(index, root, source.key);
      return begun;
    };
    const checkpoint = kept || isSettled(source) ? null : createCheckpoint(source);
    const recorder = new RowBuilder({
      accumulator: createAccumulator(),
      // A copy in the vault may be an export, whose lines are our own.
      knownRecords: kept ? undefined : getAgent(root).known?.records,
      builders: this.#builders,
      spill: (rows) =>
        withStoreFailure(() => {
          this.#writes.push((deferred) => addRows(index, row(), rows, deferred));
          this.commit();
        }),
    });
    try {
      const { key, path, fingerprint } = source;
      const read = kept ? { ...readFromVault(root, key, recorder, index.path), fingerprint, path } : source;
      const bookmark = kept ? undefined : readJob(job, recorder);
      if (backedUp && !recorder.accumulator.facts.cwd && !source.facts?.cwd)
        recorder.facts({ cwd: findBackedUpFolder(root, source.key) });
      if (!kept && backedUp && !buildSessionRow(recorder.accumulator, source, false)) return false;
      this.#queue(recorder, row, { source: read, checkpoint, bookmark, firstNewUsage: 0, kept });
      return true;
    } catch (error) {
      if (begun !== undefined) this.#writes.push(() => removeSource(index, row()));
      throw error;
    }
  }

  #queue(recorder: RowBuilder, row: () => number, reading: ReadResult): void {
    const { source, bookmark, firstNewUsage, kept } = reading;
    const checkpoint = bookmark && reading.checkpoint && extendCheckpoint(source, reading.checkpoint);
    const rows = recorder.finish();
    const { accumulator } = recorder;
    const progress: SavedProgress | undefined =
      checkpoint && bookmark ? { checkpoint, bookmark, accumulator } : undefined;
    const result: SourceResult = {
      path: source.path,
      fingerprint: source.fingerprint,
      writtenAt: source.modifiedAt,
      needs: kept ? {} : accumulator.needs,
      parts: kept ? undefined : accumulator.facts.parts,
      problem: describeReadProblem(recorder),
      progress: progress ? JSON.stringify(progress) : null,
      unverified: progress?.checkpoint.verified === false,
      session: buildSessionRow(accumulator, source, kept),
      parentId: accumulator.facts.parentId,
      firstNewUsage,
    };
    this.#writes.push((deferred) => {
      addRows(this.#index, row(), rows, deferred);
      commitSource(this.#index, row(), result, deferred);
    });
  }

  /** Records a source that its reader cannot parse, so that it is not tried again until it changes. */
  #recordUnreadable({ root, source }: IndexJob, problem: string): void {
    const { key, path, fingerprint, modifiedAt } = source;
    const empty = { needs: {}, progress: null, session: null, firstNewUsage: 0 };
    const result = { ...empty, path, fingerprint, writtenAt: modifiedAt, problem: problem || null };
    this.#writes.push((deferred) => commitSource(this.#index, beginSource(this.#index, root, key), result, deferred));
  }
}
