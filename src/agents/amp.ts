import { basename, join } from "node:path";
import type { Time, ToolResult, Usage } from "../model/event.ts";
import { asList, asNumber, asRecord, asRecords, asText, asTime, isRecord, type Json } from "../model/json.ts";
import type { Agent, Recorder, Source } from "./agent.ts";
import { ampFormat } from "./known-formats.ts";
import { findAmpTargets } from "./setup-targets.ts";
import { collectArgumentValues } from "./shared/arguments.ts";
import { countImages, joinBlockTexts, parseSpeechBlock, toBlocks } from "./shared/blocks.ts";
import { createSourceWithCompanions } from "./shared/companions.ts";
import { readDocument } from "./shared/documents.ts";
import { createUsage, createUserEntry } from "./shared/events.ts";
import { getConfigHome, getDataHome, getLocalAppData } from "./shared/folders.ts";
import { parseUriPath } from "./shared/source-paths.ts";
import { defineTools } from "./shared/tool-table.ts";
import { describeBySubject, findTextArgument, toExitStatus } from "./shared/tools.ts";

const parseCall = defineTools(
  {
    run: ["Bash", "shell_command"],
    read: ["Read", "read_file"],
    edit: ["edit_file"],
    write: ["create_file"],
    patch: ["apply_patch"],
    search: ["Grep", "finder", "list_directory"],
    delegate: ["Task"],
    checklist: ["todo_write"],
  },
  {
    glob: describeBySubject("search", "filePattern", "pattern"),
    web_search: describeBySubject("fetch", "objective", "query"),
    read_web_page: describeBySubject("fetch", "url"),
    oracle: describeBySubject("delegate", "task"),
  },
);

const CAUSES = new Map<unknown, ToolResult["cause"]>([
  ["cancelled", "cancelled"],
  ["rejected-by-user", "refused"],
]);

function parseResult(block: Json, at: Time): ToolResult {
  const { status, result, error, reason } = asRecord(block.run);
  const { exitCode, failed } = toExitStatus(asRecord(result).exitCode);
  const said = findTextArgument(asRecord(result), ["content", "output", "diff"]);
  return {
    type: "result",
    at,
    callId: asText(block.toolUseID) ?? "",
    text: said ?? collectArgumentValues(result ?? asRecord(error).message ?? error ?? reason).join("\n"),
    failed: failed || status === "error" || CAUSES.has(status),
    cause: CAUSES.get(status),
    exitCode,
  };
}

function parseUsage(usage: Json, at: Time): Usage {
  const { model, inputTokens, outputTokens, cacheReadInputTokens, cacheCreationInputTokens } = usage;
  return createUsage(at, model, [inputTokens, outputTokens, cacheReadInputTokens, cacheCreationInputTokens]);
}

/**
 * Older threads have a ledger of all requests, including those for titles and for tools that call a model. An entry is
 * counted unless a message or a subagent's thread already has its tokens.
 */
function parseLedger({ usageLedger, messages }: Json): Usage[] {
  const answers = asRecords(messages).filter(({ role }) => role === "assistant");
  const identify = (model: unknown, input: unknown, output: unknown) =>
    `${asText(model)} ${asNumber(input)} ${asNumber(output)}`;
  const counted = new Set<unknown>(
    answers.flatMap(({ messageId, usage }) =>
      isRecord(usage) ? [messageId ?? null, identify(usage.model, usage.inputTokens, usage.outputTokens)] : [],
    ),
  );
  return asRecords(asRecord(usageLedger).events).flatMap((entry): Usage | [] => {
    const { input, output } = asRecord(entry.tokens);
    const isAnswer = (entry.operationType ?? "inference") === "inference";
    const isCounted = (isAnswer && counted.has(entry.toMessageId)) || counted.has(identify(entry.model, input, output));
    if (isCounted || entry.subagentThreadID) return [];
    const usage = createUsage(asTime(entry.timestamp), entry.model, [input, output]);
    return { ...usage, purpose: isAnswer ? undefined : "background" };
  });
}

function readUser({ content, meta }: Json, out: Recorder): void {
  const at = asTime(asRecord(meta).sentAt);
  for (const block of asRecords(content)) if (block.type === "tool_result") out.add(parseResult(block, at));
  for (const entry of createUserEntry(at, joinBlockTexts(content), countImages(content))) out.add(entry);
}

function readAssistant({ content, usage, state }: Json, cwd: string | undefined, out: Recorder): void {
  const at = asTime(asRecord(usage).timestamp);
  for (const block of toBlocks(content)) {
    const { id, name, input } = block;
    const event = block.type === "tool_use" ? parseCall({ at, id, name, input, cwd }) : parseSpeechBlock(block, at);
    if (event) out.add(event);
  }
  if (isRecord(usage)) out.add(parseUsage(usage, at));
  if (asRecord(state).type === "cancelled") out.add({ type: "notice", at, notice: "interrupted" });
  out.facts({ model: asText(asRecord(usage).model) });
}

function readThread({ path }: Source, out: Recorder): undefined {
  const thread = asRecord(readDocument(path));
  if (!Array.isArray(thread.messages)) throw new Error("not a thread: it has no messages");
  const { trees, platform } = asRecord(asRecord(thread.env).initial);
  const [first, ...others] = asRecords(trees);
  const cwd = parseUriPath(first?.uri);
  for (const folder of others.flatMap(({ uri }) => parseUriPath(uri) ?? [])) out.folder(folder);
  out.facts({
    id: asText(thread.id) || basename(path, ".json"),
    cwd,
    title: asText(thread.title),
    branch: asText(asRecord(first?.repository).ref)?.replace(/^refs\/heads\//, ""),
    createdAt: asTime(thread.created) ?? undefined,
    automated: asText(asRecord(platform).client)?.includes("Execute Mode"),
  });
  for (const message of asList(thread.messages)) {
    out.count?.(asRecord(message));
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
    [getDataHome(host), ...(host.platform === "win32" ? [getLocalAppData(host)] : [])].map((at) => join(at, "amp")),
  places: (root) => [join(root, "threads")],
  sources: (root, disk) =>
    disk
      .list(join(root, "threads"))
      .flatMap(({ name, path }) => (/^T-.*\.json$/.test(name) ? createSourceWithCompanions(name, path, [], disk) : [])),
  read: readThread,
  setupTargets: findAmpTargets,
  instructions: { homes: (host) => [join(getConfigHome(host), "amp")], global: { instruction: ["AGENTS.md"] } },
  childEnv: { session: "AMP_CURRENT_THREAD_ID" },
  program: "amp",
  installedAt: ({ home }) => [join(home, ".amp/bin/amp"), join(home, ".local/bin/amp")],
  resume: ({ id }) => ["threads", "continue", id],
  start: () => [],
};
