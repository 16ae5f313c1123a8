/**
 * No file links a Codex terminal to its session, and no rollout records a request for approval. In tmux, the pane's
 * title shows both, as in `[ ! ] Action Required | NAME | PROJECT`.
 */
import { basename, join } from "node:path";
import type { Host } from "../../config/host.ts";
import { isSameFolder } from "../../config/same-folder.ts";
import { memoize } from "../../model/memoize.ts";
import type { LiveSession } from "../../model/session.ts";
import { findLockedFiles } from "../shared/locks.ts";
import {
  createProcessLookup,
  listProcesses,
  type ProcessInfo,
  readEnvironment,
  readWorkingFolder,
} from "../shared/process-table.ts";
import { getTmuxSocket, type ListedPane, listPanes, listTerminalAncestry } from "../shared/tmux-panes.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";
import { readRolloutFolder } from "./ancestry.ts";
import { findResumedId, isTerminalClient, readServerPid } from "./daemon.ts";
import { readTitles } from "./sources.ts";

type Terminal = Readonly<{ client: ProcessInfo; pane: ListedPane }>;

/** The mark between the brackets blinks. */
const WAITING = /^\[ . \] Action Required(?: \| |$)/;
const SPINNER = /^[\u2800-\u28ff] /;

export const isWaitingTitle = (title: string) => WAITING.test(title);

const collapseSpaces = (text: string) => text.trim().replace(/\s+/g, " ");

/** A long name is cut and ends in dots. A session without a name has only its project in the title. */
function showsName(title: string, name: string | undefined): boolean {
  const shown = /^(.*) \| /.exec(title.replace(WAITING, "").replace(SPINNER, ""))?.[1];
  if (shown === undefined || name === undefined) return shown === name;
  const whole = collapseSpaces(name);
  return whole === shown || (shown.endsWith("...") && whole.startsWith(shown.slice(0, -3)));
}

/** Where a process's environment cannot be read, only the server that `ah` itself runs in is known. */
function findSocket(client: ProcessInfo, root: string, host: Host): string | undefined {
  const env = readEnvironment(client.pid, host.platform);
  if (!env) return getTmuxSocket(host.env);
  return isSameFolder(env.CODEX_HOME || join(env.HOME ?? "", ".codex"), root) ? getTmuxSocket(env) : undefined;
}

function listTerminals(root: string, host: Host): Terminal[] {
  const processes = listProcesses(host.platform);
  const clients = processes.filter((each) => each.terminal && isTerminalClient(each));
  const findProcess = createProcessLookup(host.platform, processes);
  const listPanesOnce = memoize((socket: string) => listPanes(socket, host));
  return clients.flatMap((client) => {
    // The npm package starts the real program from a script of the same name.
    if (clients.some(({ parent }) => parent === client.pid)) return [];
    const socket = findSocket(client, root, host);
    const ancestry = listTerminalAncestry(client.pid, findProcess);
    const pane = socket && listPanesOnce(socket).find(({ pid }) => ancestry.includes(pid));
    return pane ? { client, pane } : [];
  });
}

/** Returns nothing unless the evidence leaves one session. The title comes first, since `/new` outdates the arguments. */
function findShownSession(
  { client, pane }: Terminal,
  ids: readonly string[],
  names: ReadonlyMap<unknown, string | undefined>,
  root: string,
  host: Host,
): string | undefined {
  const titled = ids.filter((id) => showsName(pane.title, names.get(id)));
  if (titled.length === 1 && names.get(titled[0])) return titled[0];
  const resumed = findResumedId(client);
  // The user can configure a title that names no session.
  if (resumed && (titled.length > 0 ? titled : ids).includes(resumed)) return resumed;
  const here = titled.length > 0 ? readWorkingFolder(client.pid, host.platform) : undefined;
  const local = titled.filter((id) => here && isSameFolder(here, readRolloutFolder(root, id) ?? here));
  return local.length === 1 ? local[0] : undefined;
}

function addTerminals(sessions: LiveSession[], root: string, disk: TrackedFs, host: Host): LiveSession[] {
  const terminals = listTerminals(root, host);
  if (terminals.length === 0) return sessions;
  const [names, server] = [readTitles(root, disk), readServerPid(root)];
  const shown = terminals.map((terminal) => {
    const ids = sessions.flatMap(({ id, pid }) => (pid === server || pid === terminal.client.pid ? id : []));
    return findShownSession(terminal, ids, names, root, host);
  });
  return sessions.map((live) => {
    const [only, another] = terminals.filter((_, index) => shown[index] === live.id);
    if (!only || another) return live;
    const terminal = { pid: only.client.pid, socket: only.pane.socket, pane: only.pane.id };
    return isWaitingTitle(only.pane.title)
      ? { ...live, terminal, state: "waiting", waitingFor: "approval" }
      : { ...live, terminal };
  });
}

/** A background server may hold the lock after the terminal has closed, so a lock only means "loaded". */
export function listCodexLiveSessions(root: string, disk: TrackedFs, host: Host, hidden = false): LiveSession[] {
  const locks = disk.list(join(root, "thread-writer-locks")).filter(({ name }) => /^[^.].*\.lock$/.test(name));
  const held = findLockedFiles(
    locks.map((lock) => lock.path),
    { hidden },
  );
  const sessions = held.map(({ path, pid }): LiveSession => ({ id: basename(path, ".lock"), pid, state: "loaded" }));
  return sessions.some(({ pid }) => pid !== null) ? addTerminals(sessions, root, disk, host) : sessions;
}
