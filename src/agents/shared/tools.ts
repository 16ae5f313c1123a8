/**
 * Describes a tool call in neutral terms. An agent lists its tools in a table:
 *
 *     const callOf = toolTable({ shell: run, read_file: read, str_replace: edit, grep: about("search") });
 *
 * Agents name the same arguments in a handful of ways, and these descriptions accept them all.
 */
import type { Action, FileChange, PlanStep, Time, ToolCall } from "../../model/event.ts";
import { type Json, list, parseJson, record, records, text, texts } from "../../model/json.ts";
import { absolutePath } from "../../model/paths.ts";
import { argumentValues } from "./arguments.ts";
import { createdFile, replacedIn } from "./changes.ts";
import { changedFiles, patchChanges } from "./patch.ts";

export type Details = Pick<ToolCall, "action" | "command" | "folder" | "subject" | "files" | "changes" | "plan">;
/** `raw` is for tools whose input is not an object. */
export type Describe = (input: Json, cwd: string | undefined, raw: unknown) => Details;

const PATH = ["file_path", "filePath", "path", "absolute_path", "target_file", "notebook_path", "filename", "file"];
const FOLDER = ["workdir", "dir_path", "directory", "working_directory", "working_dir", "cwd"];
const BEFORE = ["old_string", "oldString", "old_str", "oldStr", "old_text", "oldText"];
const AFTER = ["new_string", "newString", "new_str", "newStr", "new_text", "newText", "new_source"];
const CONTENT = ["content", "contents", "file_text", "text"];
const SUBJECT = ["pattern", "query", "url", "description", "regex", "skill", "name", ...PATH, "dir_path", "prompt"];

/** Returns the first of these arguments that is a string. */
export function argument(input: Json, names: readonly string[]): string | undefined {
  return text(input[names.find((name) => typeof input[name] === "string") ?? ""]);
}

export const run: Describe = (input, cwd) => {
  const named = argument(input, FOLDER);
  return {
    action: "run",
    command: argument(input, ["command", "cmd"]) ?? (texts(input.command).join(" ") || undefined),
    folder: named ? absolutePath(named, cwd) : cwd,
  };
};

/** Describes a tool whose subject is one of its arguments, such as a pattern or a URL. */
export function about(action: Action, ...names: string[]): Describe {
  return (input) => ({ action, subject: argument(input, names.length > 0 ? names : SUBJECT) });
}

/** Describes a tool that acts on one file. */
export function onFile(action: Action, change?: (path: string, input: Json) => FileChange, names = PATH): Describe {
  return (input, cwd) => {
    const named = argument(input, names);
    if (!named) return { action };
    const path = absolutePath(named, cwd);
    return { action, files: [path], changes: change && [change(path, input)] };
  };
}

export const read = onFile("read");
export const write = onFile("write", (path, input) => createdFile(path, argument(input, CONTENT) ?? ""));
export const remove = onFile("edit", (path) => ({ path, kind: "delete", diff: "" }));

/** One replacement, or a list of them under `edits`. */
export const edit = onFile("edit", (path, input) => {
  const edits = Array.isArray(input.edits) ? records(input.edits) : [input];
  return replacedIn(
    path,
    edits.map((each) => ({ before: argument(each, BEFORE) ?? "", after: argument(each, AFTER) ?? "" })),
  );
});

/** A `*** Begin Patch` text, as the input or in any of its arguments. */
export const patch: Describe = (_, cwd, raw) => {
  const changes = argumentValues(raw).flatMap((value) => (value.includes("*** ") ? patchChanges(value, cwd) : []));
  return { action: "edit", files: changedFiles(changes), changes };
};

const STATUSES: readonly (readonly [RegExp, PlanStep["status"]])[] = [
  [/^(pending|todo|not.?started|blocked)$/i, "pending"],
  [/^(in.?progress|active)$/i, "active"],
  [/^(completed?|done)$/i, "done"],
  [/^(deleted|cancell?ed|dropped)$/i, "dropped"],
];

export function stepStatus(status: unknown): PlanStep["status"] {
  return STATUSES.find(([pattern]) => pattern.test(text(status) ?? ""))?.[1];
}

export function planSteps(items: unknown): PlanStep[] {
  const stepOf = (item: Json) => ({
    text: argument(item, ["content", "description", "title", "step", "text"]),
    status: stepStatus(item.status),
  });
  return list(items).map((item) => (typeof item === "string" ? { text: item } : stepOf(record(item))));
}

/** Describes a tool that sends the whole checklist with each call. */
export const checklist: Describe = ({ todos, items, plan }) => {
  const given = [todos, items, plan].find(Array.isArray);
  return { action: "plan", plan: given && { steps: planSteps(given) } };
};

/** With `merge`, the steps update the existing steps that have the same ids. */
export const mergedChecklist: Describe = (input, cwd, raw) => {
  const items = records(input.todos);
  if (items.length === 0 && input.merge !== true) return checklist(input, cwd, raw);
  const steps = planSteps(items).map((step, i) => ({ ...step, id: text(items[i]?.id) }));
  return { action: "plan", plan: { steps, amends: input.merge === true } };
};

/** A plan written as Markdown. */
export const writtenPlan: Describe = ({ plan }) => ({
  action: "plan",
  plan: text(plan) ? { text: text(plan) } : undefined,
});

/** `input` may be an object, the JSON text of one, or plain text. */
export type Call = Readonly<{ at: Time; id: unknown; name: unknown; input: unknown; cwd: string | undefined }>;

export function toolTable(tools: Readonly<Record<string, Describe>>): (call: Call) => ToolCall {
  return ({ at, id, name: given, input, cwd }) => {
    const name = text(given) ?? "";
    const raw = typeof input === "string" && /^\s*\{/.test(input) ? (parseJson(input) ?? input) : input;
    const details = (Object.hasOwn(tools, name) && tools[name]?.(record(raw), cwd, raw)) || { action: "other" };
    return { type: "call", at, id: text(id) ?? "", name, input: argumentValues(raw), ...details };
  };
}

/** Finds a command's exit status in its output. `pattern` captures the number, and its last match is used. */
export function exitIn(output: string, pattern: RegExp): { exitCode?: number; failed: boolean } {
  const code = [...output.matchAll(new RegExp(pattern, `${pattern.flags.replace("g", "")}g`))].at(-1)?.[1];
  return exitOf(code === undefined ? undefined : Number(code));
}

export function exitOf(code: unknown): { exitCode?: number; failed: boolean } {
  return typeof code === "number" && Number.isSafeInteger(code)
    ? { exitCode: code, failed: code !== 0 }
    : { failed: false };
}
