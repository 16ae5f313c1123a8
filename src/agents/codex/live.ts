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

type Client = Readonly<{ client: ProcessInfo; pane: ListedPane | undefined }>;

export const LOCKS = "thread-writer-locks";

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

/** Lists the terminal clients of one Codex home. Where environments cannot be read, all are taken to have ours. */
function listClients(root: string, host: Host): Client[] {
  const processes = listProcesses(host.platform);
  const clients = processes.filter((each) => each.terminal && isTerminalClient(each));
  const findProcess = createProcessLookup(host.platform, processes);
  const listPanesOnce = memoize((socket: string) => listPanes(socket, host));
  return clients.flatMap((client) => {
    // The npm package starts the real program from a script of the same name.
    if (clients.some(({ parent }) => parent === client.pid)) return [];
    const env = readEnvironment(client.pid, host.platform);
    if (env && !isSameFolder(env.CODEX_HOME || join(env.HOME ?? "", ".codex"), root)) return [];
    const socket = getTmuxSocket(env ?? host.env);
    const ancestry = listTerminalAncestry(client.pid, findProcess);
    return { client, pane: socket ? listPanesOnce(socket).find(({ pid }) => ancestry.includes(pid)) : undefined };
  });
}

/** Returns nothing unless the evidence leaves one session. The title comes first, since `/new` outdates the arguments. */
function findShownSession(
  { client, pane }: Client,
  ids: readonly string[],
  names: ReadonlyMap<unknown, string | undefined>,
  root: string,
  host: Host,
): string | undefined {
  if (!pane) return undefined;
  const titled = ids.filter((id) => showsName(pane.title, names.get(id)));
  if (titled.length === 1 && names.get(titled[0])) return titled[0];
  const resumed = findResumedId(client);
  // The user can configure a title that names no session.
  if (resumed && (titled.length > 0 ? titled : ids).includes(resumed)) return resumed;
  const here = titled.length > 0 ? readWorkingFolder(client.pid, host.platform) : undefined;
  const local = titled.filter((id) => here && isSameFolder(here, readRolloutFolder(root, id) ?? here));
  return local.length === 1 ? local[0] : undefined;
}

export function addTerminals(sessions: LiveSession[], root: string, disk: TrackedFs, host: Host): LiveSession[] {
  if (sessions.every(({ pid }) => pid === null)) return sessions;
  const terminals = listClients(root, host);
  const names = terminals.some(({ pane }) => pane) ? readTitles(root, disk) : new Map();
  const server = readServerPid(root);
  const shown = terminals.map((terminal) => {
    const ids = sessions.flatMap(({ id, pid }) => (pid === server || pid === terminal.client.pid ? id : []));
    return findShownSession(terminal, ids, names, root, host);
  });
  return sessions.map((live) => {
    const [only, another] = terminals.filter((_, index) => shown[index] === live.id);
    if (!only && live.pid === server && !shown.includes(undefined)) return { ...live, detached: true };
    if (!only?.pane || another) return live;
    const terminal = { pid: only.client.pid, socket: only.pane.socket, pane: only.pane.id };
    return isWaitingTitle(only.pane.title)
      ? { ...live, terminal, state: "waiting", waitingFor: "approval" }
      : { ...live, terminal };
  });
}

export function listLocks(root: string, disk: TrackedFs): string[] {
  return disk.list(join(root, LOCKS)).flatMap(({ name, path }) => (/^[^.].*\.lock$/.test(name) ? path : []));
}

/** A background server may hold the lock after the terminal has closed, so a lock only means "loaded". */
export function listCodexLiveSessions(root: string, disk: TrackedFs, _host: Host, hidden = false): LiveSession[] {
  const held = findLockedFiles(listLocks(root, disk), { hidden });
  return held.map(({ path, pid }) => ({ id: basename(path, ".lock"), pid, state: "loaded" }));
}
