import { basename, join } from "node:path";
import type { Time, ToolResult, Usage } from "../model/event.ts";
import { isRecord, type Json, list, number, record, records, text, time } from "../model/json.ts";
import type { Agent, Recorder, Source } from "./agent.ts";
import { ampFormat } from "./known-formats.ts";
import { wireAmp } from "./setup-targets.ts";
import { argumentValues } from "./shared/arguments.ts";
import { blocksOf, contentText, imageCount, speechOf } from "./shared/blocks.ts";
import { withCompanions } from "./shared/companions.ts";
import { readDocument } from "./shared/documents.ts";
import { configHome, dataHome, localAppData } from "./shared/folders.ts";
import { pathOfUri } from "./shared/source-paths.ts";
import { about, argument, checklist, edit, exitOf, patch, read, run, toolTable, write } from "./shared/tools.ts";

const callOf = toolTable({
  Bash: run,
  shell_command: run,
  Read: read,
  read_file: read,
  edit_file: edit,
  create_file: write,
  apply_patch: patch,
  Grep: about("search"),
  glob: about("search", "filePattern", "pattern"),
  finder: about("search"),
  list_directory: about("search"),
  web_search: about("fetch", "objective", "query"),
  read_web_page: about("fetch", "url"),
  Task: about("delegate"),
  oracle: about("delegate", "task"),
  todo_write: checklist,
});

const CAUSES = new Map<unknown, ToolResult["cause"]>([
  ["cancelled", "cancelled"],
  ["rejected-by-user", "refused"],
]);

function resultOf(block: Json, at: Time): ToolResult {
  const { status, result, error, reason } = record(block.run);
  const { exitCode, failed } = exitOf(record(result).exitCode);
  const said = argument(record(result), ["content", "output", "diff"]);
  return {
    type: "result",
    at,
    callId: text(block.toolUseID) ?? "",
    text: said ?? argumentValues(result ?? record(error).message ?? error ?? reason).join("\n"),
    failed: failed || status === "error" || CAUSES.has(status),
    cause: CAUSES.get(status),
    exitCode,
  };
}

function usageOf(usage: Json, at: Time): Usage {
  return {
    type: "usage",
    at,
    model: text(usage.model) ?? null,
    input: number(usage.inputTokens) ?? null,
    output: number(usage.outputTokens) ?? null,
    cacheRead: number(usage.cacheReadInputTokens) ?? null,
    cacheWrite: number(usage.cacheCreationInputTokens) ?? null,
  };
}

/**
 * Older threads have a ledger of all requests, including those for titles and for tools that call a model. An entry is
 * counted unless a message or a subagent's thread already has its tokens.
 */
function parseLedger({ usageLedger, messages }: Json): Usage[] {
  const answers = records(messages).filter(({ role }) => role === "assistant");
  const identify = (model: unknown, input: unknown, output: unknown) =>
    `${text(model)} ${number(input)} ${number(output)}`;
  const counted = new Set<unknown>(
    answers.flatMap(({ messageId, usage }) =>
      isRecord(usage) ? [messageId ?? null, identify(usage.model, usage.inputTokens, usage.outputTokens)] : [],
    ),
  );
  return records(record(usageLedger).events).flatMap((entry): Usage | [] => {
    const { input, output } = record(entry.tokens);
    const isAnswer = (entry.operationType ?? "inference") === "inference";
    const isCounted = (isAnswer && counted.has(entry.toMessageId)) || counted.has(identify(entry.model, input, output));
    if (isCounted || entry.subagentThreadID) return [];
    const usage = usageOf({ model: entry.model, inputTokens: input, outputTokens: output }, time(entry.timestamp));
    return { ...usage, purpose: isAnswer ? undefined : "background" };
  });
}

function readUser({ content, meta }: Json, out: Recorder): void {
  const at = time(record(meta).sentAt);
  for (const block of records(content)) if (block.type === "tool_result") out.add(resultOf(block, at));
  const typed = contentText(content);
  const images = imageCount(content) || undefined;
  if (typed.trim() || images) out.add({ type: "prompt", at, text: typed, images });
}

function readAssistant({ content, usage, state }: Json, cwd: string | undefined, out: Recorder): void {
  const at = time(record(usage).timestamp);
  for (const block of blocksOf(content)) {
    const { id, name, input } = block;
    const event = block.type === "tool_use" ? callOf({ at, id, name, input, cwd }) : speechOf(block, at);
    if (event) out.add(event);
  }
  if (isRecord(usage)) out.add(usageOf(usage, at));
  if (record(state).type === "cancelled") out.add({ type: "notice", at, notice: "interrupted" });
  out.facts({ model: text(record(usage).model) });
}

function readThread({ path }: Source, out: Recorder): undefined {
  const thread = record(readDocument(path));
  if (!Array.isArray(thread.messages)) throw new Error("not a thread: it has no messages");
  const { trees, platform } = record(record(thread.env).initial);
  const [first, ...others] = records(trees);
  const cwd = pathOfUri(first?.uri);
  for (const folder of others.flatMap(({ uri }) => pathOfUri(uri) ?? [])) out.folder(folder);
  out.facts({
    id: text(thread.id) || basename(path, ".json"),
    cwd,
    title: text(thread.title),
    branch: text(record(first?.repository).ref)?.replace(/^refs\/heads\//, ""),
    createdAt: time(thread.created) ?? undefined,
    automated: text(record(platform).client)?.includes("Execute Mode"),
  });
  for (const message of list(thread.messages)) {
    out.count?.(record(message));
    if (!isRecord(message)) out.skip();
    else if (message.role === "user") readUser(message, out);
    else if (message.role === "assistant") readAssistant(message, cwd, out);
  }
  for (const usage of parseLedger(thread)) out.add(usage);
}

export const amp: Agent = {
  id: "amp",
  name: "Amp",
  short: "am",
  color: "red",
  checked: "files",
  known: ampFormat,
  records: ["tools", "thinking", "tokens", "plans"],
  variables: [],
  roots: (host) =>
    [dataHome(host), ...(host.platform === "win32" ? [localAppData(host)] : [])].map((at) => join(at, "amp")),
  places: (root) => [join(root, "threads")],
  sources: (root, disk) =>
    disk
      .list(join(root, "threads"))
      .flatMap(({ name, path }) => (/^T-.*\.json$/.test(name) ? withCompanions(name, path, [], disk) : [])),
  read: readThread,
  wire: wireAmp,
  instructions: { homes: (host) => [join(configHome(host), "amp")], global: { instruction: ["AGENTS.md"] } },
  tellsChildren: { session: "AMP_CURRENT_THREAD_ID" },
  program: "amp",
  installedAt: ({ home }) => [join(home, ".amp/bin/amp"), join(home, ".local/bin/amp")],
  resume: ({ id }) => ["threads", "continue", id],
  start: () => [],
};
