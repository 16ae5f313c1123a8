/**
 * Builders of Claude Code rows. `writeSession` links and dates them:
 *
 *     writeSession(home, [prompt("Fix it"), ...bash("npm test", "1 failed", { exitCode: 1 }), reply("Done")]);
 *
 * A builder's last argument adds to the row or overrides its fields.
 */

export const CWD = "/work/app";
export const MODEL = "claude-sonnet-4-5";
const USAGE = {
  input_tokens: 10,
  output_tokens: 5,
  cache_read_input_tokens: 100,
  cache_creation_input_tokens: 20,
};

let serial = 0;
const createId = (prefix) => `${prefix}_${++serial}`;

/** A session id for a small number. */
export const sessionId = (n) => `${String(n).padStart(8, "0")}-0000-4000-8000-000000000000`;

export const prompt = (content, extra = {}) => ({ type: "user", message: { role: "user", content }, ...extra });

/** One block of a response. `id`, `model` and `usage` go into its message. */
export const response = (block, { id = createId("msg_01AbCdEfGhJkMn"), model = MODEL, usage = {}, ...extra } = {}) => ({
  type: "assistant",
  message: { id, role: "assistant", model, content: [block], usage: { ...USAGE, ...usage } },
  ...extra,
});

export const reply = (text, extra = {}) => response({ type: "text", text }, extra);
export const thinking = (text, extra = {}) => response({ type: "thinking", thinking: text, signature: "c2ln" }, extra);
export const call = (id, name, input, extra = {}) => response({ type: "tool_use", id, name, input }, extra);

export const result = (id, content, { failed = false, ...extra } = {}) =>
  prompt([{ type: "tool_result", tool_use_id: id, content, is_error: failed }], extra);

/** A call and its result. `extra` is for the result. */
export function tool(name, input, output = "ok", extra = {}) {
  const id = createId("toolu");
  return [call(id, name, input), result(id, output, extra)];
}

export const bash = (command, output = "", { exitCode = 0, ...extra } = {}) =>
  tool("Bash", { command }, exitCode ? `Exit code ${exitCode}\n${output}` : output, { failed: exitCode > 0, ...extra });

export const edit = (path, before, after, extra = {}) =>
  tool("Edit", { file_path: path, old_string: before, new_string: after }, "The file has been updated.", extra);

export const attachment = (content, extra = {}) => ({ type: "attachment", attachment: content, ...extra });
export const system = (subtype, extra = {}) => ({ type: "system", subtype, ...extra });
export const customTitle = (title) => ({ type: "custom-title", customTitle: title });
export const aiTitle = (title) => ({ type: "ai-title", aiTitle: title });

const LINKED = new Set(["user", "assistant", "attachment", "system"]);

/**
 * Gives the conversation's rows their common fields: each follows the one before it, a second later.
 * Lists among the rows are flattened. Rows made by separate calls never share a `uuid`.
 */
export function linkRows(rows, { id = sessionId(1), cwd = CWD, at = "2026-03-01T10:00:00Z", ...common } = {}) {
  let parentUuid = null;
  let seconds = 0;
  return rows.flat().map((row) => {
    if (!LINKED.has(row.type)) return row;
    const timestamp = new Date(new Date(at).getTime() + 1000 * seconds++).toISOString();
    const standard = { sessionId: id, cwd, gitBranch: "main", entrypoint: "cli", isSidechain: false };
    const linked = { uuid: createId("row"), parentUuid, timestamp, ...standard, ...common, ...row };
    parentUuid = linked.uuid;
    return linked;
  });
}

/** Where a session's file lies, relative to the home folder. With `agentId`, that of its subagent. */
export function getSessionFile({ id = sessionId(1), cwd = CWD, root = ".claude", agentId = "" } = {}) {
  const stem = `${root}/projects/${cwd.replace(/[^a-zA-Z0-9]/g, "-")}/${id}`;
  return agentId ? `${stem}/subagents/agent-${agentId}.jsonl` : `${stem}.jsonl`;
}

/** Writes a session, or with `agentId` a subagent of session `id`, into a `makeHome()`. Returns the file's full path. */
export function writeSession(home, rows, { root = ".claude", ...options } = {}) {
  const common = "agentId" in options ? { isSidechain: true, ...options } : options;
  return home.write(getSessionFile({ root, ...options }), linkRows(rows, common));
}
