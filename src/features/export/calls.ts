/** Describes a tool call for an export. */
import { countDiffLines, type LineCounts } from "../../insights/changes.ts";
import { formatDuration, pluralize } from "../../model/amounts.ts";
import {
  type Folders,
  formatChange,
  formatPlan,
  formatPlanStep,
  getRecordedChanges,
  listFileNames,
} from "../../model/call-text.ts";
import { type Action, type CallOutcome, getOutcome, type Plan } from "../../model/event.ts";
import { getBaseName } from "../../model/paths.ts";
import { sanitizeLine, shorten } from "../../model/safe-text.ts";
import { type CallStep, formatCommand } from "../../model/step.ts";

const SUBJECT_LENGTH = 160;

/** One block of an opened call. `language` is a diff's file's, and empty for text that is not highlighted. */
export type CallPart = Readonly<{
  type: "input" | "diff" | "markdown" | "output";
  text: string;
  language?: string;
  title?: string;
}>;

export type ExportedCall = Readonly<{
  type: "call";
  /** The agent's name. */
  author: string;
  action: Action;
  /** The agent's own name for the tool. */
  name: string;
  subject: string;
  /** The subject is a list of files. */
  namesFiles: boolean;
  outcome: CallOutcome;
  /** How it ended, if that is worth saying. */
  status: string;
  lines: LineCounts | null;
  parts: readonly CallPart[];
}>;

/** `clean` makes a text fit to share. */
export type CallContext = Folders & Readonly<{ agent: string; clean(text: string): string }>;

function describeStatus({ result, child }: CallStep): string {
  if (!result) return "no result";
  if (result.failed) return result.cause ?? (result.exitCode ? `failed, exit ${result.exitCode}` : "failed");
  if (child) return pluralize(child.steps, "step");
  if (result.running) return "in the background";
  return result.durationMs && result.durationMs >= 1000 ? formatDuration(result.durationMs) : "";
}

function getSubject(call: CallStep, folders: Folders): string {
  if (call.command) return formatCommand(call.command, folders.cwd);
  const files = call.subject && call.action === "search" ? "" : listFileNames(call, folders).join(", ");
  return files || formatPlan(call) || call.subject || call.input[0] || "";
}

function formatChecklist({ steps = [] }: Plan): string {
  const notes = { pending: "", done: "", active: " (in progress)", dropped: " (dropped)" };
  return steps
    .map(
      (step) =>
        `- [${step.status === "done" ? "x" : " "}] ${sanitizeLine(formatPlanStep(step))}${notes[step.status ?? "pending"]}`,
    )
    .join("\n");
}

/** The highlighter knows its languages by their file extensions too. */
const guessLanguage = (path: string) => /[\w+]{0,12}$/.exec(getBaseName(path).slice(-12))?.[0].toLowerCase() ?? "";

function listParts(call: CallStep, context: CallContext): CallPart[] {
  const { command, plan, input, files = [], result } = call;
  const changes = getRecordedChanges(call).filter(({ diff }) => diff !== "");
  // A diff or a plan stands for the arguments that it was made from.
  const given = !command && (plan || changes.length > 0) ? [] : input;
  // Arguments have no names here, and without one a timeout or an offset says nothing.
  const isShown = (text: string) =>
    text === command || (call.action === "read" && files.length === 1 && text === files[0]);
  const others = given.filter(
    (text) => !isShown(text) && (call.action === "other" || !/^(?:\d+|true|false)$/.test(text)),
  );
  const diffs = changes.map((change): CallPart => {
    const title = command || getRecordedChanges(call).length > 1 ? formatChange(change, context) : undefined;
    return { type: "diff", text: change.diff, language: guessLanguage(change.path), title };
  });
  const [read] = call.action === "read" && files.length === 1 && !command && !result?.failed ? files : [];
  return [
    { type: "input", text: command ?? "", language: "bash" },
    { type: "input", text: others.join("\n") },
    { type: "markdown", text: plan ? `${plan.text ?? ""}\n\n${formatChecklist(plan)}` : "" },
    ...diffs,
    call.action === "delegate" && !result?.failed
      ? { type: "markdown", text: result?.text ?? "" }
      : { type: "output", text: result?.text ?? "", language: read && guessLanguage(context.clean(read)) },
  ];
}

function countChangedLines(call: CallStep): LineCounts | null {
  const diff = getRecordedChanges(call)
    .map((change) => change.diff)
    .join("\n");
  // A failed edit changed nothing.
  return call.result?.failed || diff.trim() === "" ? null : countDiffLines(diff);
}

export function describeCall(call: CallStep, context: CallContext): ExportedCall {
  const { clean } = context;
  const subject = getSubject(call, context);
  const parts = listParts(call, context).map((part) => ({
    ...part,
    text: clean(part.text),
    title: part.title && clean(part.title),
  }));
  return {
    type: "call",
    author: context.agent,
    action: call.action,
    name: shorten(sanitizeLine(clean(call.name)), SUBJECT_LENGTH),
    subject: shorten(sanitizeLine(clean(subject).slice(0, 8 * SUBJECT_LENGTH)), SUBJECT_LENGTH),
    namesFiles: subject === listFileNames(call, context).join(", "),
    outcome: getOutcome(call.result),
    status: describeStatus(call),
    lines: countChangedLines(call),
    parts: parts.filter(({ text }) => text !== ""),
  };
}
