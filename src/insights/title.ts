/** Chooses the title of a session that has no name, entry by entry. */
import type { Entry, Prompt } from "../model/event.ts";
import { collapseWhitespace, shorten } from "../model/safe-text.ts";
import { TITLE_LENGTH } from "../model/session.ts";
import { parseHandoffPrompt } from "./handoff-prompt.ts";

/** The first informative text of each kind. */
export type TitleCandidates = { command?: string; prompt?: string; plan?: string; reply?: string; call?: string };

/** Only this much of a text is looked at, however long it is. */
const EXAMINED_LENGTH = 20 * TITLE_LENGTH;

const SMALL_TALK = new Set(
  `hi hello hey hiya yo there again morning good hola bonjour salut hallo ciao привет 你好 こんにちは 안녕 claude codex gemini
  yes yeah yep yup y no nope n ok okay k sure fine great cool nice thanks thank thx you please pls q quit exit
  continue resume proceed carry on ahead do it that this both all and option lets let's sounds looks lgtm 继续 好的 是`.split(
    /\s+/,
  ),
);

/** What an agent saves in place of a title when its request for one fails. */
const ERROR_MESSAGE =
  /^(API Error(:| \(|$)|Invalid API key\b.*(login|key$)|Credit balance is too low$|Prompt is too long$|Claude AI usage limit|Request timed out\.?$|You've hit your \w* ?limit|Error: \d{3}\b)|run \/login/;

/** Some agents name a session by the start of its first prompt, even one that nobody typed. */
const PREAMBLE =
  /^(You are taking over from a session|Implement the following plan\b|This session is being continued from)/;

const GREETING_REPLY = /\b(how (can|may) I (help|assist)|what (would you like|can I (do|help))|ready to help)\b/i;
const PLAN_LABEL = /^(?:(?:implementation |proposed )?plan\b(?: for\b)?\s*(?:[:–—-]\s*|$))/i;
const SECTION_NAME = /^(context|summary|overview|goals?|problem|background|objective|steps)\W*$/i;
const BARE_COMMAND = /^\/[\w:.-]+$/;

const LINKS: readonly (readonly [RegExp, string])[] = [
  [/\/(?:pull|pulls|merge_requests|pull-requests|pullrequest)\/(\d+)/, "PR #"],
  [/\/issues\/(\d+)/, "issue #"],
  [/\/discussions\/(\d+)/, "discussion #"],
  [/\/(?:actions\/runs|pipelines)\/(\d+)/, "run "],
  [/\/(?:issue|browse)\/([A-Z][A-Z\d]+-\d+)/, ""],
  [/\/commit\/([\da-f]{7})/, "commit "],
];

function shortenLinks(text: string): string {
  return text.replace(/(\b(?:PR|issue|commit) )?https?:\/\/\S*[^\s.,;:!?)>\]"'`]/gi, (whole, word = "") => {
    for (const [pattern, label] of LINKS) {
      const number = pattern.exec(whole)?.[1];
      if (number) return (word.toLowerCase() === label.toLowerCase().replace("#", "") ? "" : word) + label + number;
    }
    return whole;
  });
}

/** False for a greeting, a yes or no, and the number or letter of a menu's choice. */
function isInformative(text: string): boolean {
  if (text.length > 60) return true;
  const words = text.toLowerCase().match(/[\p{L}\p{N}\p{M}']+/gu) ?? [];
  return words.some((word) => !SMALL_TALK.has(word) && !/^(\d+[a-f]?|[a-f])$/.test(word));
}

/** The first heading that names the work, or else the first line of text. */
function findPlanHeading(plan: string): string | undefined {
  const lines = plan.split("\n");
  const start = lines.findIndex((line) => /^#{1,6} /.test(line));
  return lines
    .slice(start < 0 ? Number(/:\s*$/.test(lines[0] ?? "")) : start)
    .map((line) => collapseWhitespace(line.replace(/^#+ /, "")).replace(PLAN_LABEL, ""))
    .find((line) => isInformative(line) && !SECTION_NAME.test(line));
}

/** Returns the title that a prompt suggests, at full length. */
export function describePrompt({ text, role }: Pick<Prompt, "text" | "role">): string | undefined {
  if (role === "remark") return undefined;
  const handoff = parseHandoffPrompt(text);
  const own = handoff ? handoff.note : role === "carried" ? findPlanHeading(text) : text;
  const line = collapseWhitespace(shortenLinks(own ?? "")).replace(/^(?:\[Image #\d+\] ?)+|^(?:\d|[A-Fa-f])\) /, "");
  return BARE_COMMAND.test(line) || isInformative(line) ? line : undefined;
}

const shortenTitle = (line: string | undefined) => (line ? shorten(line, TITLE_LENGTH) : undefined);
const takeExaminedPart = (text = "") => text.trimStart().slice(0, EXAMINED_LENGTH);

export function addTitleCandidates(found: TitleCandidates, entry: Entry): void {
  if (found.prompt !== undefined) return;
  if (entry.type === "prompt" || (entry.type === "notice" && entry.notice === "task")) {
    const role = entry.type === "prompt" ? entry.role : undefined;
    const title = shortenTitle(describePrompt({ text: takeExaminedPart(entry.text), role }));
    if (title && BARE_COMMAND.test(title)) found.command ??= title;
    else found.prompt = title;
  } else if (entry.type === "call") {
    if (entry.plan?.text) found.plan ??= shortenTitle(findPlanHeading(takeExaminedPart(entry.plan.text)));
    found.call ??= shortenTitle(collapseWhitespace(takeExaminedPart(entry.command ?? entry.subject)));
  } else if (entry.type === "reply" || entry.type === "unknown") {
    if (entry.proposal) found.plan ??= shortenTitle(findPlanHeading(takeExaminedPart(entry.text)));
    const line = found.reply === undefined ? collapseWhitespace(takeExaminedPart(entry.text)) : "";
    if (isInformative(line) && !GREETING_REPLY.test(line.slice(0, 100))) found.reply = shortenTitle(line);
  }
}

/** A command without arguments opens many sessions, so what was asked next follows it. */
export function chooseTitle({ command, prompt, plan, reply, call }: TitleCandidates): string {
  const subject = prompt ?? plan;
  const opening = command && subject?.startsWith(command) ? undefined : command;
  return shortenTitle([opening, subject].filter(Boolean).join(" · ")) ?? reply ?? call ?? "(untitled)";
}

/** Converts a name that an agent or the user gave into a title. */
export function cleanGivenTitle(name: string | undefined): string | undefined {
  const line = shortenTitle(collapseWhitespace(takeExaminedPart(name)));
  return line === undefined || ERROR_MESSAGE.test(line) || PREAMBLE.test(line) ? undefined : line;
}
