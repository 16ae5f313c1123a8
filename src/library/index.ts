/** What `import ... from "ah-tui"` gives. */
import { statSync } from "node:fs";
import { expandPath, getCurrentHost } from "../config/host.ts";
import { Connection } from "./connection.ts";
import { HistoryError } from "./error.ts";
import type { EventCursor, EventPage } from "./protocol.ts";
import type { History, OpenOptions } from "./types.ts";

export type {
  Action,
  AgentText as Speech,
  FileChange,
  Kind,
  Notice,
  Prompt,
  ToolCall,
  ToolResult,
} from "../model/event.ts";
export type * from "./types.ts";
export { HistoryError };

function createConnector({ mask, home, env, cwd = ".", ...others }: OpenOptions): () => Connection {
  // A misspelt `mask` must not silently turn masking off.
  const [unknown] = Object.keys(others);
  if (unknown) throw new HistoryError(`There is no option '${unknown}'. Use mask, home, env or cwd.`);
  const host = getCurrentHost();
  const folder = home === undefined ? (env?.HOME ?? host.home) : expandPath(home, host);
  if (home !== undefined && !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new HistoryError(`The home ${folder} is not a folder.`);
  const { PATH, TZ, TMPDIR } = host.env;
  const given = env ?? (home === undefined ? host.env : {});
  const variables = { PATH, TZ, TMPDIR, ...given, HOME: folder, USERPROFILE: folder };
  const setup = { cwd: expandPath(cwd, host), masked: Boolean(mask) };
  return () => new Connection(setup, variables);
}

/** Brings the index up to date, and gives read-only access to the sessions of every agent. */
export async function openHistory(options: OpenOptions = {}): Promise<History> {
  const connect = createConnector(options);
  let connection = connect();
  let closed = false;
  let warnings: readonly string[] = [];
  const call: Connection["call"] = async (method, ...args) => {
    if (closed) throw new HistoryError("The history was closed.");
    // An interrupt that the host program survives ends the other processes of its terminal.
    if (!connection.isOpen) connection = connect();
    return connection.call(method, ...args);
  };
  const history: History = {
    get warnings() {
      return warnings;
    },
    sessions: (filters = {}) => call("sessions", filters),
    session: (name) => call("session", name),
    async *events(session, { from = 0 } = {}) {
      for (let cursor: EventCursor | null = { from }; cursor; ) {
        const { events, next }: EventPage = await call("events", session, cursor);
        yield* events;
        cursor = next;
      }
    },
    find: (query, options = {}) => call("find", query, options),
    search: (pattern, options = {}) => call("search", pattern, options),
    async refresh() {
      warnings = await call("refresh");
    },
    close() {
      closed = true;
      return connection.close();
    },
  };
  try {
    await history.refresh();
    return history;
  } catch (error) {
    await history.close();
    throw error;
  }
}
