/** Formats the end of a conversation as Markdown. Messages are quoted, and each tool call takes one line. */

import { clip, clipMiddle, takeWhileFits } from "../../insights/budget.ts";
import { summarizeFailure } from "../../insights/key-lines.ts";
import { pluralize } from "../../model/amounts.ts";
import { shortenPath } from "../../model/paths.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import type { CallStep, Step } from "../../model/step.ts";
import { type DigestSubject, formatBlockquote, formatInlineCode } from "../digest/digest-markdown.ts";

/** One message takes at most this part of the budget, so that the newest ones always fit. */
const MESSAGE_SHARE = 1 / 5;
const LONGEST_CALL = 240;
/** Only the last calls of a sequence are shown, so that a long turn leaves space for the messages. */
const BUDGET_PER_CALL = 1600;

const SPEAKERS = { prompt: "User", reply: "Agent", unknown: "Unknown author" };
const NOTICES = {
  task: "Parent agent",
  shell: "User, in the shell",
  command: "User's command",
  error: "Error",
  interrupted: "Interrupted",
  compacted: "The agent compacted its context here",
  copied: "The conversation up to here was copied from another session",
};

/** `hasResults` is true if any call in the session has a result. Some formats record none. */
export type ConversationSubject = DigestSubject & Readonly<{ hasResults: boolean }>;

function formatCall(step: CallStep, { session, home, hasResults }: ConversationSubject): string {
  const { name, command, files, subject, result } = step;
  const target = command ?? (files?.map((file) => shortenPath(file, home, session.cwd)).join(" ") || subject);
  const line = `- ${clip(sanitizeLine(name), 80)}${target?.trim() ? ` ${formatInlineCode(clip(target, LONGEST_CALL))}` : ""}`;
  if (!result) return hasResults ? `${line} (no result)` : line;
  if (result.cause) return `${line} (${result.cause})`;
  return result.failed ? `${line} failed: ${formatInlineCode(clip(summarizeFailure(result), LONGEST_CALL))}` : line;
}

function formatMessage(step: Exclude<Step, CallStep>, longest: number): string | null {
  if (step.type === "thinking") return null;
  const images =
    step.type === "prompt" && step.images ? ` (with ${pluralize(step.images, "image")}, not included)` : "";
  const label = `**${step.type === "notice" ? NOTICES[step.notice] : SPEAKERS[step.type]}**${images}`;
  const bare = step.type === "notice" && (step.notice === "compacted" || step.notice === "interrupted");
  const text = bare ? "" : (step.text ?? "").trim();
  if (text === "") return step.type === "notice" || images ? label : null;
  return `${label}\n\n${formatBlockquote(clipMiddle(text, longest))}`;
}

/** `newestFirst` is read only until the budget is used up. */
export function formatRecent(newestFirst: Iterable<Step>, subject: ConversationSubject, budget: number): string {
  let whole = false;
  function* generateBlocks(): Generator<string> {
    let calls: string[] = [];
    let earlier = 0;
    function* flushCalls(): Generator<string> {
      const rest = earlier > 0 ? [`- … ${pluralize(earlier, "earlier tool call")}`] : [];
      if (calls.length > 0) yield [...rest, ...calls.reverse()].join("\n");
      [calls, earlier] = [[], 0];
    }
    for (const step of newestFirst) {
      if (step.rewound) continue;
      if (step.type === "call") {
        if (calls.length < Math.floor(budget / BUDGET_PER_CALL)) calls.push(formatCall(step, subject));
        else earlier += 1;
        continue;
      }
      const block = formatMessage(step, Math.floor(budget * MESSAGE_SHARE));
      if (block !== null) yield* [...flushCalls(), block];
    }
    yield* flushCalls();
    whole = true;
  }
  const shown = takeWhileFits(generateBlocks(), budget, (block) => block.length + 2).reverse();
  return [...(whole ? [] : ["(The conversation before this is left out.)"]), ...shown].join("\n\n");
}
