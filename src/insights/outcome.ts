/** Classifies an unsuccessful call. The indexer stores the result, so every command reports the same outcome. */
import type { ToolResult } from "../model/event.ts";
import { listOutputLines } from "./key-lines.ts";

const joinPatterns = (...patterns: string[]) => new RegExp(patterns.join("|"), "i");

const REFUSED = joinPatterns(
  "\\buser (has )?(rejected|denied|declined|dismissed|did not allow|doesn't want to|specified a rule|chose to skip)",
  "\\b(rejected|denied|declined|skipped|blocked) by (the |a )?(user|policy|(\\w+ )?hook)",
  "^(exec command|patch) rejected",
  "^(The )?tool (call|use|execution) was not approved",
  "^Permission (to use|for this|denied and could not request) ",
  "^\\w+ requested permissions to ",
  "^This (bash )?command (requires|contains multiple operations.*requires?) approval",
  "^(Hook )?PreToolUse:\\S+ (hook|denied)",
  "^(Blocked: |Tool execution (was )?(blocked|denied|not permitted))",
  "^\\S+ is temporarily unavailable, so auto mode",
);
const CANCELLED = joinPatterns(
  "^Sibling tool call errored",
  "^(Cancell?ed: parallel tool call|\\[Operation cancell?ed\\]|Skipp(ed|ing tool.*) due to )",
  "^((the |this )?(tool( call| use| execution)?|command|operation|request|task) )?(was )?(aborted|cancell?ed|interrupted)( by (the )?user\\b| before |\\.?$)",
  "^(The )?user (has )?(aborted|cancell?ed|interrupted) ",
);
/** These follow whatever a command had printed by then. */
const INTERRUPTED = /^(\[Request interrupted by user.*|Command aborted|aborted by user.*|User aborted the command)$/m;
/** A shell reports 128 plus the number of the signal. This is SIGINT, which Ctrl-C sends. */
const INTERRUPT_STATUS = 130;
const EDGE = 300;

function findCause({ text, exitCode = 0 }: ToolResult): ToolResult["cause"] {
  const opening = text.slice(0, EDGE).replace(/^\s*(<tool_use_error>|Error: )?|<\/tool_use_error>\s*$/g, "");
  // A command that ran to its end may print any of these words itself.
  if (exitCode <= 0 && REFUSED.test(opening)) return "refused";
  if (exitCode <= 0 && CANCELLED.test(opening)) return "cancelled";
  const wasStopped = exitCode === INTERRUPT_STATUS || INTERRUPTED.test(`${opening}\n${text.slice(-EDGE)}`);
  return wasStopped ? "cancelled" : undefined;
}

/** These programs exit with 1 to say "no". */
const PROBE =
  /^(?:\S*\/)?(?:[efz]?grep|rg|ag|ack|findstr|diff|cmp|test|\[\[?|which|type|command -v|pgrep|pkill|lsof|git (?:-C \S+ |--no-pager )*(?:grep|check-ignore|merge-base --is-ancestor|diff(?= .*--(?:quiet|exit-code|no-index))|config(?=(?: --\S+)* [\w.-]+(?: 2>\S+)?$)))(?: |$)/;
/** What may stand before a program without changing its status. */
const PREFIX = /^(?:(?:\w+=\S*|sudo|env|time|timeout \d\S*) +)+/;
const HARMLESS = /^(?:cd|echo|printf|pwd)\b/;
const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs;
const COMPLAINT = /^(?:\S+: .*(?:No such file|Permission denied|command not found|no matches found|error)|fatal:)/i;
const LONGEST_PROBE = 4000;

/**
 * Whether a line's exit status comes from a probe, a program that exits with 1 to say "no". It is `maybe` if an earlier
 * command of a `&&` list could have failed instead.
 */
export type ProbeCertainty = "surely" | "maybe";

/** It runs for every command that is indexed, which is too often for the shell parser. */
export function detectProbe(command: string | undefined): ProbeCertainty | undefined {
  if (command === undefined || command.length > LONGEST_PROBE) return undefined;
  const bare = command.replace(QUOTED, "_").replace(/[\s;]+(?:done[\s;]*)?$/, "");
  const list = (bare.split(/[;\n]/).at(-1) ?? "").replace(/^\s*do /, "").split("&&");
  const deciding = list.map((pipeline) => (pipeline.split("|").at(-1) ?? "").trim().replace(PREFIX, ""));
  if (!deciding.some((each) => PROBE.test(each))) return undefined;
  if (deciding.every((each) => PROBE.test(each) || HARMLESS.test(each))) return "surely";
  return PROBE.test(deciding.at(-1) ?? "") ? "maybe" : undefined;
}

function isNegativeAnswer(result: ToolResult, probe: ProbeCertainty | undefined): boolean {
  if (result.exitCode === undefined) return /^No (matches|files|results) found\b.{0,200}$/i.test(result.text);
  if (result.exitCode !== 1 || !probe) return false;
  const lines = listOutputLines(result.text);
  return probe === "surely" ? !lines.some((line) => COMPLAINT.test(line)) : lines.length === 0;
}

/** Adds the cause of a failure, or clears `failed` if a search merely found nothing. */
export function classifyResult(result: ToolResult, probe?: ProbeCertainty): ToolResult {
  if (!result.failed) return result;
  // Some formats have one status for both causes, so the text comes first.
  const cause = findCause(result) ?? result.cause;
  if (cause) return { ...result, cause };
  return isNegativeAnswer(result, probe) ? { ...result, failed: false } : result;
}
