import type { FileChange, ToolCall } from "../../model/event.ts";
import { asRecord, asRecords, asText, asTexts, type Json, parseJson } from "../../model/json.ts";
import { toAbsolutePath } from "../../model/paths.ts";
import { collectArgumentValues } from "../shared/arguments.ts";
import { listChangedPaths, parsePatch } from "../shared/patch.ts";
import { parseStepStatus } from "../shared/tools.ts";

/** The fields of a call other than its id and time. */
export type CallFields = Omit<ToolCall, "type" | "at" | "id">;
type CallAction = Omit<CallFields, "name" | "input">;

const SHELL = /(^|[/\\])(ba|z|da|k|fi|pw|power)?sh(ell)?(\.exe)?$/i;
const SCRIPT_FLAG = /^-(l?c|command)$/i;
const PATCH_COMMAND = /^\s*(?:cd (?:"([^"]+)"|'([^']+)'|(\S+)) && )?apply_?patch\s/;

const getFirstLine = (value: unknown) => /\S.{0,200}/.exec(asText(value) ?? "")?.[0];
const quoteWord = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Returns the command as a user would type it, without the `bash -lc` wrapper. */
export function formatCommandLine(command: unknown): string {
  if (typeof command === "string") return command;
  const words = asTexts(command);
  const wrapped = words.length >= 3 && SHELL.test(words[0] ?? "") && SCRIPT_FLAG.test(words.at(-2) ?? "");
  return wrapped ? (words.at(-1) ?? "") : words.map(quoteWord).join(" ");
}

export function describeEdit(changes: readonly FileChange[]): CallAction {
  const onlyAdds = changes.length > 0 && changes.every(({ kind }) => kind === "add");
  return { action: onlyAdds ? "write" : "edit", files: listChangedPaths(changes), changes };
}

/** Codex intercepts a patch that is sent as a shell command, and applies it itself. */
function describeCommand(args: Json, cwd: string | undefined): CallAction {
  const workdir = asText(args.workdir) ?? asText(args.working_directory);
  const folder = workdir ? toAbsolutePath(workdir, cwd) : cwd;
  const [program, patch] = asTexts(args.command);
  if (program === "apply_patch" && patch) return describeEdit(parsePatch(patch, folder));
  const command = formatCommandLine(args.cmd ?? args.command);
  const match = PATCH_COMMAND.exec(command);
  const entered = match?.[1] ?? match?.[2] ?? match?.[3];
  const changes = match ? parsePatch(command, entered ? toAbsolutePath(entered, folder) : folder) : [];
  return changes.length > 0 ? describeEdit(changes) : { action: "run", command, folder };
}

function describeAction(name: string, args: Json, cwd: string | undefined): CallAction {
  switch (name) {
    case "shell":
    case "shell_command":
    case "exec_command":
    case "local_shell":
    case "container.exec":
      return describeCommand(args, cwd);
    case "apply_patch":
      return describeEdit(parsePatch(asText(args.input) ?? "", cwd));
    case "update_plan": {
      const steps = asRecords(args.plan).map(({ step, status }) => ({
        text: asText(step),
        status: parseStepStatus(status),
      }));
      return { action: "plan", subject: asText(args.explanation), plan: { steps } };
    }
    case "view_image":
      return { action: "read", files: asTexts([args.path]).map((path) => toAbsolutePath(path, cwd)) };
    case "spawn_agent":
      return { action: "delegate", subject: asText(args.task_name) ?? getFirstLine(args.message) };
    case "web_search":
      return { action: "fetch", subject: asText(args.query) ?? asTexts(args.queries)[0] ?? asText(args.url) };
    default:
      return { action: "other", subject: getFirstLine(args.input) };
  }
}

export function createCallFields(name: string, args: Json, cwd: string | undefined): CallFields {
  const meaning = describeAction(name, args, cwd);
  // The joined command line replaces its separate words, so that a search can span them.
  const { cmd: _cmd, command: _command, ...rest } = args;
  const input =
    meaning.command === undefined ? collectArgumentValues(args) : [meaning.command, ...collectArgumentValues(rest)];
  return { name, input, ...meaning };
}

/** The call that a response item makes, if it makes one. */
export function parseCallItem(item: Json, cwd: string | undefined): CallFields | undefined {
  const { type: _type, ...action } = asRecord(item.action);
  if (item.type === "local_shell_call") return createCallFields("local_shell", action, cwd);
  if (item.type === "web_search_call") return createCallFields("web_search", action, cwd);
  if (item.type !== "function_call" && item.type !== "custom_tool_call") return undefined;

  const namespace = asText(item.namespace);
  const server = namespace?.startsWith("mcp__") ? `${namespace.replace(/__$/, "")}__` : "";
  const raw = item.arguments ?? item.input;
  const parsed = item.type === "function_call" && typeof raw === "string" ? parseJson(raw) : raw;
  const args = typeof parsed === "object" ? asRecord(parsed) : { input: raw };
  return createCallFields(server + (asText(item.name) ?? "tool"), args, cwd);
}
