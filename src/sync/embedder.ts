/** Computes the vectors that search by meaning needs, newest session first. */
import { dirname } from "node:path";
import { setImmediate as pause, setTimeout as sleep } from "node:timers/promises";
import type { Root } from "../agents/roots.ts";
import type { SemanticSettings } from "../config/settings.ts";
import { getVectorsPath, VectorCache } from "../embedding/cache.ts";
import { splitMessage } from "../embedding/pieces.ts";
import { BadResponseError, embed } from "../embedding/server.ts";
import { maskSecrets } from "../insights/secrets.ts";
import { listFragments } from "../model/event.ts";
import type { Session } from "../model/session.ts";
import { describeError } from "../model/user-error.ts";
import { takeLock, tryLock } from "../runtime/lock.ts";
import { Index } from "../store/database.ts";
import { compareNewestFirst, readSessions } from "../store/sessions.ts";
import { getTextKind, TEXT_KIND } from "../store/text-kinds.ts";
import { TextStore } from "../store/texts.ts";

const BATCH = 16;
/** A model may have to be loaded first, and may run without a graphics card. */
const BATCH_SECONDS = 120;
/** A session is skipped if the server rejects its text. This many rejections in a row mean that the server is at fault. */
const REFUSALS_IN_A_ROW = 5;
const PAUSE_MS = { least: 1000, afterTrouble: 15_000 };

export type EmbedTask = Readonly<{ indexPath: string; roots: readonly Root[]; semantic: SemanticSettings }>;
/** `done` sessions were finished and `left` were not. `busy` means that another process holds the lock. */
export type EmbedResult = { done: number; left: number; fault: string | null; busy: boolean };
type Options = Readonly<{ full?: boolean; signal?: AbortSignal; onSession?(done: number, total: number): void }>;

async function embedSession(session: Session, texts: TextStore, cache: VectorCache, task: EmbedTask & Options) {
  const { semantic, signal } = task;
  const { index } = texts;
  // Forgetting replaces the index before it removes vectors, so this check keeps a forgotten session's vectors out.
  const write = (work: () => void) =>
    cache.write(() => {
      if (index.replaced) throw new Error("the index was replaced meanwhile");
      work();
    });
  const pieces = index.withSnapshot(() =>
    Array.from(texts.streamEntries(session.row, [TEXT_KIND.user, TEXT_KIND.assistant]), ({ number, entry }) => {
      const place = { textKind: getTextKind(entry), entry: number };
      return splitMessage(listFragments(entry)[0] ?? "").map((piece) => ({ ...piece, ...place }));
    }).flat(),
  );
  write(() => cache.replacePieces(session.key, pieces));
  const lacking = cache.listUncached(pieces);
  for (let from = 0; from < lacking.length; from += BATCH) {
    const batch = lacking.slice(from, from + BATCH);
    const [input, digests] = [batch.map(({ text }) => text), batch.map(({ digest }) => digest)];
    const vectors = await embed(semantic, input, { role: "document", seconds: BATCH_SECONDS, signal });
    write(() => cache.add(digests, vectors));
  }
  write(() => cache.finish(session));
}

async function embedAll(index: Index, cache: VectorCache, task: EmbedTask & Options, result: EmbedResult) {
  const sessions = task.roots.flatMap((root) => readSessions(index, root)).sort(compareNewestFirst);
  const keys = new Set(sessions.map(({ key }) => key));
  const isOurs = (key: string) => task.roots.some(({ agent, path }) => key.startsWith(`${agent}\n${path}\n`));
  const missing = [...cache.readStamps().keys()].filter((key) => !keys.has(key) && isOurs(key));
  const gone: string[] = [];
  // An index that is still being written may not contain these sessions yet.
  if (missing.length > 0) tryLock(index.path, () => gone.push(...missing));
  const wanted = task.full ? sessions : cache.listUnfinished(sessions);
  const texts = new TextStore(index, maskSecrets);
  let refusals = 0;
  result.left = wanted.length;
  for (const session of wanted) {
    await pause(undefined, { signal: task.signal });
    try {
      await embedSession(session, texts, cache, task);
      [refusals, result.done, result.left] = [0, result.done + 1, result.left - 1];
      task.onSession?.(result.done, wanted.length);
    } catch (error) {
      if (!(error instanceof BadResponseError) || ++refusals === REFUSALS_IN_A_ROW) throw error;
      result.fault = describeError(error);
    }
  }
  if (result.done + gone.length > 0) cache.prune(gone);
}

/** Makes one pass over the index without refreshing it. It never throws, and reports errors in the result. */
export async function embedSessions(task: EmbedTask, options: Options = {}): Promise<EmbedResult> {
  const result: EmbedResult = { done: 0, left: 0, fault: null, busy: false };
  const folder = dirname(task.indexPath);
  let release: (() => void) | null = null;
  try {
    release = takeLock(getVectorsPath(folder));
    if (!release) return { ...result, busy: true };
    const index = new Index(task.indexPath);
    const work = (cache: VectorCache) => embedAll(index, cache, { ...task, ...options }, result);
    await VectorCache.use(folder, task.semantic.model, work).finally(() => index.close());
  } catch (error) {
    result.fault = describeError(error);
  } finally {
    release?.();
  }
  return result;
}

/** Returns a function to call after each refresh. It does not block, and `onPass` receives each result. */
export function embedInBackground(task: EmbedTask, onPass?: (result: EmbedResult) => void, signal?: AbortSignal) {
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
      const rest = Math.min(PAUSE_MS.afterTrouble, Math.max(PAUSE_MS.least, 5 * (performance.now() - start)));
      await sleep(troubled ? PAUSE_MS.afterTrouble : rest, undefined, { ref: false });
    }
    running = false;
  };
  return (): void => {
    wanted = true;
    if (!running) void run();
  };
}
