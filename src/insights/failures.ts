/** Tracks the calls of a session that failed, and whether a later call resolved them. */
import type { ToolCall, ToolResult } from "../model/event.ts";
import { listOutputLines } from "./key-lines.ts";
import { coversJob, listJobs, type ShellJob } from "./shell/jobs.ts";

/** `ran`: the call is a shell command. `resolved`: it or a variant, or an edit of the same file, succeeded later. */
export type CallFailure = Readonly<{
  number: number;
  call: string;
  ran: boolean;
  output: string;
  times: number;
  resolved: boolean;
}>;

/** The jobs of a failed command that have not succeeded since. `isMistyped`: there is no such command. */
type UnresolvedFailure = { jobs: readonly ShellJob[]; leavesWork: boolean; isMistyped: boolean };

type Shell = Pick<ToolCall, "command" | "folder">;

/** Each command is compared with this many failed ones at most. */
const MAX_UNRESOLVED = 50;
/** How test runners, compilers and linters sum up a run that failed. */
const FAILING_SUMMARY =
  /^[\s=]*(?:(?:Tests?(?: Files| Suites)?:? +)?[1-9]\d* (?:fail(?:ed|ing)?)\b(?! to)|[#ℹ] fail [1-9]|\d+ examples?, [1-9]\d* failure|FAIL \S+ (?:[\d.]+s|\[\w+ failed\])$|FAILED \(|Failed! |test result: FAILED|error: could not compile|(?:\[\w+\] )?BUILD FAIL|g?make(?:\[\d+\])?: \*\*\* |Found [1-9]\d* errors?\b|✖ \d+ problems? \([1-9]|\S+ error TS\d)/;
/** A line without one of these is no such summary, and need not be cleaned up first. */
const SUMMARY_HINT = /fail|error|problem|\*\*\*/i;
/** Behind a pipe, only the output tells how a check went. */
const REPORTS_FAILURE =
  /\b(?:FAIL(?:ED)?|ERROR)\b|^(?:error|fatal)\b|\berror TS\d|\b[1-9]\d* (?:fail|errors?\b|issues?\b)/m;
const REPORTS_SUCCESS = /^\s*0 fail/m;
const NOTHING_TO_COMMIT = /^(?:nothing|no changes) (?:added )?to commit/m;
const NOT_FOUND =
  /command not found|un(?:known|recognized) (?:sub)?command|missing script|no task \S+ found|no rule to make/i;
const DISMISSES =
  /(?<!(?:\bnot|n['’]t) (?:an? )?)\bpre-?existing\b|\b(?:unrelated|not related) to (?:my|our|this|these|the) (?:change|work|task)/i;

/** The status of a lone command is its own. */
export const MAY_HIDE_STATUS = /[|;&\n(`!]/;

const isCommitOrPush = ({ name }: ShellJob) => name === "commit" || name === "push";

function hasFailingSummary({ text }: ToolResult): boolean {
  const lines = text
    .slice(-4000)
    .split("\n")
    .filter((line) => SUMMARY_HINT.test(line));
  return listOutputLines(lines.join("\n")).some((line) => FAILING_SUMMARY.test(line));
}

/** For a command such as `npm test | tail`, returns the check whose exit status it hides. */
export function findHiddenCheck({ command, folder }: Shell): ShellJob | undefined {
  if (!command || !MAY_HIDE_STATUS.test(command)) return undefined;
  const jobs = listJobs(command, folder);
  // A run between `git stash` and `git stash pop` tests different code.
  if (jobs.some(({ name }) => /^git (?:stash|checkout)/.test(name))) return undefined;
  const [check, ...others] = jobs.filter(({ isCheck }) => isCheck);
  return check && !check.checked && !isCommitOrPush(check) && others.length === 0 ? check : undefined;
}

/** Returns the hidden check if the output says that it failed. */
export function findMaskedFailure(call: Shell, result: ToolResult): ShellJob | undefined {
  const check = result.running ? undefined : findHiddenCheck(call);
  return check && hasFailingSummary(result) ? check : undefined;
}

/** After such a call, no check that failed earlier counts as the last one. */
export function isCompletedCheck({ command, folder }: Shell, failed: boolean): boolean {
  return listJobs(command ?? "", folder).some(({ isCheck, checked }) => isCheck && (checked || !failed));
}

export class FailureTracker {
  /** In the order of their last failure. */
  readonly #failures = new Map<string, CallFailure>();
  readonly #unresolved = new Map<string, UnresolvedFailure>();
  /** The entry of the last test, build or the like that ran. */
  #lastCheck = -1;
  #lastFailedCheck = -1;
  #lastSuccess = -1;

  get all(): CallFailure[] {
    return [...this.#failures.values()];
  }

  /** Retries of the same call have the same `key`. */
  addFailure(
    key: string,
    failure: Pick<CallFailure, "number" | "call" | "output">,
    { command, folder }: Shell,
    result: ToolResult,
    masked?: ShellJob,
  ): void {
    const times = (this.#failures.get(key)?.times ?? 0) + 1;
    this.#failures.delete(key);
    this.#failures.set(key, { ...failure, ran: !!command, times, resolved: false });
    const all = command ? listJobs(command, folder) : [];
    const deciding = masked ? [masked] : all.filter(({ checked }) => checked);
    const checks = deciding.filter(({ isCheck }) => isCheck);
    const jobs = checks.length > 0 ? checks : deciding;
    // Of several attempts at the same jobs, only the last is reported.
    for (const open of this.#unresolved.values())
      open.leavesWork &&= !open.jobs.every((job) => jobs.some((later) => coversJob(later, job)));
    if (checks.length > 0) [this.#lastCheck, this.#lastFailedCheck] = [failure.number, failure.number];
    // In `make && ./try`, it is probably not the build that failed.
    const leavesWork = deciding.at(-1)?.isCheck === true && !NOTHING_TO_COMMIT.test(result.text.slice(-200));
    this.#unresolved.delete(key);
    if (jobs.length > 0)
      this.#unresolved.set(key, { jobs, leavesWork, isMistyped: NOT_FOUND.test(result.text.slice(0, 200)) });
    const [oldest] = this.#unresolved.keys();
    if (oldest !== undefined && this.#unresolved.size > MAX_UNRESOLVED) this.#unresolved.delete(oldest);
  }

  addSuccess(key: string, number: number, { command, folder }: Shell, result: ToolResult): void {
    if (result.running) return;
    const jobs = command && this.#unresolved.size > 0 ? listJobs(command, folder) : [];
    this.#resolve(key);
    this.#lastSuccess = number;
    if (jobs.some(({ isCheck }) => isCheck)) this.#lastCheck = number;
    const looksSuccessful = () =>
      !hasFailingSummary(result) && (REPORTS_SUCCESS.test(result.text) || !REPORTS_FAILURE.test(result.text));
    // Reading the output is the slow part, and matters only for a job that could repair a failure.
    const unresolved = [...this.#unresolved.values()];
    const mayRepair = (later: ShellJob) =>
      unresolved.some((open) => (open.isMistyped && later.isCheck) || open.jobs.some((job) => coversJob(later, job)));
    const passed = jobs.filter((job) => mayRepair(job) && (job.checked || looksSuccessful()));
    // A hook or the person may have made the commit since.
    const awaitsCommit = jobs.length > 0 && unresolved.some((open) => open.jobs.some(({ name }) => name === "commit"));
    const isCommitted = awaitsCommit && /\bnothing to (?:commit|add)\b/.test(result.text.slice(-200));
    for (const [earlier, open] of this.#unresolved) {
      if (isCommitted) open.jobs = open.jobs.filter(({ name }) => name !== "commit");
      const left = open.jobs.filter((job) => !passed.some((later) => coversJob(later, job)));
      // When a command has several checks, an agent reruns only the one that failed. A commit or a push is still
      // outstanding.
      const isRepaired = left.length < open.jobs.length || (open.isMistyped && passed.some(({ isCheck }) => isCheck));
      if (isRepaired) open.leavesWork &&= left.some(isCommitOrPush);
      open.jobs = left;
      if (open.jobs.length === 0) this.#resolve(earlier);
    }
  }

  /** A check that also fails without the agent's changes is not unfinished work. A failed commit or push still is. */
  addReply(text: string): void {
    if (this.#unresolved.size === 0 || !DISMISSES.test(text)) return;
    for (const [key, open] of this.#unresolved)
      if (this.#failures.get(key)?.number === this.#lastFailedCheck) open.leavesWork &&= open.jobs.some(isCommitOrPush);
  }

  /**
   * A failed test, build or push is unfinished work. A failure from before `turn` counts only if it was the last check,
   * and a lint failure only if it was the last call.
   */
  listFailingChecks(turn: number): CallFailure[] {
    return [...this.#unresolved].flatMap(([key, { jobs, leavesWork }]) => {
      const failure = this.#failures.get(key);
      if (!failure || !leavesWork) return [];
      const isLast =
        failure.number === this.#lastCheck &&
        (failure.number > this.#lastSuccess || jobs.some(({ name }) => name !== "lint"));
      return failure.number > turn || isLast ? failure : [];
    });
  }

  #resolve(key: string): void {
    const failure = this.#failures.get(key);
    if (failure) this.#failures.set(key, { ...failure, resolved: true });
    this.#unresolved.delete(key);
  }
}
