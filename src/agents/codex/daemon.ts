/**
 * Codex's terminals are clients of one background server, which keeps a session's lock after its terminal has quit.
 * Nothing on disk says which terminal shows which session, so that is inferred from the running processes.
 */
import { join } from "node:path";
import type { Host } from "../../config/host.ts";
import { isSameFolder } from "../../config/same-folder.ts";
import { asNumber } from "../../model/json.ts";
import type { LiveSession, Session } from "../../model/session.ts";
import { listProcesses, type ProcessInfo, readWorkingFolder } from "../shared/process-table.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";

const SESSION_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;
const HEADLESS_COMMANDS = ["app-server", "exec", "mcp-server"];
const FOLDER_OPTION = /^(-C|--cd)/;

export function isTerminalClient({ program, words }: ProcessInfo): boolean {
  // Under Node, the subcommand is the third word.
  return program === "codex" && !words.slice(1, 3).some((word) => HEADLESS_COMMANDS.includes(word));
}

export function findResumedId({ words }: ProcessInfo): string | undefined {
  return words.includes("resume") ? words.find((word) => SESSION_ID.test(word)) : undefined;
}

export function readServerPid(root: string): number | undefined {
  return asNumber(new TrackedFs().json(join(root, "app-server-daemon", "daemon.pid")).pid);
}

function mayShow(client: ProcessInfo, session: Session, { platform }: Host): boolean {
  const { pid, words } = client;
  const resumed = findResumedId(client);
  if (resumed) return resumed === session.id;
  // A fork names its parent, and shows a new session.
  if (words.includes("fork") && words.includes(session.id)) return false;
  if (session.cwd === null || words.some((word) => FOLDER_OPTION.test(word))) return true;
  const folder = readWorkingFolder(pid, platform);
  return folder === undefined || isSameFolder(folder, session.cwd);
}

export function isDetached(session: Session, { pid, terminal, detached }: LiveSession, host: Host): boolean {
  if (terminal || pid !== readServerPid(session.root)) return false;
  return (
    detached || !listProcesses(host.platform).some((each) => isTerminalClient(each) && mayShow(each, session, host))
  );
}
