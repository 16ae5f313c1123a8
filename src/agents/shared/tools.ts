/**
 * Describes a tool call in neutral terms. An agent lists its tools in a table:
 *
 *     const parseCall = createCallParser({ shell: run, read_file: read, str_replace: edit, grep: describeBySubject("search") });
 *
 * Agents name the same arguments in a handful of ways, and these descriptions accept them all.
 */
import type { Action, FileChange, PlanStep, Time, ToolCall } from "../../model/event.ts";
import { asList, asRecord, asRecords, asText, asTexts, type Json, parseJson } from "../../model/json.ts";
import { toAbsolutePath } from "../../model/paths.ts";
import { collectArgumentValues } from "./arguments.ts";
import { createAddChange, createReplaceChange } from "./changes.ts";
import { listChangedPaths, parsePatch } from "./patch.ts";

export type CallDetails = Pick<ToolCall, "action" | "command" | "folder" | "subject" | "files" | "changes" | "plan">;
/** `raw` is for tools whose input is not an object. */
export type DescribeTool = (input: Json, cwd: string | undefined, raw: unknown) => CallDetails;

const PATH = ["file_path", "filePath", "path", "absolute_path", "target_file", "notebook_path", "filename", "file"];
const FOLDER = ["workdir", "dir_path", "directory", "working_directory", "working_dir", "cwd"];
const BEFORE = ["old_string", "oldString", "old_str", "oldStr", "old_text", "oldText"];
const AFTER = ["new_string", "newString", "new_str", "newStr", "new_text", "newText", "new_source"];
const CONTENT = ["content", "contents", "file_text", "text"];
const SUBJECT = ["pattern", "query", "url", "description", "regex", "skill", "name", ...PATH, "dir_path", "prompt"];

/** Returns the first of these arguments that is a string. */
export function findTextArgument(input: Json, names: readonly string[]): string | undefined {
  return asText(input[names.find((name) => typeof input[name] === "string") ?? ""]);
}

export const run: DescribeTool = (input, cwd) => {
  const named = findTextArgument(input, FOLDER);
  return {
    action: "run",
    command: findTextArgument(input, ["command", "cmd"]) ?? (asTexts(input.command).join(" ") || undefined),
    folder: named ? toAbsolutePath(named, cwd) : cwd,
  };
};

/** Describes a tool whose subject is one of its arguments, such as a pattern or a URL. */
export function describeBySubject(action: Action, ...names: string[]): DescribeTool {
  return (input) => ({ action, subject: findTextArgument(input, names.length > 0 ? names : SUBJECT) });
}

/** Describes a tool that acts on one file. */
export function describeFileTool(
  action: Action,
  change?: (path: string, input: Json) => FileChange,
  names = PATH,
): DescribeTool {
  return (input, cwd) => {
    const named = findTextArgument(input, names);
    if (!named) return { action };
    const path = toAbsolutePath(named, cwd);
    return { action, files: [path], changes: change && [change(path, input)] };
  };
}

export const read = describeFileTool("read");
export const write = describeFileTool("write", (path, input) =>
  createAddChange(path, findTextArgument(input, CONTENT) ?? ""),
);
export const remove = describeFileTool("edit", (path) => ({ path, kind: "delete", diff: "" }));

/** One replacement, or a list of them under `edits`. */
export const edit = describeFileTool("edit", (path, input) => {
  const edits = Array.isArray(input.edits) ? asRecords(input.edits) : [input];
  return createReplaceChange(
    path,
    edits.map((each) => ({ before: findTextArgument(each, BEFORE) ?? "", after: findTextArgument(each, AFTER) ?? "" })),
  );
});

/** A `*** Begin Patch` text, as the input or in any of its arguments. */
export const patch: DescribeTool = (_, cwd, raw) => {
  const changes = collectArgumentValues(raw).flatMap((value) => (value.includes("*** ") ? parsePatch(value, cwd) : []));
  return { action: "edit", files: listChangedPaths(changes), changes };
};

const STATUSES: readonly (readonly [RegExp, PlanStep["status"]])[] = [
  [/^(pending|todo|not.?started|blocked)$/i, "pending"],
  [/^(in.?progress|active)$/i, "active"],
  [/^(completed?|done)$/i, "done"],
  [/^(deleted|cancell?ed|dropped)$/i, "dropped"],
];

export function parseStepStatus(status: unknown): PlanStep["status"] {
  return STATUSES.find(([pattern]) => pattern.test(asText(status) ?? ""))?.[1];
}

export function parsePlanSteps(items: unknown): PlanStep[] {
  const parseStep = (item: Json) => ({
    text: findTextArgument(item, ["content", "description", "title", "step", "text"]),
    status: parseStepStatus(item.status),
  });
  return asList(items).map((item) => (typeof item === "string" ? { text: item } : parseStep(asRecord(item))));
}

/** Describes a tool that sends the whole checklist with each call. */
export const describeChecklist: DescribeTool = ({ todos, items, plan }) => {
  const given = [todos, items, plan].find(Array.isArray);
  return { action: "plan", plan: given && { steps: parsePlanSteps(given) } };
};

/** With `merge`, the steps update the existing steps that have the same ids. */
export const describeMergedChecklist: DescribeTool = (input, cwd, raw) => {
  const items = asRecords(input.todos);
  if (items.length === 0 && input.merge !== true) return describeChecklist(input, cwd, raw);
  const steps = parsePlanSteps(items).map((step, i) => ({ ...step, id: asText(items[i]?.id) }));
  return { action: "plan", plan: { steps, amends: input.merge === true } };
};

/** A plan written as Markdown. */
export const describeWrittenPlan: DescribeTool = ({ plan }) => ({
  action: "plan",
  plan: asText(plan) ? { text: asText(plan) } : undefined,
});

/** `input` may be an object, the JSON text of one, or plain text. */
export type RawCall = Readonly<{ at: Time; id: unknown; name: unknown; input: unknown; cwd: string | undefined }>;

export function createCallParser(tools: Readonly<Record<string, DescribeTool>>): (call: RawCall) => ToolCall {
  return ({ at, id, name: given, input, cwd }) => {
    const name = asText(given) ?? "";
    const raw = typeof input === "string" && /^\s*\{/.test(input) ? (parseJson(input) ?? input) : input;
    const details = (Object.hasOwn(tools, name) && tools[name]?.(asRecord(raw), cwd, raw)) || { action: "other" };
    return { type: "call", at, id: asText(id) ?? "", name, input: collectArgumentValues(raw), ...details };
  };
}

/** Finds a command's exit status in its output. `pattern` captures the number, and its last match is used. */
export function findExitStatus(output: string, pattern: RegExp): { exitCode?: number; failed: boolean } {
  const code = [...output.matchAll(new RegExp(pattern, `${pattern.flags.replace("g", "")}g`))].at(-1)?.[1];
  return toExitStatus(code === undefined ? undefined : Number(code));
}

export function toExitStatus(code: unknown): { exitCode?: number; failed: boolean } {
  return typeof code === "number" && Number.isSafeInteger(code)
    ? { exitCode: code, failed: code !== 0 }
    : { failed: false };
}
