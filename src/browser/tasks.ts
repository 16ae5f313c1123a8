/** Runs the asynchronous tasks that the reducer requests, such as starting an agent or copying text. */

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { dismissWasOpen } from "../agents/was-open.ts";
import type { Context } from "../config/context.ts";
import { getVaultFolder } from "../config/context.ts";
import { expandPath, type Host } from "../config/host.ts";
import { fetchRemoteTranscript } from "../features/remote/transcript.ts";
import { addProfileVariables, buildLaunch } from "../history/launch.ts";
import { describeBlocker, findLaunchBlockers } from "../history/launch-blockers.ts";
import { splitKey } from "../history/remote-names.ts";
import { reopenInTmux } from "../history/reopen.ts";
import { shortenPath } from "../model/paths.ts";
import { sanitizeLine } from "../model/safe-text.ts";
import { describeError, UserError } from "../model/user-error.ts";
import { isFolder } from "../system/is-folder.ts";
import { formatShellCommand, type Launch } from "../system/launch.ts";
import { pageText } from "../system/pager.ts";
import { runInTerminal, runQuietly } from "../system/run.ts";
import { closeTmuxPopup, openInTmuxWindow } from "../system/tmux.ts";
import { rememberMove } from "../vault/moves.ts";
import { readQueryHistory } from "../vault/queries.ts";
import { type Batch, getOnlyRow, nameBatch, reportBatch, runBatch, toBatch } from "../view/batch.ts";
import type { BrowserLaunchBlocker, BrowserTask, LaunchAttempt, TaskResult } from "../view/effects.ts";
import { createLaunchAttempt } from "../view/launching.ts";
import { goToSessionPane } from "./go-to-pane.ts";
import type { Terminal } from "./terminal/terminal.ts";
import type { VaultActions } from "./vault-actions.ts";

export type TaskDeps = Readonly<{
  context: Context;
  demo: boolean;
  prints?: boolean;
  terminal: Terminal;
  vaultActions: VaultActions;
  /** The user may quit while a task waits for something. */
  isClosed(): boolean;
  /** Called when an agent takes over from the browser, which does not return after that. */
  onHandover(): Promise<void>;
}>;

export type BrowserExit = Readonly<{ type: "exit"; status: number }>;

const reportSuccess = (text: string): TaskResult => ({ type: "finished", message: { text, tone: "done" } });

async function handOver(launch: Launch, deps: TaskDeps, notes: readonly string[]): Promise<BrowserExit> {
  const { context, terminal, onHandover } = deps;
  const prints = deps.demo || deps.prints;
  const { host } = context;
  terminal.release();
  (prints ? process.stdout : process.stderr).write(`${formatShellCommand(launch, host.platform)}\n`);
  for (const note of notes) process.stderr.write(`${sanitizeLine(note)}\n`);
  return { type: "exit", status: prints ? 0 : await runInTerminal(launch, host, onHandover) };
}

/** Unless something has to run first, the terminal is released before any further key is read. */
async function launch(attempt: LaunchAttempt, deps: TaskDeps): Promise<TaskResult | BrowserExit> {
  const { context, demo } = deps;
  const { row, request, accepted, prepare, place } = attempt;
  const command = buildLaunch(context, row.session, request);
  if ("refused" in command) return { type: "blocked", attempt, blocker: { type: "refused", reason: command.refused } };
  const isGone = request.mode !== "new" && deps.vaultActions.isGone(row.session);
  const restore = isGone ? [await deps.vaultActions.offerRestore(row.session)] : [];
  const blocker = [...restore, ...findLaunchBlockers(context, row.session, request)].find(
    ({ type }) => !accepted.includes(type) && !(demo && (type === "not-installed" || type === "running")),
  );
  if (blocker) return { type: "blocked", attempt, blocker };
  if (attempt.copy) {
    const copy = await (await import("./transfer.ts")).prepareCopy(attempt, context, deps.prints);
    return deps.isClosed() ? { type: "returned" } : handOver(copy.launch, deps, copy.notes);
  }
  if (isGone) await deps.vaultActions.restore(row.session);
  if (prepare && !demo) await runQuietly(prepare, context.host);
  if (deps.isClosed()) return { type: "returned" };
  if (place === "terminal" || demo)
    return handOver(command, deps, attempt.paste ? ["Paste this as the first prompt:", attempt.paste] : []);
  const inProfile = addProfileVariables(command, row.session, context.host);
  await openInTmuxWindow(inProfile, row.session.title, context.host, { focus: false });
  return reportSuccess("Resumed in a new tmux window");
}

/** If the session's pane is not known for sure, the launch goes ahead and asks what to do. */
async function goToPane(attempt: LaunchAttempt, deps: TaskDeps): Promise<TaskResult | BrowserExit> {
  const went = await goToSessionPane(attempt.row.session, deps.context);
  if (!went) return launch(attempt, deps);
  if (!went.isInPopup) return deps.prints ? { type: "exit", status: 0 } : { type: "returned" };
  // Closing the popup ends this process, so the query is saved first. Exiting alone would leave a shell's popup open.
  await deps.onHandover();
  await closeTmuxPopup(deps.context.host).catch(() => {});
  return { type: "exit", status: 0 };
}

function explainSkip(blocker: BrowserLaunchBlocker): string {
  if (blocker.type === "refused") return blocker.reason;
  return blocker.type === "backup-only" ? "Only ah's copy is left" : describeBlocker(blocker);
}

/** What blocks a single session is asked about. Among several, such a session is skipped. */
async function openWindows(batch: Batch, deps: TaskDeps): Promise<TaskResult | BrowserExit> {
  const ends: (TaskResult | BrowserExit)[] = [];
  const done = await runBatch(batch, async (row) => {
    const result = await launch(createLaunchAttempt(row, { mode: "resume" }, "window"), deps);
    if (getOnlyRow(batch) || result.type === "exit") ends.push(result);
    else if (result.type === "blocked") throw new UserError(explainSkip(result.blocker));
  });
  return ends[0] ?? { type: "finished", message: reportBatch(done, `Resumed ${nameBatch(done)} in new tmux windows`) };
}

async function copy(
  { what, text, batch }: Extract<BrowserTask, { type: "copy" }>,
  terminal: Terminal,
): Promise<TaskResult> {
  const message = reportBatch(batch ?? toBatch([]), `Copied ${what}`);
  if ((await terminal.copy(text)) === "sure") return { type: "finished", message };
  return { type: "copy-unsure", what, text, message: message.tone === "error" ? message : null };
}

async function saveText(typed: string, text: string, host: Host): Promise<TaskResult> {
  const path = expandPath(typed, host);
  (await import("../command/out-file.ts")).saveNewFile(path, text);
  return { type: "exported", message: { text: `Saved to ${shortenPath(path, host.home)}`, tone: "done" } };
}

function findCommonPrefix(a: string, b: string): string {
  const characters = [...a];
  const other = [...b];
  const differs = characters.findIndex((character, index) => character !== other[index]);
  return differs < 0 ? a : characters.slice(0, differs).join("");
}

/** Completes a typed path as a shell does, and lists the folders that still match. */
function completeFolder(typed: string, host: Host): { completed: string; names: string[] } {
  const start = /[^/\\]*$/.exec(typed)?.[0] ?? "";
  const before = typed.slice(0, typed.length - start.length);
  const parent = expandPath(before, host);
  const names = (isFolder(parent) ? readdirSync(parent) : [])
    .filter((name) => name.startsWith(start) && (start !== "" || !name.startsWith(".")))
    .filter((name) => isFolder(join(parent, name)))
    .sort();
  if (names.length === 0) return { completed: typed, names };
  const completed = before + names.reduce(findCommonPrefix);
  return names.length === 1 ? { completed: `${completed}/`, names: [] } : { completed, names };
}

async function moveFolder(attempt: LaunchAttempt, from: string, to: string, context: Context): Promise<TaskResult> {
  const folder = expandPath(to.trim(), context.host);
  if (!isFolder(folder)) throw new UserError(`There is no folder ${to}`);
  await rememberMove(getVaultFolder(context), from, folder);
  return { type: "moved", attempt: { ...attempt, request: { ...attempt.request, folder } } };
}

async function showInPager(key: string, { context, terminal, isClosed }: TaskDeps): Promise<TaskResult> {
  const { readPlainTranscript } = await import("../features/sessions/plain-transcript.ts");
  const { remote, key: own } = splitKey(key);
  const text = await (remote ? fetchRemoteTranscript(context, remote, own) : readPlainTranscript(context, key));
  if (isClosed()) return { type: "returned" };
  terminal.release();
  await pageText(text, context.host);
  terminal.reclaim();
  return { type: "returned" };
}

async function performTask(task: BrowserTask, deps: TaskDeps): Promise<TaskResult | BrowserExit> {
  const { context, terminal } = deps;
  switch (task.type) {
    case "launch":
      return launch(task.attempt, deps);
    case "move-folder":
      return moveFolder(task.attempt, task.from, task.to, context);
    case "complete-folder":
      return { type: "folders", ...completeFolder(task.typed, context.host) };
    case "go-to-pane":
      return goToPane(task.attempt, deps);
    case "reopen": {
      const { summary, failures } = await reopenInTmux(context, task.sessions);
      const text = [summary, ...failures].join(" ");
      return { type: "was-open-changed", message: { text, tone: failures.length > 0 ? "error" : "done" } };
    }
    case "dismiss":
      dismissWasOpen(context.host, task.sessions);
      return { type: "was-open-changed", message: { text: "Dismissed. They are listed by date again.", tone: "done" } };
    case "copy":
      return copy(task, terminal);
    case "save":
      return saveText(task.path, task.text, context.host);
    case "open-windows":
      return openWindows(task.batch, deps);
    case "pager":
      return showInPager(task.key, deps);
    case "find-agents":
    case "prepare-handoff":
    case "export":
      return (await import("./sharing.ts")).runSharingTask(task, context, deps.isClosed);
    case "copy-and-launch":
      await terminal.copy(task.attempt.paste ?? "");
      return launch(task.attempt, deps);
    case "change":
      return deps.vaultActions.apply(task.change);
    case "load-queries":
      return { type: "queries", queries: readQueryHistory(getVaultFolder(context)) };
  }
}

/** If a task fails, the browser stays on the same screen and shows the reason. */
export async function runTask(task: BrowserTask, deps: TaskDeps): Promise<TaskResult | BrowserExit> {
  try {
    return await performTask(task, deps);
  } catch (error) {
    if (!deps.isClosed()) deps.terminal.reclaim();
    return { type: "finished", message: { text: describeError(error), tone: "error" } };
  }
}
