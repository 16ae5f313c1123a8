import { type Bookmark, ReadAgain, type Source } from "../agents/agent.ts";
import { readSource } from "../agents/read-source.ts";
import { agentOf, type Root } from "../agents/roots.ts";
import { describeUnknownRecords } from "../agents/shared/unknown-records.ts";
import type { Problem } from "../model/session.ts";
import { errorCode, reasonOf } from "../model/user-error.ts";
import { ChunkBuilder, LANES } from "../store/chunk.ts";
import type { Index } from "../store/database.ts";
import type { LoggedSession } from "../store/prompt-logs.ts";
import { removeSource, savedProgress } from "../store/sources.ts";
import { Texts } from "../store/texts.ts";
import {
  addRows,
  beginSource,
  type Conclusion,
  concludeSource,
  type Deferred,
  writeDeferred,
} from "../store/writes.ts";
import { onlyAppended, type Witness, witnessAfter, witnessOf } from "./append-check.ts";
import { isKept, keptFolder, readKept } from "./kept-sources.ts";
import { readLoggedSession } from "./prompt-log-rows.ts";
import { Draft } from "./row-builder.ts";
import { emptyTally, sessionOf, type Tally } from "./session-accumulator.ts";

/** `appendTo` is the source's row in the index, if that can be extended. `shelved` means that it has a backup. */
export type Job = Readonly<{
  root: Root;
  source: Source;
  appendTo: number | null;
  shelved: boolean;
  /** Set for a session that only a prompt log has. */
  logged?: LoggedSession;
}>;

type Reading = Readonly<{
  source: Source;
  witness: Witness | null;
  bookmark: Bookmark | undefined;
  firstNewUsage: number;
  kept: boolean;
}>;
type Progress = Readonly<{ witness: Witness; bookmark: Bookmark; tally: Tally }>;

/** An append is written in one transaction, so a larger one is read as a whole source, which can be written in parts. */
const MAX_APPEND_BYTES = 128 * 1024 * 1024;

/** A small, old source rarely grows and is quick to read again, so no progress is saved for it. */
const isSettled = ({ size, modifiedAt }: Source) => size < 4 * 1024 * 1024 && modifiedAt < Date.now() - 86_400_000;

/** A failure of the index while a reader was running, which must not be blamed on the source. */
class StoreFailure extends Error {}

function ours<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new StoreFailure("", { cause });
  }
}

/** The system or another program's database refused access for now. The next attempt may succeed. */
function mayPass(error: unknown): boolean {
  return /^E[A-Z]+$/.test(errorCode(error) ?? "");
}

function readJob({ root, source, logged }: Job, draft: Draft): Bookmark | undefined {
  const agent = agentOf(root);
  return logged && agent.promptLog
    ? readLoggedSession(agent.promptLog, logged, draft)
    : readSource(agent, source, draft);
}

function problemOf(draft: Draft): string | null {
  const { skipped, records, used } = draft.tally;
  const unknown = describeUnknownRecords(records, !used);
  if (unknown) return unknown;
  if (skipped > 0) return skipped === 1 ? "1 line could not be read" : `${skipped} lines could not be read`;
  return draft.endsUnfinished ? "ends in the middle of a line" : null;
}

/** Reads sources and writes them to the index, several in each transaction. Each thread has its own. */
export class Indexer {
  /** Sources that could not be read this time. Their rows stay in the index, and they are tried again. */
  readonly failures: Problem[] = [];
  readonly #index: Index;
  readonly #builders = LANES.map((lane) => new ChunkBuilder(lane));
  #writes: ((deferred: Deferred) => void)[] = [];

  constructor(index: Index) {
    this.#index = index;
  }

  read(job: Job): void {
    const { source, shelved } = job;
    // A file that was emptied or overwritten has lost its session as surely as one that was deleted.
    const problem = isKept(source) ? "" : this.#attempt(job, () => this.#append(job) || this.#readWhole(job, false));
    const lasting = problem !== null && shelved ? this.#attempt(job, () => this.#readWhole(job, true)) : problem;
    if (lasting !== null) this.#giveUp(job, problem || lasting);
  }

  /** Returns the reason if the source cannot be read, or an empty string if it only holds no session. */
  #attempt({ root, source }: Job, read: () => boolean): string | null {
    try {
      return read() ? null : "";
    } catch (error) {
      if (error instanceof StoreFailure) throw error.cause;
      if (errorCode(error) === "ENOENT" && !isKept(source)) return null;
      if (!mayPass(error)) return reasonOf(error);
      this.failures.push({ agent: root.agent, path: source.path, reason: reasonOf(error) });
      return null;
    }
  }

  commit(): void {
    const writes = this.#writes;
    this.#writes = [];
    if (writes.length === 0) return;
    this.#index.write(() => {
      const deferred: Deferred = { signed: [], documents: [] };
      for (const write of writes) write(deferred);
      writeDeferred(this.#index, deferred);
    });
  }

  #append({ root, source, appendTo: row }: Job): boolean {
    const saved = row === null ? undefined : ours(() => savedProgress(this.#index, row));
    if (row === null || saved === undefined) return false;
    const before: Progress = JSON.parse(saved);
    if (source.size - before.witness.size > MAX_APPEND_BYTES) return false;
    const witness = witnessOf(source, before.witness);
    if (!onlyAppended(source, before.witness)) return false;

    const texts = new Texts(this.#index);
    const reopen = (lane: number, builder: ChunkBuilder) =>
      ours(() => {
        const ref = texts.openChunk(row, lane);
        const chunk = ref && texts.chunk(ref);
        if (chunk) builder.reopen(chunk);
        return ref?.id;
      });
    const firstNewUsage = before.tally.usages;
    const draft = new Draft({
      tally: before.tally,
      knownRecords: agentOf(root).known?.records,
      builders: this.#builders,
      reopen,
    });
    try {
      const bookmark = readSource(agentOf(root), source, draft, before.bookmark);
      this.#queue(draft, () => row, { source, witness, bookmark, firstNewUsage, kept: false });
      return true;
    } catch (error) {
      if (error instanceof ReadAgain) return false;
      throw error;
    }
  }

  /** Returns false and writes nothing if it finds no session although the vault has one. */
  #readWhole(job: Job, kept: boolean): boolean {
    const { root, source, shelved } = job;
    const index = this.#index;
    let begun: number | undefined;
    const row = () => {
      begun ??= beginSource(index, root, source.key);
      return begun;
    };
    const witness = kept || isSettled(source) ? null : witnessOf(source);
    const draft = new Draft({
      tally: emptyTally(),
      // A copy in the vault may be an export, whose lines are our own.
      knownRecords: kept ? undefined : agentOf(root).known?.records,
      builders: this.#builders,
      spill: (rows) =>
        ours(() => {
          this.#writes.push((deferred) => addRows(index, row(), rows, deferred));
          this.commit();
        }),
    });
    try {
      const then = kept && {
        ...readKept(root, source.key, draft, index.path),
        fingerprint: source.fingerprint,
        path: source.path,
      };
      const bookmark = kept ? undefined : readJob(job, draft);
      if (shelved && !draft.tally.facts.cwd && !source.facts?.cwd) draft.facts({ cwd: keptFolder(root, source.key) });
      if (!kept && shelved && !sessionOf(draft.tally, source, false)) return false;
      this.#queue(draft, row, { source: then || source, witness, bookmark, firstNewUsage: 0, kept });
      return true;
    } catch (error) {
      if (begun !== undefined) this.#writes.push(() => removeSource(index, row()));
      throw error;
    }
  }

  #queue(draft: Draft, row: () => number, reading: Reading): void {
    const { source, bookmark, firstNewUsage, kept } = reading;
    const witness = bookmark && reading.witness && witnessAfter(source, reading.witness);
    const rows = draft.finish();
    const { tally } = draft;
    const progress: Progress | undefined = witness && bookmark ? { witness, bookmark, tally } : undefined;
    const conclusion: Conclusion = {
      path: source.path,
      fingerprint: source.fingerprint,
      writtenAt: source.modifiedAt,
      needs: kept ? {} : tally.needs,
      parts: kept ? undefined : tally.facts.parts,
      problem: problemOf(draft),
      progress: progress ? JSON.stringify(progress) : null,
      unverified: progress?.witness.verified === false,
      session: sessionOf(tally, source, kept),
      parentId: tally.facts.parentId,
      firstNewUsage,
    };
    this.#writes.push((deferred) => {
      addRows(this.#index, row(), rows, deferred);
      concludeSource(this.#index, row(), conclusion, deferred);
    });
  }

  /** Records a source that its reader cannot parse, so that it is not tried again until it changes. */
  #giveUp({ root, source }: Job, problem: string): void {
    const { key, path, fingerprint } = source;
    const conclusion = {
      path,
      fingerprint,
      writtenAt: source.modifiedAt,
      problem: problem || null,
      needs: {},
      progress: null,
      session: null,
      firstNewUsage: 0,
    };
    this.#writes.push((deferred) =>
      concludeSource(this.#index, beginSource(this.#index, root, key), conclusion, deferred),
    );
  }
}
