/** Finds the tmux pane that a process runs in. */
import { execFile, spawnSync } from "node:child_process";
import { isAbsolute } from "node:path";
import type { Env, Host } from "../../config/host.ts";
import type { TmuxPane } from "../../model/session.ts";
import type { ProcessLookup } from "./process-table.ts";

/** `pid` is the process that tmux started in the pane. */
export type ListedPane = TmuxPane & Readonly<{ pid: number; title: string }>;

const FORMAT = "#{pane_id}\t#{pane_pid}\t#{session_name}:#{window_index}.#{pane_index}\t#{pane_title}";
const TIMEOUT_MS = 1000;

/** `TMUX` is the socket, the server's process id and a session's number. */
export function getTmuxSocket(env: Env): string | undefined {
  return env.TMUX?.replace(/,\d+,-?\d+$/, "") || undefined;
}

/** Without `-u`, tmux replaces tabs and all but ASCII. A relative entry of `PATH` could name anyone's program. */
function describeListing(socket: string, { env }: Host) {
  const PATH = env.PATH?.split(":").filter(isAbsolute).join(":") || "/usr/bin";
  const options = { env: { PATH }, encoding: "utf8", timeout: TIMEOUT_MS } as const;
  return ["tmux", ["-u", "-S", socket, "list-panes", "-a", "-F", FORMAT], options] as const;
}

function parsePanes(output: string, socket: string): ListedPane[] {
  return Array.from(
    output.matchAll(/^(%\d+)\t(\d+)\t([^\t\n]*)\t([^\n]*)/gm),
    ([, id = "", pid, name = "", title = ""]) => ({ socket, id, name, pid: Number(pid), title }),
  );
}

/** A server that does not answer has no panes. */
export function listPanes(socket: string, host: Host): ListedPane[] {
  return parsePanes(spawnSync(...describeListing(socket, host)).stdout ?? "", socket);
}

export function listPanesAsync(socket: string, host: Host): Promise<ListedPane[]> {
  return new Promise((resolve) =>
    execFile(...describeListing(socket, host), (_, output) => resolve(parsePanes(output, socket))),
  );
}

/**
 * Lists a process and those of its ancestors that have the same terminal. A background server has no terminal, and a
 * program in an editor's terminal has another than the editor, so neither is traced to the pane that it descends from.
 */
export function listTerminalAncestry(pid: number, findProcess: ProcessLookup): number[] {
  const first = findProcess(pid);
  const pids: number[] = [];
  for (
    let each = first;
    each?.terminal && each.terminal === first?.terminal && !pids.includes(each.pid);
    each = findProcess(each.parent)
  )
    pids.push(each.pid);
  return pids;
}
