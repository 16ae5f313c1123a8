/** Runs the asynchronous tasks that the reducer requests, such as starting an agent or copying text. */

import type { Context } from "../config/context.ts";
import { vaultFolder } from "../config/context.ts";
import { expandPath } from "../config/host.ts";
import { remoteTranscript } from "../features/remote/transcript.ts";
import { launchOf, withOwnProfile } from "../history/launch.ts";
import { obstaclesTo } from "../history/obstacles.ts";
import { splitKey } from "../history/remote-names.ts";
import { safeLine } from "../model/safe-text.ts";
import { reasonOf, UserError } from "../model/user-error.ts";
import { isFolder } from "../system/is-folder.ts";
import { type Launch, shellCommand } from "../system/launch.ts";
import { pageText } from "../system/pager.ts";
import { runInTerminal, runQuietly } from "../system/run.ts";
import { goToTmuxPane, openInTmuxWindow } from "../system/tmux.ts";
import { rememberMove } from "../vault/moves.ts";
import { earlierQueries } from "../vault/queries.ts";
import type { Answer, Attempt, Task } from "../view/effects.ts";
import { completeFolder } from "./folders.ts";
import type { Terminal } from "./terminal/terminal.ts";
import type { Changer } from "./vault-actions.ts";

export type Workplace = Readonly<{
  context: Context;
  demo: boolean;
  terminal: Terminal;
  changer: Changer;
  /** The user may quit while a task waits for something. */
  isClosed(): boolean;
  /** Called when an agent has taken over the terminal. The browser does not return after that. */
  onHandover(): void;
}>;

export type Exit = Readonly<{ type: "exit"; status: number }>;

const done = (text: string): Answer => ({ type: "finished", message: { text, tone: "done" } });

async function handOver(launch: Launch, workplace: Workplace, paste?: string): Promise<Exit> {
  const {
    context: { host },
    terminal,
    demo,
    onHandover,
  } = workplace;
  terminal.release();
  (demo ? process.stdout : process.stderr).write(`${shellCommand(launch, host.platform)}\n`);
  if (paste) process.stderr.write(`Paste this as the first prompt:\n${safeLine(paste)}\n`);
  return { type: "exit", status: demo ? 0 : await runInTerminal(launch, host, onHandover) };
}

/** Unless something has to run first, the terminal is released before any further key is read. */
async function launch(attempt: Attempt, workplace: Workplace): Promise<Answer | Exit> {
  const { context, demo } = workplace;
  const { row, request, accepted, prepare, place } = attempt;
  const command = launchOf(context, row.session, request);
  if ("refused" in command)
    return { type: "obstacle", attempt, obstacle: { type: "refused", reason: command.refused } };
  const kept =
    request.mode !== "new" && workplace.changer.isGone(row.session) ? [await workplace.changer.offer(row.session)] : [];
  const obstacle = [...kept, ...obstaclesTo(context, row.session, request)].find(
    ({ type }) => !accepted.includes(type) && !(demo && type === "not-installed"),
  );
  if (obstacle) return { type: "obstacle", attempt, obstacle };
  if (kept.length > 0) await workplace.changer.make({ type: "restore", row });
  if (prepare && !demo) await runQuietly(prepare, context.host);
  if (workplace.isClosed()) return { type: "returned" };
  if (place === "terminal" || demo) return handOver(command, workplace, attempt.paste);
  await openInTmuxWindow(withOwnProfile(command, row.session, context.host), row.session.title, context.host);
  return done("Resumed in a new tmux window");
}

async function moveFolder(attempt: Attempt, from: string, to: string, context: Context): Promise<Answer> {
  const folder = expandPath(to.trim(), context.host);
  if (!isFolder(folder)) throw new UserError(`There is no folder ${to}`);
  await rememberMove(vaultFolder(context), from, folder);
  return { type: "moved", attempt: { ...attempt, request: { ...attempt.request, folder } } };
}

async function page(key: string, { context, terminal, isClosed }: Workplace): Promise<Answer> {
  const { plainTranscript } = await import("../features/sessions/plain-transcript.ts");
  const { remote, key: own } = splitKey(key);
  const text = await (remote ? remoteTranscript(context, remote, own) : plainTranscript(context, key));
  if (isClosed()) return { type: "returned" };
  terminal.release();
  await pageText(text, context.host);
  terminal.reclaim();
  return { type: "returned" };
}

async function perform(task: Task, workplace: Workplace): Promise<Answer | Exit> {
  const { context, terminal } = workplace;
  switch (task.type) {
    case "launch":
      return launch(task.attempt, workplace);
    case "move-folder":
      return moveFolder(task.attempt, task.from, task.to, context);
    case "complete-folder":
      return { type: "folders", ...completeFolder(task.typed, context.host) };
    case "go-to-pane":
      await goToTmuxPane(task.pane, context.host);
      return { type: "returned" };
    case "copy":
      return (await terminal.copy(task.text)) === "sure"
        ? done(`Copied ${task.what}`)
        : { ...task, type: "copy-unsure" };
    case "pager":
      return page(task.key, workplace);
    case "find-agents":
    case "package":
    case "export":
      return (await import("./sharing.ts")).share(task, context);
    case "copy-and-launch":
      await terminal.copy(task.attempt.paste ?? "");
      return launch(task.attempt, workplace);
    case "change":
      await workplace.changer.make(task.change);
      return { ...task, type: "changed" };
    case "load-queries":
      return { type: "queries", queries: earlierQueries(vaultFolder(context)) };
  }
}

/** If a task fails, the browser stays on the same screen and shows the reason. */
export async function runTask(task: Task, workplace: Workplace): Promise<Answer | Exit> {
  try {
    return await perform(task, workplace);
  } catch (error) {
    if (!workplace.isClosed()) workplace.terminal.reclaim();
    return { type: "finished", message: { text: reasonOf(error), tone: "error" } };
  }
}
