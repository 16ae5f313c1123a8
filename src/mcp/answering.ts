/** The query worker's `mcp` mode, which answers tool calls. */

import { EventEmitter, on, once } from "node:events";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { type Root, rootsOf } from "../agents/roots.ts";
import { problemNote } from "../command/context.ts";
import type { Run } from "../command/declare.ts";
import { UNHEARD } from "../command/declare.ts";
import { type Context, vaultFolder } from "../config/context.ts";
import { loadSettings } from "../config/load-settings.ts";
import { serveQueries } from "../history/query-loop.ts";
import { maskSecrets } from "../insights/secrets.ts";
import { reasonOf } from "../model/user-error.ts";
import { logToParent, Parent } from "../runtime/parent-process.ts";
import { History } from "../search/history.ts";
import type { Index } from "../store/database.ts";
import { unreadSources } from "../store/sources.ts";
import { recordDeletions } from "../sync/deletions.ts";
import { folderMoves } from "../vault/moves.ts";
import { catchUp, type Freshness } from "./catch-up.ts";
import { type Call, type FromAnswerer, type Setup, type ToAnswerer, toolError } from "./messages.ts";
import { toolsFor } from "./tools.ts";

const inbox = new EventEmitter();
const parent = new Parent<ToAnswerer, FromAnswerer>();
const tell = parent.send;

let indexing: Promise<void> | undefined;

function inBackground(): Promise<void> {
  if (!indexing) tell({ type: "behind" });
  indexing ??= once(inbox, "indexed").then(() => {
    indexing = undefined;
  });
  return indexing;
}

/** Returns a getter for the current history, which is reused unless the folder, settings, roots or moves change. */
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

export async function runMcpMode(): Promise<void> {
  const queries = on(inbox, "call");
  const forward = (message: ToAnswerer) => inbox.emit(message.type, "call" in message && message.call);
  const { host, defaults, masked } = await parent.receive<Setup>(forward);
  const tools = toolsFor(defaults);
  const mask = (text: string) => (masked ? maskSecrets(text) : text);

  async function answer(call: Call, index: Index, historyFor: ReturnType<typeof historyKeeper>) {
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
    const tool = tools.find(({ name }) => name === call.name);
    const getIndexNotes = () => ({ problems: [...notes], unfinished: describeUnfinished(fresh) });
    const result = await tool?.call(call.args, run, call.caller, getIndexNotes);
    // The tool may have caught an error that rebuilding the index would fix, so it is thrown again here.
    await opened;
    return result ?? toolError(`There is no tool ${call.name}.`);
  }

  await serveQueries<Call, CallToolResult>(host, {
    queries,
    async createHandler(index, warnings) {
      for (const warning of warnings) logToParent(warning);
      const historyFor = historyKeeper(index);
      return (call) => answer(call, index, historyFor);
    },
    toFailure: (error) => toolError(mask(reasonOf(error))),
    send: (result) => tell({ type: "result", result }),
  });
}
