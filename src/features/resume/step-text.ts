/** Writes the steps of a transcript as plain text for another model. */
import { clip, clipMiddle } from "../../insights/budget.ts";
import { pluralize } from "../../model/amounts.ts";
import type { Message } from "../../model/conversation.ts";
import { getOutcome, isTurnPrompt, type Time } from "../../model/event.ts";
import { sanitizeLine, sanitizeText } from "../../model/safe-text.ts";
import type { CallStep, Step } from "../../model/step.ts";

/** One step's part of a message. */
export type Block = Readonly<{ role: Message["role"]; text: string; at: Time; number: number; startsTurn?: boolean }>;

const LONGEST_TOOL_TEXT = 2000;

/** Returns a copy, since a slice would keep a huge output in memory. That also replaces lone surrogates, which APIs refuse. */
export const cleanText = (text: string) => Buffer.from(sanitizeText(text).trim()).toString();

/** The fence is longer than any inside, so that output cannot pass for the model's own words. */
function fence(text: string): string {
  const isCut = text.length > LONGEST_TOOL_TEXT;
  const shown = sanitizeText(clipMiddle(text, LONGEST_TOOL_TEXT)).trimEnd();
  const marks = "`".repeat((shown.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2) + 1);
  const note = isCut ? `\n[Cut from ${pluralize(text.length, "character")}]` : "";
  return shown === "" ? "" : `\n${marks}\n${shown}\n${marks}${note}`;
}

function formatCall({ name, command, input, changes, result }: CallStep): string {
  const diffs = (result?.changes ?? changes ?? []).flatMap(({ path, diff }) => (diff ? `${path}\n${diff}` : []));
  const call = `[Tool call: ${clip(sanitizeLine(name), 80)}]${fence(command ?? (diffs.length > 0 ? diffs : input).join("\n"))}`;
  if (!result) return `${call}\n[No result was recorded]`;
  return `${call}\n[Tool result: ${getOutcome(result)}]${fence(result.text)}`;
}

function formatStep(step: Step): [role: Block["role"], text: string] | undefined {
  if (step.type === "call") return ["assistant", formatCall(step)];
  const text = step.text?.trim() ?? "";
  if (step.type === "prompt")
    return ["user", step.images ? `${text}\n[${pluralize(step.images, "image")} left out]` : text];
  if (step.type === "reply") return ["assistant", text];
  if (step.type === "unknown") return ["assistant", text && `[Text of unknown author]\n${text}`];
  if (step.type !== "notice") return undefined;
  if (step.notice === "task") return ["user", text];
  if (step.notice === "shell") return ["user", `[The user ran a shell command]${fence(text)}`];
  if (step.notice === "error") return ["assistant", `[The turn ended with an error]${fence(text)}`];
  return step.notice === "interrupted" ? ["assistant", "[Interrupted by the user]"] : undefined;
}

/** Undefined for a step that is not carried over: thinking, a rewound turn, a local command or blank text. */
export function toBlock(step: Step): Block | undefined {
  const [role, written = ""] = (!step.rewound && formatStep(step)) || [];
  const text = cleanText(written);
  const startsTurn = isTurnPrompt(step) || (step.type === "notice" && step.notice === "task");
  return role && text ? { role, text, at: step.at, number: step.number, startsTurn } : undefined;
}
