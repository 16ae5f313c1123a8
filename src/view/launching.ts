/** Turns a key press into a request to start an agent. */

import { buildLaunch, type LaunchRequest } from "../history/launch.ts";
import { pluralize } from "../model/amounts.ts";
import { type Line, measureLine, toSpan, truncate } from "../model/line.ts";
import { createOwnedCache } from "../model/memoize.ts";
import { shortenPath } from "../model/paths.ts";
import type { Session } from "../model/session.ts";
import { formatShellCommand, type Launch } from "../system/launch.ts";
import { type Batch, getOnlyRow, nameBatch } from "./batch.ts";
import type { LaunchAttempt } from "./effects.ts";
import type { ListRow } from "./protocol.ts";
import { type BrowserState, copyText, emit, openMenu, showMessage, startTask } from "./state.ts";
import { getKeyLabel } from "./widgets/bindings.ts";
import { DIM, THEME, toSafeSpan, WARNING } from "./widgets/theme.ts";

export const NOT_WHILE_PICKING = "Not while picking a session. Run ah without a command for this.";

export function createLaunchAttempt(
  row: ListRow,
  request: LaunchRequest,
  place: LaunchAttempt["place"] = "terminal",
): LaunchAttempt {
  return { row, request: { folder: row.folder, ...request }, place, accepted: [] };
}

/** Why the agent has no such command for this session. */
export function explainLaunchRefusal(state: BrowserState, row: ListRow, mode: LaunchRequest["mode"]): string | null {
  const launch = buildLaunch(state.context, row.session, { mode });
  return "refused" in launch ? launch.refused : null;
}

export function startLaunch(state: BrowserState, attempt: LaunchAttempt): BrowserState {
  return startTask({ ...state, dialog: null }, { type: "launch", attempt });
}

/** What Enter does with a session. */
export function activateRow(state: BrowserState, row: ListRow): BrowserState {
  if (state.picking) return emit({ ...state, busy: true, queuedKeys: [] }, { type: "picked", path: row.session.path });
  const attempt = createLaunchAttempt(row, { mode: "resume" });
  return row.live?.pane
    ? startTask({ ...state, dialog: null }, { type: "go-to-pane", attempt })
    : startLaunch(state, attempt);
}

const isLocalBackupOnly = ({ kept, remote }: Session) => kept && !remote;

function buildRestoreLaunch({ path }: Session, { mode, extraArgs = [] }: LaunchRequest): Launch {
  const rest = [...(mode === "fork" ? ["--fork"] : []), ...(extraArgs.length > 0 ? ["--", ...extraArgs] : [])];
  return { program: "ah", args: ["resume", path, "--restore", ...rest], cwd: null, env: {} };
}

function formatCopiedCommand(state: BrowserState, { row, request }: LaunchAttempt, change: Partial<Launch> = {}) {
  const launch = buildLaunch(state.context, row.session, request);
  if ("refused" in launch) return launch;
  // The agent's own command would not find the session.
  const restores = isLocalBackupOnly(row.session) && request.mode !== "new";
  const command = restores ? buildRestoreLaunch(row.session, request) : { ...launch, ...change };
  return formatShellCommand(command, state.context.host.platform);
}

export function copyCommand(state: BrowserState, attempt: LaunchAttempt, change?: Partial<Launch>) {
  const command = formatCopiedCommand(state, attempt, change);
  return typeof command === "string"
    ? copyText(state, "the command", command)
    : showMessage(state, command.refused, "error");
}

/** Copies one line for each session. `noun` says what a line is. */
export function copyLines(state: BrowserState, batch: Batch, noun: string, getLine: (row: ListRow) => string) {
  const what = getOnlyRow(batch) ? `the ${noun}` : pluralize(batch.rows.length, noun);
  return copyText(state, what, batch.rows.map(getLine).join("\n"), batch);
}

export function copyResumeCommands(state: BrowserState, batch: Batch): BrowserState {
  return copyLines(state, batch, "command", (row) => {
    const command = formatCopiedCommand(state, createLaunchAttempt(row, { mode: "resume" }));
    return typeof command === "string" ? command : "";
  });
}

/** Each window runs an agent, so a larger number has to be confirmed. */
const WINDOWS_WITHOUT_QUESTION = 10;

export function openWindows(state: BrowserState, batch: Batch): BrowserState {
  const run = (next: BrowserState) => showMessage(startTask(next, { type: "open-windows", batch }), "Opening…");
  if (batch.rows.length <= WINDOWS_WITHOUT_QUESTION) return run(state);
  return openMenu(state, {
    title: `Resume ${nameBatch(batch)}`,
    intro: "Each starts an agent in a tmux window of its own.",
    choices: [
      { label: "Open none", run: (next) => next },
      { label: `Open ${pluralize(batch.rows.length, "window")}`, run },
    ],
  });
}

/** Formats a command for display. It is not quoted for a shell. */
function formatCommand({ program, args, env }: Launch, home: string): string {
  const variables = Object.entries(env).flatMap(([name, value]) =>
    value ? `${name}=${shortenPath(value, home)}` : [],
  );
  const words = [shortenPath(program, home), ...args].map((word) => (/^$|\s/.test(word) ? `"${word}"` : word));
  return [...variables, ...words].join(" ");
}

/** The key that resumes a session, or submits a dialog. */
export function getAcceptLabel(state: BrowserState): string {
  return getKeyLabel(state, state.dialog ? "dialog.accept" : state.reader ? "reader.accept" : "list.accept");
}

const launches = createOwnedCache<ReturnType<typeof buildLaunch>>();

/** Shows what Enter will run, and where. If the line is too long, the id is shortened first. */
export function renderLaunchLine(state: BrowserState, { row, request }: LaunchAttempt, width: number): Line {
  const { session, currentBranch, folderGone } = row;
  const launch = launches(row, [JSON.stringify(request)], () => buildLaunch(state.context, session, request));
  if ("refused" in launch) return [toSafeSpan(launch.refused, WARNING)];
  const enter = getAcceptLabel(state);
  if (isLocalBackupOnly(session) && !request.extraArgs)
    return truncate([toSpan(`${enter} offers to restore ah's copy and resume it`, DIM)], width);
  const { home } = state.context.host;
  const switched = session.branch && currentBranch && session.branch !== currentBranch;
  const note = folderGone ? " (gone)" : switched ? ` (now on ${currentBranch})` : "";
  const path = session.remote ? row.folder : launch.cwd === null ? null : shortenPath(launch.cwd, home);
  const folder = path === null ? [] : [toSpan(" in ", DIM), toSafeSpan(path, THEME.project)];
  const end = [...folder, toSpan(note && " "), toSafeSpan(note, WARNING)];
  if (session.remote)
    return truncate([toSpan(`${enter} resumes it on `, DIM), toSafeSpan(session.remote, THEME.remote), ...end], width);
  const lead =
    state.size.columns >= 72 ? [toSpan(`${enter} ${state.demo || state.prints ? "prints" : "runs"} `, DIM)] : [];
  const renderLine = (command: string) => [...lead, toSafeSpan(command), ...end];
  const command = formatCommand(launch, home);
  if (measureLine(renderLine(command)) <= width || session.id.length < 12) return truncate(renderLine(command), width);
  return truncate(renderLine(command.replace(session.id, () => `${session.id.slice(0, 8)}…`)), width);
}
