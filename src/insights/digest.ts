/** Summarizes a session's requests, actions and unfinished work, by rule and in one pass. */

import { getOutcome, isFileEdit, isTurnPrompt, type Time } from "../model/event.ts";
import { collapseWhitespace, sanitizeLine, sanitizeText } from "../model/safe-text.ts";
import type { Ending } from "../model/session-fields.ts";
import type { CallStep, Step } from "../model/step.ts";
import { tap } from "../model/tap.ts";
import { clip, clipMiddle } from "./budget.ts";
import { type ChangedFile, collectChanges } from "./changes.ts";
import { buildChecklist, isOnlyUnticked, listOpenItems } from "./checklist.ts";
import { type CallFailure, FailureTracker, findMaskedFailure } from "./failures.ts";
import { findUnfinishedWork, summarizeFailure } from "./key-lines.ts";

/** A prompt with the last reply to it. `number` is the entry's. */
export type DigestTurn = Readonly<{
  number: number;
  at: Time;
  asked: string;
  answer: string | null;
  inherited: boolean;
}>;

/** `outcome` and `number` are those of its last run. It is unknown in a session that records no results. */
export type CommandSummary = Readonly<{
  number: number;
  command: string;
  runs: number;
  outcome: "ok" | "failed" | "refused" | "cancelled" | "no result" | "unknown";
}>;

export type Digest = Readonly<{
  turns: readonly DigestTurn[];
  /** The last reply. */
  conclusion: string | null;
  /** The session ends with that reply. */
  concluded: boolean;
  unfinished: readonly string[];
  files: readonly ChangedFile[];
  /** In the order of their last run, as are the failures. */
  commands: readonly CommandSummary[];
  failures: readonly CallFailure[];
  /** Files that were read and not changed. */
  read: readonly string[];
}>;

const LONGEST_MESSAGE = 8000;
const LONGEST_CALL = 1000;

/** A copy, since a slice would keep the whole text that it was cut from in memory. */
const copyExcerpt = (text: string, limit: number) =>
  Buffer.from(sanitizeText(clipMiddle(text.trim(), limit))).toString();

function describeCall({ command, name, files, subject }: CallStep): string {
  return copyExcerpt(command ?? `${name} ${files?.join(" ") || subject || ""}`, LONGEST_CALL);
}

class CallAccumulator {
  readonly commands = new Map<string, CommandSummary>();
  readonly failures = new FailureTracker();
  readonly read = new Set<string>();
  count = 0;
  sincePlan = 0;
  /** The calls of the last turn that have no result. */
  unanswered: string[] = [];

  addToCounts(step: CallStep): void {
    this.count += 1;
    this.sincePlan = step.plan ? 0 : this.sincePlan + 1;
  }

  add(step: CallStep & Step): void {
    const { number, result, action, files = [] } = step;
    const call = describeCall(step);
    const masked = result && !result.failed ? findMaskedFailure(step, result) : undefined;
    const outcome = masked ? "failed" : getOutcome(result);
    if (step.command?.trim()) {
      const earlier = this.commands.get(call);
      this.commands.delete(call);
      const runs = (earlier?.runs ?? 0) + 1;
      const shown = outcome === "unanswered" ? "no result" : outcome;
      this.commands.set(call, { number, command: call, runs, outcome: shown });
    }
    if (!result && action !== "plan") this.unanswered.push(call);
    const key = isFileEdit(step) && files.length > 0 ? `\n${files.join("\n")}` : `${step.folder ?? ""}\0${call}`;
    if (result && outcome === "failed") {
      const output = copyExcerpt(summarizeFailure(result), LONGEST_CALL);
      this.failures.addFailure(key, { number, call, output }, step, result, masked);
    }
    if (result && outcome === "ok") this.failures.addSuccess(key, number, step, result);
    if (action === "read" && !result?.failed) for (const file of files) this.read.add(file);
  }
}

/** How the transcript ends, if it is cut short. */
function describeEarlyEnd(last: Step | undefined): string[] {
  if (last?.type === "prompt") return ["The last prompt has no reply."];
  if (last?.type === "call") return ["The last turn ends on a tool call, without a reply."];
  if (last?.type !== "notice") return [];
  if (last.notice === "interrupted") return ["The last turn was interrupted."];
  return last.notice === "error" ? [`It ended on an error: ${clip(sanitizeLine(last.text ?? "unknown"), 300)}`] : [];
}

/**
 * Skips rewound turns and a fork's inherited calls. `collectFiles` must consume every step. `ending` is the session's
 * ending, which is needed because some agents finish a turn with calls after the reply. Steps before the entry `from`
 * count only for the changed files and the checklist.
 */
export function buildDigest(
  steps: Iterable<Step>,
  collectFiles = (all: Iterable<Step>) => collectChanges(all).files,
  ending?: Ending,
  from = 0,
): Digest {
  const turns: DigestTurn[] = [];
  const plans: Step[] = [];
  const calls = new CallAccumulator();
  let conclusion: string | null = null;
  let last: Step | undefined;
  let hasResults = false;

  function add(step: Step): void {
    const { type, number, at, inherited } = step;
    const notice = type === "notice" ? step.notice : null;
    if (isTurnPrompt(step) || (type === "notice" && notice === "task")) {
      const asked = copyExcerpt(step.text ?? "", LONGEST_MESSAGE) || "(an image)";
      turns.push({ number, at, asked, answer: null, inherited });
      calls.unanswered = [];
    } else if (type === "reply" && step.text.trim() !== "") {
      conclusion = copyExcerpt(step.text, LONGEST_MESSAGE);
      calls.failures.addReply(conclusion);
      const turn = turns.pop();
      if (turn) turns.push({ ...turn, answer: conclusion });
    } else if (type === "call") {
      if (!inherited) calls.add(step);
    } else if (notice !== "interrupted" && notice !== "error") return;
    last = step;
  }

  function observe(step: Step): void {
    hasResults ||= step.type === "call" && step.result !== null;
    if (step.rewound) return;
    if (step.type === "call" && step.plan) plans.push(step);
    if (step.type === "call" && !step.inherited) calls.addToCounts(step);
    if (step.number >= from) add(step);
  }

  const files = collectFiles(tap(steps, observe));
  const changed = new Set(files.map(({ path }) => path));
  const failures = calls.failures.all;
  // One call may still be running. Several without any result mean a format that records none.
  const silent = !hasResults && (calls.count > 1 || last?.type !== "call" || ending === "finished");
  const commands = [...calls.commands.values()].map(
    (ran): CommandSummary => (silent ? { ...ran, outcome: "unknown" } : ran),
  );
  const failing = calls.failures.listFailingChecks(turns.at(-1)?.number ?? -1);
  const concluded = last?.type === "reply" || (last?.type === "call" && ending === "finished");
  const checklist = buildChecklist(plans);
  const open = concluded && isOnlyUnticked(checklist, calls.sincePlan) ? [] : listOpenItems(checklist);
  const unfinished = [
    ...(concluded ? [] : describeEarlyEnd(last)),
    ...open.map(({ text, status }) => `${status === "active" ? "In progress" : "To do"}: ${sanitizeLine(text)}`),
    ...(concluded || silent ? [] : calls.unanswered.slice(-3)).map((call) => `No result: ${collapseWhitespace(call)}`),
    ...failing.slice(-3).map(({ call }) => `Failed when last run: ${collapseWhitespace(call)}`),
    ...findUnfinishedWork(concluded ? (conclusion ?? "") : "").map((line) => `It said: ${line}`),
  ];
  const read = [...calls.read].filter((path) => !changed.has(path));
  return { turns, conclusion, concluded, unfinished, files, commands, failures, read };
}
