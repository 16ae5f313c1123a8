/** Computes the vectors that search by meaning needs, newest session first. */
import { dirname } from "node:path";
import { setImmediate as pause, setTimeout as sleep } from "node:timers/promises";
import type { Root } from "../agents/roots.ts";
import type { SemanticSettings } from "../config/settings.ts";
import { VectorCache, vectorsPath } from "../embedding/cache.ts";
import { piecesOf } from "../embedding/pieces.ts";
import { BadAnswer, embed } from "../embedding/server.ts";
import { maskSecrets } from "../insights/secrets.ts";
import { fragmentsOf } from "../model/event.ts";
import type { Session } from "../model/session.ts";
import { reasonOf } from "../model/user-error.ts";
import { takeLock, tryLock } from "../runtime/lock.ts";
import { LANE, laneOf } from "../store/chunk.ts";
import { Index } from "../store/database.ts";
import { newestFirst, readSessions } from "../store/sessions.ts";
import { Texts } from "../store/texts.ts";

const BATCH = 16;
/** A model may have to be loaded first, and may run without a graphics card. */
const BATCH_SECONDS = 120;
/** A session is skipped if the server rejects its text. This many rejections in a row mean that the server is at fault. */
const REFUSALS_IN_A_ROW = 5;
const REST_MS = { least: 1000, afterTrouble: 15_000 };

export type EmbedTask = Readonly<{ indexPath: string; roots: readonly Root[]; semantic: SemanticSettings }>;
/** `done` sessions were finished and `left` were not. `busy` means that another process holds the lock. */
export type Embedded = { done: number; left: number; fault: string | null; busy: boolean };
type Options = Readonly<{ full?: boolean; signal?: AbortSignal; onSession?(done: number, total: number): void }>;

async function embedSession(session: Session, texts: Texts, cache: VectorCache, task: EmbedTask, signal?: AbortSignal) {
  const { index } = texts;
  // Forgetting replaces the index before it removes vectors, so this check keeps a forgotten session's vectors out.
  const write = (work: () => void) =>
    cache.write(() => {
      if (index.replaced) throw new Error("the index was replaced meanwhile");
      work();
    });
  const pieces = index.snapshot(() =>
    Array.from(texts.all(session.row, [LANE.user, LANE.assistant]), ({ number, entry }) =>
      piecesOf(fragmentsOf(entry)[0] ?? "").map((piece) => ({ ...piece, lane: laneOf(entry), entry: number })),
    ).flat(),
  );
  write(() => cache.place(session.key, pieces));
  const lacking = cache.lacking(pieces);
  for (let from = 0; from < lacking.length; from += BATCH) {
    const batch = lacking.slice(from, from + BATCH);
    const [input, digests] = [batch.map(({ text }) => text), batch.map(({ digest }) => digest)];
    const vectors = await embed(task.semantic, input, { role: "document", seconds: BATCH_SECONDS, signal });
    write(() => cache.add(digests, vectors));
  }
  write(() => cache.finish(session));
}

async function embedAll(index: Index, cache: VectorCache, task: EmbedTask, options: Options, result: Embedded) {
  const sessions = task.roots.flatMap((root) => readSessions(index, root)).sort(newestFirst);
  const keys = new Set(sessions.map(({ key }) => key));
  const isOurs = (key: string) => task.roots.some(({ agent, path }) => key.startsWith(`${agent}\n${path}\n`));
  const missing = [...cache.stamps().keys()].filter((key) => !keys.has(key) && isOurs(key));
  const gone: string[] = [];
  // An index that is still being written may not contain these sessions yet.
  if (missing.length > 0) tryLock(index.path, () => gone.push(...missing));
  const wanted = options.full ? sessions : cache.unfinished(sessions);
  const texts = new Texts(index, maskSecrets);
  let refusals = 0;
  result.left = wanted.length;
  for (const session of wanted) {
    await pause(undefined, { signal: options.signal });
    try {
      await embedSession(session, texts, cache, task, options.signal);
      [refusals, result.done, result.left] = [0, result.done + 1, result.left - 1];
      options.onSession?.(result.done, wanted.length);
    } catch (error) {
      if (!(error instanceof BadAnswer) || ++refusals === REFUSALS_IN_A_ROW) throw error;
      result.fault = reasonOf(error);
    }
  }
  if (result.done + gone.length > 0) cache.prune(gone);
}

/** Makes one pass over the index without refreshing it. It never throws, and reports errors in the result. */
export async function embedSessions(task: EmbedTask, options: Options = {}): Promise<Embedded> {
  const result: Embedded = { done: 0, left: 0, fault: null, busy: false };
  const folder = dirname(task.indexPath);
  try {
    const release = takeLock(vectorsPath(folder));
    if (!release) return { ...result, busy: true };
    try {
      const index = new Index(task.indexPath);
      await VectorCache.use(folder, task.semantic.model, (cache) =>
        embedAll(index, cache, task, options, result),
      ).finally(() => index.close());
    } finally {
      release();
    }
  } catch (error) {
    result.fault = reasonOf(error);
  }
  return result;
}

/** Returns a function to call after each refresh. It does not block, and `onPass` receives each result. */
export function embedInBackground(task: EmbedTask, onPass?: (result: Embedded) => void, signal?: AbortSignal) {
  let [running, wanted] = [false, false];
  const run = async () => {
    running = true;
    while (wanted && !signal?.aborted) {
      wanted = false;
      const start = performance.now();
      const result = await embedSessions(task, { signal });
      onPass?.(result);
      const troubled = result.busy || result.fault !== null;
      wanted ||= troubled;
      const rest = Math.min(REST_MS.afterTrouble, Math.max(REST_MS.least, 5 * (performance.now() - start)));
      await sleep(troubled ? REST_MS.afterTrouble : rest, undefined, { ref: false });
    }
    running = false;
  };
  return (): void => {
    wanted = true;
    if (!running) void run();
  };
}
