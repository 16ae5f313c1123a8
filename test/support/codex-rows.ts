/** Rows of a Codex rollout. Builders of things that Codex stores twice give both rows; `rollout` flattens them. */

export const CODEX_ID = "019b0000-0000-7000-8000-000000000001";
const START = "2026-03-02T09:00:00.000Z";

export const row = (type, payload, more = {}) => ({ type, payload, ...more });
export const item = (payload, more = {}) => row("response_item", payload, more);
export const event = (type, fields = {}) => row("event_msg", { type, ...fields });
export const completed = (type, fields = {}) => event("item_completed", { item: { type, ...fields } });

export const meta = ({ id = CODEX_ID, cwd = "/work/app", ...more } = {}) =>
  row("session_meta", { id, cwd, source: "cli", git: { branch: "main" }, ...more });
export const context = ({ cwd = "/work/app", model = "gpt-5.5" } = {}) => row("turn_context", { cwd, model });
export const started = (turn_id = "turn") => event("task_started", { turn_id });
export const finished = (more = {}) => event("task_complete", more);
export const aborted = () => event("turn_aborted", { reason: "interrupted" });

export const userItem = (...parts) =>
  item({ type: "message", role: "user", content: parts.map((text) => ({ type: "input_text", text })) });
export const replyItem = (text, more = {}) =>
  item({ type: "message", role: "assistant", content: [{ type: "output_text", text }] }, more);

export const prompt = (text) => [userItem(text), completed("UserMessage", { content: [{ type: "text", text }] })];
export const reply = (text) => [completed("AgentMessage", { content: [{ type: "Text", text }] }), replyItem(text)];
export const thinking = (text) => [
  completed("Reasoning", { summary_text: [text] }),
  item({ type: "reasoning", summary: [{ type: "summary_text", text }], encrypted_content: "gAAAAsealed" }),
];
export const legacyPrompt = (text) => [userItem(text), event("user_message", { message: text, images: [] })];
export const legacyReply = (text) => [event("agent_message", { message: text }), replyItem(text)];

/** A whole turn: a prompt, any rows, and a reply. */
export const turn = (asked, answered, ...between) => [started(), prompt(asked), between, reply(answered), finished()];

export const call = (call_id, name, args, more = {}) =>
  item({ type: "function_call", call_id, name, arguments: JSON.stringify(args), ...more });
export const customCall = (call_id, name, input) => item({ type: "custom_tool_call", call_id, name, input });
export const output = (call_id, text) => item({ type: "function_call_output", call_id, output: text });

export const commandItem = (id, line, text = "", exit_code = 0, more = {}) =>
  completed("CommandExecution", {
    id,
    command: ["/bin/bash", "-lc", line],
    status: exit_code === 0 ? "completed" : "failed",
    aggregated_output: text,
    exit_code,
    duration: { secs: 1, nanos: 500_000_000 },
    ...more,
  });

/** A command that the model ran directly. */
export const command = (id, cmd, text = "", exitCode = 0) => [
  call(id, "exec_command", { cmd }),
  commandItem(id, cmd, text, exitCode),
  output(id, `Chunk ID: 1\nWall time: 1.5000 seconds\nProcess exited with code ${exitCode}\nOutput:\n${text}`),
];

/** A patch that replaces one line of a file. */
export const edit = (id, path, before, after) => [
  customCall(
    id,
    "apply_patch",
    `*** Begin Patch\n*** Update File: ${path}\n@@\n-${before}\n+${after}\n*** End Patch\n`,
  ),
  output(id, `Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\nM ${path}\n`),
];

/** A script in code mode, around the items of what it ran. */
export const script = (id, source, items = [], { status = "completed", printed = "" } = {}) => [
  customCall(id, "exec", source),
  items,
  item({
    type: "custom_tool_call_output",
    call_id: id,
    output: [`Script ${status}\nWall time 0.2 seconds\nOutput:\n`, printed].map((text) => ({
      type: "input_text",
      text,
    })),
  }),
];

/** As in Codex, `input` includes `cached`. */
const toTokenCounts = ({ input = 0, cached = 0, output = 0 }) => ({
  input_tokens: input,
  cached_input_tokens: cached,
  output_tokens: output,
});
export const tokenCount = (last, total = last) =>
  event("token_count", { info: { last_token_usage: toTokenCounts(last), total_token_usage: toTokenCounts(total) } });
export const usageRecord = (response_id, usage) =>
  row("token_usage_record", { response_id, usage: toTokenCounts(usage) });

/** Flattens rows, and gives each an ordinal and a time, `step` milliseconds after the one before. */
export function rollout(rows, { at = START, ordinal = 0, step = 1000 } = {}) {
  return rows.flat(Infinity).map((each, index) => {
    const timestamp = new Date(new Date(at).getTime() + index * step).toISOString();
    const payload = each.type === "session_meta" ? { timestamp, ...each.payload } : each.payload;
    return { timestamp, ordinal: ordinal + index, ...each, payload };
  });
}

/** Where Codex puts a session, from the home folder. `part` is the UUID that a rewind adds. */
export function getRolloutPath(id = CODEX_ID, { at = START, archived = false, part = "" } = {}) {
  const stamp = new Date(at).toISOString().slice(0, 19).replaceAll(":", "-");
  const folder = archived ? "archived_sessions" : `sessions/${stamp.slice(0, 10).replaceAll("-", "/")}`;
  return `.codex/${folder}/rollout-${stamp}-${id}${part && `_${part}`}.jsonl`;
}

/** Writes a session into a home from `makeHome`, and returns its full path. Other options go into its meta. */
export function writeCodex(home, rows, options = {}) {
  const { id = CODEX_ID, at, archived, part, ordinal, step, ...facts } = options;
  return home.write(
    getRolloutPath(id, { at, archived, part }),
    rollout([meta({ id, ...facts }), rows], { at, ordinal, step }),
  );
}
