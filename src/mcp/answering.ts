/** The process that answers tool calls, from a history that it keeps open. */

import { EventEmitter, on, once } from "node:events";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { type Root, rootsOf } from "../agents/roots.ts";
import { problemNote } from "../command/context.ts";
import type { Run } from "../command/declare.ts";
import { UNHEARD } from "../command/declare.ts";
import { type Context, vaultFolder } from "../config/context.ts";
import { loadSettings } from "../config/settings.ts";
import { maskSecrets } from "../insights/secrets.ts";
import { reasonOf } from "../model/user-error.ts";
import { History } from "../search/history.ts";
import { DamagedIndex, type Index, isDamage } from "../store/database.ts";
import { locateIndex } from "../store/location.ts";
import { unreadSources } from "../store/sources.ts";
import { recordDeletions } from "../sync/deletions.ts";
import { explained, UnsavedIndex, withIndex } from "../sync/recovery.ts";
import { folderMoves } from "../vault/moves.ts";
import { catchUp, type Freshness } from "./catch-up.ts";
import { type Call, type FromAnswerer, type Setup, type ToAnswerer, toolError } from "./messages.ts";
import { toolsFor } from "./tools.ts";

const inbox = new EventEmitter();
const tell = (message: FromAnswerer) => process.send?.(message, () => {});

let indexing: Promise<void> | undefined;

function inBackground(): Promise<void> {
  if (!indexing) tell({ type: "behind" });
  indexing ??= once(inbox, "indexed").then(() => {
    indexing = undefined;
  });
  return indexing;
}

/** Gives the history as the index has it now. What it has loaded is kept, unless the folder, settings, roots or moves changed. */
function historyKeeper(index: Index): (context: Context, roots: readonly Root[]) => History {
  let kept: { history: History; basis: string } | undefined;
  return (context, roots) => {
    const basis = JSON.stringify([
      context.host.cwd,
      context.audience,
      context.settings,
      roots,
      [...folderMoves(vaultFolder(context))],
    ]);
    if (kept?.basis !== basis) kept = { history: new History(context, index), basis };
    const { history } = kept;
    history.lookAgain();
    history.readMarksAgain();
    history.catalog.update();
    history.texts.forget();
    return history;
  };
}

function describeUnfinished(fresh: Freshness | undefined): string | undefined {
  if (!fresh?.left) return undefined;
  return `The index is unfinished: ${fresh.left} of ${fresh.total} files are still to be read, so this answer may be incomplete. Ask again shortly.`;
}

export async function answerCalls({ host, defaults, masked }: Setup): Promise<void> {
  const calls = on(inbox, "call");
  process.on("message", (message: ToAnswerer) => inbox.emit(message.type, "call" in message && message.call));
  const tools = toolsFor(defaults);
  const { path } = locateIndex(host);
  const mask = (text: string) => (masked ? maskSecrets(text) : text);

  async function answer(call: Call, index: Index, historyFor: ReturnType<typeof historyKeeper>) {
    if (index.replaced) throw new DamagedIndex("the index was replaced");
    const cwd = call.folder ?? host.cwd;
    // A shared server's own folder says nothing about where its client works.
    const audience = { model: { folder: call.folder ?? (call.caller?.shared ? null : cwd) }, redact: masked };
    const context = { host: { ...host, cwd }, settings: await loadSettings(host), audience };
    const notes = new Set<string>();
    const note = (text: string) => void notes.add(mask(text));
    let fresh: Freshness | undefined;
    const open = async () => {
      const roots = rootsOf(context.host, context.settings);
      fresh = await catchUp(index, roots, inBackground);
      if (fresh.read > 0) tell({ type: "read" });
      await recordDeletions(context, index);
      index.freeze();
      const problem = problemNote([...fresh.failures, ...roots.flatMap((root) => unreadSources(index, root))]);
      if (problem) note(problem);
      return historyFor(context, roots);
    };
    let opened: Promise<History> | undefined;
    const history = () => {
      opened ??= open();
      return opened;
    };
    const run: Run = { ...UNHEARD, silent: true, dataOnly: true, context, now: Date.now(), index, history, note };
    try {
      const tool = tools.find(({ name }) => name === call.name);
      const getIndexNotes = () => ({ problems: [...notes], unfinished: describeUnfinished(fresh) });
      const result = await tool?.call(call.args, run, call.caller, getIndexNotes);
      // The tool may have made an answer of a fault that a new index would mend.
      await opened;
      return result ?? toolError(`There is no tool ${call.name}.`);
    } finally {
      index.thaw();
    }
  }

  // It outlasts an index that fails, and is then answered from the next.
  let pending: Call | undefined;
  const finish = (result: CallToolResult) => {
    pending = undefined;
    tell({ type: "result", result });
  };
  const next = async (): Promise<Call> => {
    pending ??= (await calls.next()).value[0] as Call;
    return pending;
  };
  const fail = (error: unknown) => finish(toolError(mask(reasonOf(error))));
  const serve = async (index: Index) => {
    for (const historyFor = historyKeeper(index); ; ) {
      await answer(await next(), index, historyFor).then(finish, (error) => {
        if (isDamage(error) || explained(error, path) instanceof UnsavedIndex) throw error;
        fail(explained(error, path));
      });
    }
  };
  for (;;) {
    await next();
    await withIndex(path, serve, { fallback: { note: console.error } }).catch(fail);
  }
}
