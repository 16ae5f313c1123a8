/**
 * Finds the user's text inside a tool result: a reason for refusing the call, or the answers to a question. Related
 * agents use the same wordings, so one list serves them all.
 */
import type { ToolResult } from "../../model/event.ts";
import { asList, asRecord, asText, isRecord, parseJson } from "../../model/json.ts";

const REASONS = [
  // Claude Code.
  /^The user doesn't want to [^\n]{0,400}?(?:the user said|reason for the rejection):(.*?)(?:\n\nNote: The user's next message.*)?$/s,
  // opencode and Kilo Code.
  /^(?:Error: )?The user rejected permission [^\n]{0,100}?with the following feedback:(.*)/s,
  // Copilot CLI.
  /^The user rejected this tool call\. User feedback:(.*)/s,
  // Kimi Code.
  /^Tool "[^"\n]*" was not run because the user rejected the approval request\. Reason:(.*?)(?: Try a different approach — .*)?$/s,
];
/** Gemini CLI does not count a rejected plan as a failure. */
const PLAN_FEEDBACK = /^Plan rejected\. User feedback:(.*?)(?:\n\nThe plan is stored at: .*)?$/s;
/** Claude Code writes this in place of a reason, with the answers that had been given by then. */
const CLARIFYING = "The user wants to clarify these questions.";

const PAIRS = /^(?:User has answered your questions?|Your questions? ha(?:ve|s) been answered|The user answered): "/;
const PAIRS_END = /\. (?:You can now continue with|Read the answers carefully)[^\n]*\s*$/;
const ANSWER_END = /"(?: selected preview:| user notes: |$)/;

/** Reads `"question"="answer"` pairs, each of which can be followed by a preview and by notes. Nothing is escaped. */
function parsePairs(output: string): string[] {
  const parts = output.replace(PAIRS_END, "").split('"="').slice(1);
  return parts.flatMap((part, index) => {
    const next = index < parts.length - 1 ? part.lastIndexOf(', "') : -1;
    const own = next < 0 ? part : part.slice(0, next);
    const [answer = ""] = own.split(ANSWER_END, 1);
    return [answer, own.split(" user notes: ")[1] ?? ""];
  });
}

/** Gemini CLI and Kimi Code give a string per question, and Codex a list. OpenClaw nests the table one level more. */
function parseAnswerTable(output: string): string[] {
  const { answers } = asRecord(parseJson(output));
  const table = isRecord(asRecord(answers).answers) ? asRecord(answers).answers : answers;
  return Object.values(asRecord(table))
    .flatMap((answer) => (isRecord(answer) ? asList(answer.answers) : answer))
    .flatMap((answer) => asText(answer)?.replace(/^user_note: /, "") ?? []);
}

/** Cursor gives the ids of the chosen options, what was typed, or both. */
function parseCursorAnswers(output: string): string[] {
  return output
    .split(/^Question [^\n]*?: /m)
    .slice(1)
    .filter((answer) => answer.trim() !== "No answer provided")
    .flatMap((answer) => /^Selected option\(s\) (.*?)(?:, freeform: (.*))?$/s.exec(answer)?.slice(1) ?? answer)
    .filter(Boolean);
}

/** Vibe prints its answers as Python prints a list of dictionaries. */
function parsePythonAnswers(output: string): string[] {
  return Array.from(output.matchAll(/, 'answer': (['"])((?:\\.|[^\\])*?)\1, 'is_other'/g), ([, , answer = ""]) =>
    answer.replace(/\\([nt'"\\])/g, (_, sign: string) => ({ n: "\n", t: "\t" })[sign] ?? sign),
  );
}

/** Droid numbers the questions, and puts each answer on the line below. */
function parseQuestionnaire(output: string): string[] {
  return output.split(/^\d+\. \[question\] /m).flatMap((part) => /^\[answer\] (.*)/ms.exec(part)?.slice(1) ?? []);
}

function findAnswers(output: string): string[] {
  if (PAIRS.test(output)) return parsePairs(output);
  if (output.startsWith("{")) return parseAnswerTable(output);
  if (output.startsWith("User questions responses:")) return parseCursorAnswers(output);
  if (/^\d+\. \[question\] /.test(output)) return parseQuestionnaire(output);
  if (/^(?:cancelled: False\n)?answers: \[\{/.test(output)) return parsePythonAnswers(output);
  const appended = output.search(/^\{\s*"status": ?"answered"/m);
  if (appended > 0) return parseAnswerTable(output.slice(appended));
  // Qwen Code.
  if (output.startsWith("User has provided the following answers:"))
    return output.split(/^\*\*[^\n]*?\*\*: /m).slice(1);
  // The second wording is Copilot CLI's.
  return (PLAN_FEEDBACK.exec(output) ?? /^User (?:responded|selected): (.*)/s.exec(output))?.slice(1) ?? [];
}

function findReasons(output: string): string[] {
  const reason = REASONS.map((pattern) => pattern.exec(output)?.[1])
    .find(Boolean)
    ?.trim();
  if (reason?.startsWith(CLARIFYING))
    return Array.from(reason.matchAll(/^ {2}Answer: (.*)/gm), (match) => match[1] ?? "");
  return reason ? [reason] : [];
}

/**
 * `isAnswer` means that the call asked the user a question. Any file or command could print these wordings, so they
 * count only in the result of such a call, or of a call that never ran.
 */
export function findRemark({ text: output, failed, exitCode }: ToolResult, isAnswer: boolean): string | undefined {
  const reasons = (failed || isAnswer) && exitCode === undefined ? findReasons(output) : [];
  const words = reasons.length === 0 && isAnswer ? findAnswers(output) : reasons;
  const given = words.map((each) => each.trim()).filter((each) => each && each !== "Unanswered");
  return [...new Set(given)].join("\n") || undefined;
}
