/** Finds what the user typed in the text of a Hermes message. */
import { stripElement } from "../shared/elements.ts";

const SUMMARY = /^\[(?:CONTEXT COMPACTION|CONTEXT SUMMARY\])/;
const SUMMARY_END = /^--- END OF CONTEXT SUMMARY .*---$/m;
/** A message that a summary was merged into keeps its own text between these lines. */
const BEFORE_SUMMARY = /^\[PRIOR CONTEXT [^\]]*\]([\s\S]*?)\[END OF PRIOR CONTEXT [^\]]*\]/;
const STEERING_START = "[OUT-OF-BAND USER MESSAGE ";
const STEERING_END = "[/OUT-OF-BAND USER MESSAGE]";
const SKILL = /^\[(?:IMPORTANT|SYSTEM): The user has invoked the "\/?([^"]+)" skill( bundle)?/;
const AUTOMATIC_SKILL = /^\[(?:IMPORTANT|SYSTEM): The "[^"]+" skill is auto-loaded[\s\S]*using the absolute path\./;
/** A note in front of the user's words, or the instructions in front of a scheduled job's task. */
const NOTES =
  /^(?:\[(?:System note: |Note: model was just switched|(?:IMPORTANT|SYSTEM): You are running as a scheduled).*\]\n\s*)+/;
const TASK_LIST = "[Your active task list was preserved";
const GENERATED =
  /^(?:\[(?:System(?: note)?:|SYSTEM:|IMPORTANT:|ASYNC DELEGATION|Background process |Planning state preserved|Continuing toward your standing goal)|Cronjob Response:|You just executed tool calls but returned an empty|You've reached the maximum number of tool-calling)/;

/** Separates a message's own text from a summary that compaction inserted into it. */
export function splitSummary(said: string, isFlagged: boolean): { own: string; hasSummary: boolean } {
  const before = BEFORE_SUMMARY.exec(said)?.[1];
  if (before !== undefined) return { own: before.trim(), hasSummary: true };
  if (!isFlagged && !SUMMARY.test(said)) return { own: said, hasSummary: false };
  return { own: said.split(SUMMARY_END)[1]?.trim() ?? "", hasSummary: true };
}

/** A message typed during a turn is added to the end of a tool's result, or gets a row of its own. */
export function splitSteering(said: string): { rest: string; steering?: string } {
  // The last marker is used, so that output which quotes one is not mistaken for the user's text.
  const start = said.trimEnd().endsWith(STEERING_END) ? said.lastIndexOf(STEERING_START) : -1;
  if (start < 0) return { rest: said };
  const steering = said.slice(said.indexOf("]", start) + 1, said.lastIndexOf(STEERING_END)).trim();
  return { rest: said.slice(0, start).trimEnd(), steering };
}

/** The user's text follows a single skill's text, but precedes a bundle's. */
function findSkillWords(said: string, isBundle: boolean): string {
  const words = isBundle
    ? said.split("\n\n[Loaded as part of the ")[0]?.split("\nUser instruction: ")[1]
    : said.split(" alongside the skill invocation: ").slice(1).at(-1)?.split("\n\n[Runtime note:")[0];
  return words?.trim() ?? "";
}

/** Empty if Hermes wrote all of it. */
export function findTypedText(said: string): string {
  const { rest, steering } = splitSteering(said);
  if (steering && !rest) return steering;
  const own = stripElement(said, "memory-context").trim().replace(NOTES, "").replace(AUTOMATIC_SKILL, "").trim();
  const [, skill, bundle] = SKILL.exec(own) ?? [];
  if (skill) return `/${skill} ${findSkillWords(own, bundle !== undefined)}`.trim();
  return GENERATED.test(own) ? "" : (own.split(TASK_LIST)[0]?.trim() ?? "");
}
