/** Formats the end of a conversation as Markdown. Messages are quoted, and each tool call takes one line. */

import { clip, clipMiddle, within } from "../../insights/budget.ts";
import { gistOfFailure } from "../../insights/gist.ts";
import { counted } from "../../model/amounts.ts";
import { shortPath } from "../../model/paths.ts";
import { safeLine } from "../../model/safe-text.ts";
import type { CallStep, Step } from "../../model/step.ts";
import { code, quoted, type Subject } from "../digest/digest-markdown.ts";

const LONGEST_MESSAGE = 4000;
const LONGEST_CALL = 240;
/** Only the last calls of a sequence are shown, so that a long turn leaves space for the messages. */
const CALLS_IN_A_ROW = 12;

const SPEAKERS = { prompt: "User", reply: "Agent", unknown: "Unknown author" };
const NOTICES = {
  task: "Parent agent",
  shell: "User, in the shell",
  command: "User's command",
  error: "Error",
  interrupted: "Interrupted",
  compacted: "The agent compacted its context here",
};

/** `hasResults` is true if any call in the session has a result. Some formats record none. */
export type Told = Subject & Readonly<{ hasResults: boolean }>;

function callLine({ name, command, files, subject, result }: CallStep, { session, home, hasResults }: Told): string {
  const target = command ?? (files?.map((file) => shortPath(file, home, session.cwd)).join(" ") || subject);
  const line = `- ${clip(safeLine(name), 80)}${target?.trim() ? ` ${code(clip(target, LONGEST_CALL))}` : ""}`;
  if (!result) return hasResults ? `${line} (no result)` : line;
  if (result.cause) return `${line} (${result.cause})`;
  return result.failed ? `${line} failed: ${code(clip(gistOfFailure(result), LONGEST_CALL))}` : line;
}

function said(step: Exclude<Step, CallStep>): string | null {
  if (step.type === "thinking") return null;
  const images = step.type === "prompt" && step.images ? ` (with ${counted(step.images, "image")}, not included)` : "";
  const label = `**${step.type === "notice" ? NOTICES[step.notice] : SPEAKERS[step.type]}**${images}`;
  const bare = step.type === "notice" && (step.notice === "compacted" || step.notice === "interrupted");
  const text = bare ? "" : (step.text ?? "").trim();
  if (text === "") return step.type === "notice" || images ? label : null;
  return `${label}\n\n${quoted(clipMiddle(text, LONGEST_MESSAGE))}`;
}

/** `newestFirst` is read only until the budget is used up. */
export function recentConversation(newestFirst: Iterable<Step>, subject: Told, budget: number): string {
  let whole = false;
  function* blocks(): Generator<string> {
    let calls: string[] = [];
    let earlier = 0;
    function* endOfCalls(): Generator<string> {
      const rest = earlier > 0 ? [`- … ${counted(earlier, "earlier tool call")}`] : [];
      if (calls.length > 0) yield [...rest, ...calls.reverse()].join("\n");
      [calls, earlier] = [[], 0];
    }
    for (const step of newestFirst) {
      if (step.rewound) continue;
      if (step.type === "call") {
        if (calls.length < CALLS_IN_A_ROW) calls.push(callLine(step, subject));
        else earlier += 1;
        continue;
      }
      const block = said(step);
      if (block !== null) yield* [...endOfCalls(), block];
    }
    yield* endOfCalls();
    whole = true;
  }
  const shown = within(blocks(), budget, (block) => block.length + 2).reverse();
  return [...(whole ? [] : ["(The conversation before this is left out.)"]), ...shown].join("\n\n");
}
