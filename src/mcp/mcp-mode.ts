/** The query worker's `mcp` mode, which answers tool calls. */

import { EventEmitter, on, once } from "node:events";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { listRoots, type Root } from "../agents/roots.ts";
import { SILENT_CALLER } from "../command/command-context.ts";
import { describeProblems } from "../command/with-context.ts";
import { type Context, getVaultFolder } from "../config/context.ts";
import { loadSettings } from "../config/load-settings.ts";
import { serveQueries } from "../history/query-loop.ts";
import { maskSecrets } from "../insights/secrets.ts";
import { describeError } from "../model/user-error.ts";
import { logToParent, Parent } from "../runtime/parent-process.ts";
import { History } from "../search/history.ts";
import type { Index } from "../store/database.ts";
import { listUnreadSources } from "../store/sources.ts";
import { recordDeletions } from "../sync/deletions.ts";
import { readFolderMoves } from "../vault/moves.ts";
import { catchUp, type Freshness } from "./catch-up.ts";
import { type FromQueryWorker, type McpCall, type McpSetup, type ToQueryWorker, toToolError } from "./messages.ts";
import { createTools } from "./tools.ts";

const inbox = new EventEmitter();
const parent = new Parent<ToQueryWorker, FromQueryWorker>();

let indexing: Promise<void> | undefined;

function indexInBackground(): Promise<void> {
  if (!indexing) parent.send({ type: "behind" });
  indexing ??= once(inbox, "indexed").then(() => {
    indexing = undefined;
  });
  return indexing;
}

/** Returns a getter for the current history, which is reused unless the folder, settings, roots or moves change. */
function createHistoryCache(index: Index): (context: Context, roots: readonly Root[]) => History {
  let kept: { history: History; basis: string } | undefined;
  return (context, roots) => {
    const moves = [...readFolderMoves(getVaultFolder(context))];
    const basis = JSON.stringify([context.host.cwd, context.audience, context.settings, roots, moves]);
    if (kept?.basis !== basis) kept = { history: new History(context, index), basis };
    const { history } = kept;
    history.rescan();
    history.reloadMarks();
    history.catalog.update();
    history.texts.invalidate();
    return history;
  };
}

function describeUnfinished(fresh: Freshness | undefined): string | undefined {
  if (!fresh?.left) return undefined;
  return `The index is unfinished: ${fresh.left} of ${fresh.total} files are still to be read, so this answer may be incomplete. Ask again shortly.`;
}

export async function runMcpMode(): Promise<void> {
  const queries = on(inbox, "call");
  const forward = (message: ToQueryWorker) => inbox.emit(message.type, "call" in message && message.call);
  const { host, defaults, masked } = await parent.receive<McpSetup>(forward);
  const tools = createTools(defaults);
  const mask = (text: string) => (masked ? maskSecrets(text) : text);

  async function answer(call: McpCall, index: Index, getHistory: ReturnType<typeof createHistoryCache>) {
    const cwd = call.folder ?? host.cwd;
    // A shared server's own folder says nothing about where its client works.
    const audience = { model: { folder: call.folder ?? (call.caller?.shared ? null : cwd) }, redact: masked };
    const context = { host: { ...host, cwd }, settings: await loadSettings(host), audience };
    const notes = new Set<string>();
    const note = (text: string) => void notes.add(mask(text));
    let fresh: Freshness | undefined;
    const open = async () => {
      const roots = listRoots(context.host, context.settings);
      fresh = await catchUp(index, roots, indexInBackground);
      if (fresh.read > 0) parent.send({ type: "read" });
      await recordDeletions(context, index);
      index.beginRead();
      const problem = describeProblems([...fresh.failures, ...roots.flatMap((root) => listUnreadSources(index, root))]);
      if (problem) note(problem);
      return getHistory(context, roots);
    };
    let opened: Promise<History> | undefined;
    const history = () => {
      opened ??= open();
      return opened;
    };
    const run = { ...SILENT_CALLER, silent: true, dataOnly: true, context, now: Date.now(), index, history, note };
    const tool = tools.find(({ name }) => name === call.name);
    const getIndexNotes = () => ({ problems: [...notes], unfinished: describeUnfinished(fresh) });
    const result = await tool?.call(call.args, run, call.caller, getIndexNotes);
    // The tool may have caught an error that rebuilding the index would fix, so it is thrown again here.
    await opened;
    return result ?? toToolError(`There is no tool ${call.name}.`);
  }

  await serveQueries<McpCall, CallToolResult>(host, {
    queries,
    async createHandler(index, warnings) {
      for (const warning of warnings) logToParent(warning);
      const getHistory = createHistoryCache(index);
      return (call) => answer(call, index, getHistory);
    },
    toFailure: (error) => toToolError(mask(describeError(error))),
    send: (result) => parent.send({ type: "result", result }),
  });
}
