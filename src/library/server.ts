/** The process behind `openHistory`. It answers one request at a time, and ends when its parent lets go. */
import { on } from "node:events";
import { rootsOf } from "../agents/roots.ts";
import { reword } from "../command/reword.ts";
import type { Context } from "../config/context.ts";
import { currentHost } from "../config/host.ts";
import { loadSettings } from "../config/settings.ts";
import { UserError } from "../model/user-error.ts";
import { History } from "../search/history.ts";
import { type Index, isDamage } from "../store/database.ts";
import { locateIndex } from "../store/location.ts";
import { unreadSources } from "../store/sources.ts";
import { withIndex } from "../sync/recovery.ts";
import { refresh } from "../sync/refresh.ts";
import { Answers, type Question } from "./answers.ts";
import type { Reply, Request, Setup } from "./protocol.ts";
import { camelCase } from "./values.ts";

const { cwd, masked }: Setup = JSON.parse(process.argv[2] ?? "");
const host = { ...currentHost(), cwd };
const messages = on(process, "message");

/** It stays here until it is answered, so that it is tried again on an index that had to be rebuilt. */
let request: Request | null = null;

async function nextRequest(): Promise<Request | null> {
  request ??= (await messages.next()).value?.[0] ?? null;
  return request;
}

function reply(message: Reply): void {
  request = null;
  process.send?.(message, undefined, undefined, () => {});
}

function failure(error: unknown): Reply {
  return { error: error instanceof Error ? error.message : String(error), mendable: error instanceof UserError };
}

async function refreshed(context: Context, index: Index): Promise<string[]> {
  const roots = rootsOf(context.host, context.settings);
  const { failures } = await refresh(index, roots, { brief: true });
  const problems = [...failures, ...roots.flatMap((root) => unreadSources(index, root))];
  return problems.map(({ path, reason }) => `${path} could not be read: ${reason}.`);
}

/** Returns when the parent has gone, or the index must be opened again. */
async function serve(context: Context, index: Index, notes: readonly string[]): Promise<void> {
  let known: Readonly<{ answers: Answers; version: number }> | null = null;
  let fresh = false;
  for (let asked = await nextRequest(); asked && !index.replaced; asked = await nextRequest()) {
    if (asked.method === "refresh" || !fresh) {
      const problems = await refreshed(context, index);
      [known, fresh] = [null, true];
      if (asked.method === "refresh") {
        reply({ value: [...notes, ...problems] });
        continue;
      }
    }
    // Held between requests, a snapshot would make the index's log grow without end.
    index.freeze();
    try {
      const { version } = index;
      if (!known || known.version !== version)
        known = { answers: new Answers(new History(context, index, { masked, promptsOnly: false })), version };
      reply({ value: await known.answers.to(asked as Request<Question>) });
    } catch (error) {
      if (isDamage(error)) throw error;
      reply(failure(error instanceof UserError ? new UserError(reword(error.message, camelCase)) : error));
    } finally {
      index.thaw();
    }
  }
}

async function openAndServe(): Promise<void> {
  const context = { host, settings: await loadSettings(host) };
  const { path, notice } = locateIndex(host);
  const notes = [...context.settings.warnings, ...(notice ? [`${notice}.`] : [])];
  const work = (index: Index) => serve(context, index, notes);
  await withIndex(path, work, { fallback: { note: (note) => notes.push(note) } });
}

async function main(): Promise<void> {
  while (await nextRequest()) await openAndServe().catch((error) => reply(failure(error)));
}

process.once("disconnect", () => {
  // Nobody waits for the work under way. Being killed is safe at any moment, and `process.exit` would wait for the threads.
  if (request) process.kill(process.pid, "SIGKILL");
  void messages.return?.();
});
void main();
