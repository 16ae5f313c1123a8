import type { FileChange, PlanStep, ToolCall } from "../../model/event.ts";
import { type Json, parseJson, record, records, text, texts } from "../../model/json.ts";
import { absolutePath } from "../../model/paths.ts";
import { argumentValues } from "../shared/arguments.ts";
import { changedFiles, patchChanges } from "../shared/patch.ts";

/** The fields of a call other than its id and time. */
export type Deed = Omit<ToolCall, "type" | "at" | "id">;
type Meaning = Omit<Deed, "name" | "input">;

const SHELL = /(^|[/\\])(ba|z|da|k|fi|pw|power)?sh(ell)?(\.exe)?$/i;
const SCRIPT_FLAG = /^-(l?c|command)$/i;
const PATCH_COMMAND = /^\s*(?:cd (?:"([^"]+)"|'([^']+)'|(\S+)) && )?apply_?patch\s/;
const STATUSES = new Map<unknown, PlanStep["status"]>([
  ["pending", "pending"],
  ["in_progress", "active"],
  ["completed", "done"],
]);

const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Returns the command as a user would type it, without the `bash -lc` wrapper. */
export function commandLine(command: unknown): string {
  if (typeof command === "string") return command;
  const words = texts(command);
  const wrapped = words.length >= 3 && SHELL.test(words[0] ?? "") && SCRIPT_FLAG.test(words.at(-2) ?? "");
  return wrapped ? (words.at(-1) ?? "") : words.map(quoted).join(" ");
}

export function editing(changes: readonly FileChange[]): Meaning {
  const onlyAdds = changes.length > 0 && changes.every(({ kind }) => kind === "add");
  return { action: onlyAdds ? "write" : "edit", files: changedFiles(changes), changes };
}

/** Codex intercepts a patch that is sent as a shell command, and applies it itself. */
function running(args: Json, cwd: string | undefined): Meaning {
  const workdir = text(args.workdir) ?? text(args.working_directory);
  const folder = workdir ? absolutePath(workdir, cwd) : cwd;
  const [program, patch] = texts(args.command);
  if (program === "apply_patch" && patch) return editing(patchChanges(patch, folder));
  const command = commandLine(args.cmd ?? args.command);
  const match = PATCH_COMMAND.exec(command);
  const entered = match?.[1] ?? match?.[2] ?? match?.[3];
  const changes = match ? patchChanges(command, entered ? absolutePath(entered, folder) : folder) : [];
  return changes.length > 0 ? editing(changes) : { action: "run", command, folder };
}

function meaningOf(name: string, args: Json, cwd: string | undefined): Meaning {
  switch (name) {
    case "shell":
    case "shell_command":
    case "exec_command":
    case "local_shell":
    case "container.exec":
      return running(args, cwd);
    case "apply_patch":
      return editing(patchChanges(text(args.input) ?? "", cwd));
    case "update_plan": {
      const steps = records(args.plan).map((step) => ({ text: text(step.step), status: STATUSES.get(step.status) }));
      return { action: "plan", subject: text(args.explanation), plan: { steps } };
    }
    case "view_image":
      return { action: "read", files: texts([args.path]).map((path) => absolutePath(path, cwd)) };
    case "spawn_agent":
      return { action: "delegate", subject: text(args.task_name) ?? firstLine(args.message) };
    case "web_search":
      return { action: "fetch", subject: text(args.query) ?? texts(args.queries)[0] ?? text(args.url) };
    default:
      return { action: "other", subject: firstLine(args.input) };
  }
}

function firstLine(value: unknown): string | undefined {
  return /\S.{0,200}/.exec(text(value) ?? "")?.[0];
}

export function deedOf(name: string, args: Json, cwd: string | undefined): Deed {
  const meaning = meaningOf(name, args, cwd);
  // The joined command line replaces its separate words, so that a search can span them.
  const { cmd: _cmd, command: _command, ...rest } = args;
  const input = meaning.command === undefined ? argumentValues(args) : [meaning.command, ...argumentValues(rest)];
  return { name, input, ...meaning };
}

/** The call that a response item makes, if it makes one. */
export function deedOfItem(item: Json, cwd: string | undefined): Deed | undefined {
  const { type: _type, ...action } = record(item.action);
  if (item.type === "local_shell_call") return deedOf("local_shell", action, cwd);
  if (item.type === "web_search_call") return deedOf("web_search", action, cwd);
  if (item.type !== "function_call" && item.type !== "custom_tool_call") return undefined;

  const namespace = text(item.namespace);
  const server = namespace?.startsWith("mcp__") ? `${namespace.replace(/__$/, "")}__` : "";
  const raw = item.arguments ?? item.input;
  const parsed = item.type === "function_call" && typeof raw === "string" ? parseJson(raw) : raw;
  const args = typeof parsed === "object" ? record(parsed) : { input: raw };
  return deedOf(server + (text(item.name) ?? "tool"), args, cwd);
}
