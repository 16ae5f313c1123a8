/** Turns a key press into a request to start an agent. */
import { type LaunchRequest, launchOf } from "../history/launch.ts";
import { type Line, lineWidth, span, truncate } from "../model/line.ts";
import { shortPath } from "../model/paths.ts";
import type { Session } from "../model/session.ts";
import { type Launch, shellCommand } from "../system/launch.ts";
import type { Attempt } from "./effects.ts";
import type { Row } from "./protocol.ts";
import { begin, emit, type State, say } from "./state.ts";
import { DIM, safe, WARNING } from "./widgets/theme.ts";

export const NOT_WHILE_PICKING = "Not while picking a session. Run ah without a command for this.";

export function attemptAt(row: Row, request: LaunchRequest, place: Attempt["place"] = "terminal"): Attempt {
  return { row, request: { folder: row.folder, ...request }, place, accepted: [] };
}

/** Why the agent has no such command for this session. */
export function refusalOf(state: State, row: Row, mode: LaunchRequest["mode"]): string | null {
  const launch = launchOf(state.context, row.session, { mode });
  return "refused" in launch ? launch.refused : null;
}

export function start(state: State, attempt: Attempt): State {
  return begin({ ...state, dialog: null }, { type: "launch", attempt });
}

/** What Enter does with a session. */
export function enter(state: State, row: Row): State {
  if (state.picking) return emit({ ...state, busy: true, held: [] }, { type: "picked", path: row.session.path });
  return start(state, attemptAt(row, { mode: "resume" }));
}

const isKeptHere = ({ kept, remote }: Session) => kept && !remote;

function restoring({ path }: Session, { mode, extraArgs = [] }: LaunchRequest): Launch {
  const rest = [...(mode === "fork" ? ["--fork"] : []), ...(extraArgs.length > 0 ? ["--", ...extraArgs] : [])];
  return { program: "ah", args: ["resume", path, "--restore", ...rest], cwd: null, env: {} };
}

export function copyCommand(state: State, { row, request }: Attempt, change: Partial<Launch> = {}): State {
  const launch = launchOf(state.context, row.session, request);
  if ("refused" in launch) return say(state, launch.refused, "error");
  const { session } = row;
  // The agent's own command would not find the session.
  const command =
    isKeptHere(session) && request.mode !== "new" ? restoring(session, request) : { ...launch, ...change };
  const text = shellCommand(command, state.context.host.platform);
  return begin(state, { type: "copy", what: "the command", text });
}

/** Formats a command for display. It is not quoted for a shell. */
function commandText({ program, args, env }: Launch, home: string): string {
  const variables = Object.entries(env).flatMap(([name, value]) => (value ? `${name}=${shortPath(value, home)}` : []));
  const words = [shortPath(program, home), ...args].map((word) => (/^$|\s/.test(word) ? `"${word}"` : word));
  return [...variables, ...words].join(" ");
}

/** Shows what Enter will run, and where. If the line is too long, the id is shortened first. */
export function launchLine(state: State, { row, request }: Attempt, width: number): Line {
  const { session, currentBranch, folderGone } = row;
  const launch = launchOf(state.context, session, request);
  if ("refused" in launch) return [safe(launch.refused, WARNING)];
  if (isKeptHere(session) && !request.extraArgs)
    return truncate([span("Enter offers to restore ah's copy and resume it", DIM)], width);
  const { home } = state.context.host;
  const switched = session.branch && currentBranch && session.branch !== currentBranch;
  const note = folderGone ? " (gone)" : switched ? ` (now on ${currentBranch})` : "";
  if (session.remote) {
    const folder = row.folder === null ? [] : [span(" in ", DIM), safe(row.folder, { color: "blue" })];
    const machine = [span("Enter resumes it on ", DIM), safe(session.remote, { color: "magenta" })];
    return truncate([...machine, ...folder, span(note && " "), safe(note, WARNING)], width);
  }
  const folder = launch.cwd === null ? [] : [span(" in ", DIM), safe(shortPath(launch.cwd, home), { color: "blue" })];
  const lead = state.size.columns >= 72 ? [span(state.demo ? "Enter prints " : "Enter runs ", DIM)] : [];
  const line = (command: string) => [...lead, safe(command), ...folder, span(note && " "), safe(note, WARNING)];
  const command = commandText(launch, home);
  if (lineWidth(line(command)) <= width || session.id.length < 12) return truncate(line(command), width);
  return truncate(line(command.replace(session.id, () => `${session.id.slice(0, 8)}…`)), width);
}
