/** Runs a function on many sessions, with the help of other cores if that takes long. */
import { availableParallelism } from "node:os";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { Context } from "../config/context.ts";
import { attempt } from "../model/attempt.ts";
import type { Session } from "../model/session.ts";
import { collectSooner } from "../runtime/memory.ts";
import type { History } from "../search/history.ts";

/** `Input` and `Output` are plain data. `src/workers/task-worker.ts` must list the task. */
export type SessionTask<Input, Output> = Readonly<{
  name: string;
  prepare(history: History, input: Input, sessions: readonly Session[]): (session: Session) => Output;
}>;

/** Indexes into `progress`: the next session of the main thread, and the last one that a helper thread took. */
export const [FRONT, BACK] = [0, 1];

export type HelperSetup = Readonly<{
  task: string;
  input: unknown;
  context: Context;
  indexPath: string;
  masked: boolean;
  rows: readonly number[];
  progress: Int32Array;
  port: MessagePort;
}>;

/** A thread takes about this long to become useful, so none is started for less work. */
const THREAD_START_MS = 150;
/** The speed of the work is judged after this long. */
const TRIAL_MS = 15;
const MAX_HELPERS = 3;
/** With this many sessions, each thread's heap is large enough for its growth to matter. */
const MANY_SESSIONS = 5000;

function startHelper(setup: Omit<HelperSetup, "port">): MessagePort {
  const { port1, port2: port } = new MessageChannel();
  const options = {
    workerData: { ...setup, port },
    transferList: [port],
    resourceLimits: { maxYoungGenerationSizeMb: 24 },
  };
  // Whatever a helper leaves undone, the main thread does, and meets the error itself.
  attempt(() => new Worker(new URL("./task-worker.js", import.meta.url), options).on("error", () => {}).unref());
  return port1;
}

/**
 * Yields each session with the task's result, in order. Helper threads work from the end of the list, and this thread
 * never waits for them: it computes whatever they have not sent yet.
 */
export function* mapSessions<Input, Output>(
  history: History,
  sessions: readonly Session[],
  task: SessionTask<Input, Output>,
  input: Input,
): Generator<[Session, Output]> {
  if (sessions.length >= MANY_SESSIONS) collectSooner();
  const compute = task.prepare(history, input, sessions);
  const progress = new Int32Array(new SharedArrayBuffer(8)).fill(sessions.length, BACK);
  const startHelpers = () => {
    const { context, masked, index } = history;
    const rows = sessions.map(({ row }) => row);
    const setup = { task: task.name, input, context, indexPath: index.path, masked, rows, progress };
    const count = index.inMemory ? 0 : Math.min(MAX_HELPERS, availableParallelism() - 1);
    return Array.from({ length: count }, () => startHelper(setup));
  };
  const received = new Map<number, [place: number, result: Output]>();
  let ports: MessagePort[] | undefined;
  let spent = 0;
  try {
    for (const [place, session] of sessions.entries()) {
      Atomics.store(progress, FRONT, place + 1);
      for (const port of place >= Atomics.load(progress, BACK) ? (ports ?? []) : [])
        for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port))
          received.set(next.message[0], next.message);
      const start = performance.now();
      const [, result] = received.get(place) ?? [place, compute(session)];
      received.delete(place);
      spent += performance.now() - start;
      const expected = (spent / (place + 1)) * (sessions.length - place - 1);
      if (spent > TRIAL_MS && expected > 2 * THREAD_START_MS) ports ??= startHelpers();
      yield [session, result];
    }
  } finally {
    Atomics.store(progress, FRONT, sessions.length);
    for (const port of ports ?? []) port.close();
  }
}
