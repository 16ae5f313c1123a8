/** The calls of a session that failed, and whether something later settled them. */
import type { ToolResult } from "../model/event.ts";
import { coversJob, type Job, listJobs } from "./shell/jobs.ts";

/** `ran`: the call is a shell command. `resolved`: it or a variant, or an edit of the same file, succeeded later. */
export type Failure = Readonly<{
  number: number;
  call: string;
  ran: boolean;
  output: string;
  times: number;
  resolved: boolean;
}>;

/** The jobs of a failed command that have not succeeded since. `isMistyped`: there is no such command. */
type Unsettled = { jobs: readonly Job[]; leavesWork: boolean; isMistyped: boolean };

/** Each command is compared with this many failed ones at most. */
const MAX_UNSETTLED = 50;
/** Behind a pipe, only the output tells how a check went. */
const REPORTS_FAILURE =
  /\b(?:FAIL(?:ED)?|ERROR)\b|^(?:error|fatal)\b|\berror TS\d|\b[1-9]\d* (?:fail|errors?\b|issues?\b)/m;
const REPORTS_SUCCESS = /^\s*0 fail/m;
const NOTHING_TO_COMMIT = /^(?:nothing|no changes) (?:added )?to commit/m;
const NOT_FOUND =
  /command not found|un(?:known|recognized) (?:sub)?command|missing script|no task \S+ found|no rule to make/i;
const DISMISSES = /\bpre-?existing\b|\b(?:unrelated|not related) to (?:my|our|this|these|the) (?:change|work|task)/i;

const isDelivery = ({ name }: Job) => name === "commit" || name === "push";

export class Failures {
  /** In the order of their last failure. */
  readonly #failures = new Map<string, Failure>();
  readonly #unsettled = new Map<string, Unsettled>();
  /** The entry of the last test, build or the like that ran. */
  #lastCheck = -1;
  #lastFailedCheck = -1;

  get all(): Failure[] {
    return [...this.#failures.values()];
  }

  /** `key` is equal for calls that are one attempt made again. */
  addFailure(
    key: string,
    failure: Pick<Failure, "number" | "call" | "output">,
    command: string | undefined,
    result: ToolResult,
  ): void {
    const times = (this.#failures.get(key)?.times ?? 0) + 1;
    this.#failures.delete(key);
    this.#failures.set(key, { ...failure, ran: !!command, times, resolved: false });
    const all = command ? listJobs(command) : [];
    const deciding = all.filter(({ checked }) => checked);
    const checks = deciding.filter(({ isCheck }) => isCheck);
    const jobs = checks.length > 0 ? checks : deciding;
    // Of several attempts at the same jobs, only the last is reported.
    for (const open of this.#unsettled.values())
      open.leavesWork &&= !open.jobs.every((job) => jobs.some((later) => coversJob(later, job)));
    if (checks.length > 0) [this.#lastCheck, this.#lastFailedCheck] = [failure.number, failure.number];
    // In `make && ./try`, it is probably not the build that failed.
    const leavesWork = deciding.at(-1)?.isCheck === true && !NOTHING_TO_COMMIT.test(result.text.slice(-200));
    this.#unsettled.delete(key);
    if (jobs.length > 0)
      this.#unsettled.set(key, { jobs, leavesWork, isMistyped: NOT_FOUND.test(result.text.slice(0, 200)) });
    const [oldest] = this.#unsettled.keys();
    if (oldest !== undefined && this.#unsettled.size > MAX_UNSETTLED) this.#unsettled.delete(oldest);
  }

  addSuccess(key: string, number: number, command: string | undefined, result: ToolResult): void {
    if (result.running) return;
    const jobs = command && this.#unsettled.size > 0 ? listJobs(command) : [];
    this.#resolve(key);
    if (jobs.some(({ isCheck }) => isCheck)) this.#lastCheck = number;
    const looksWell = () => REPORTS_SUCCESS.test(result.text) || !REPORTS_FAILURE.test(result.text);
    const passed = jobs.filter(({ checked }) => checked || looksWell());
    // A hook or the person may have made the commit since.
    const isCommitted = jobs.length > 0 && /\bnothing to (?:commit|add)\b/.test(result.text.slice(-200));
    for (const [earlier, open] of this.#unsettled) {
      if (isCommitted) open.jobs = open.jobs.filter(({ name }) => name !== "commit");
      const left = open.jobs.filter((job) => !passed.some((later) => coversJob(later, job)));
      // Of a line with several checks, an agent runs again the one that failed. A commit or a push has to follow still.
      const isRepaired = left.length < open.jobs.length || (open.isMistyped && passed.some(({ isCheck }) => isCheck));
      if (isRepaired) open.leavesWork &&= left.some(isDelivery);
      open.jobs = left;
      if (open.jobs.length === 0) this.#resolve(earlier);
    }
  }

  /** A check that the agent found to fail without its changes too is not its work. A commit or a push still is. */
  addReply(text: string): void {
    if (this.#unsettled.size === 0 || !DISMISSES.test(text)) return;
    for (const [key, open] of this.#unsettled)
      if (this.#failures.get(key)?.number === this.#lastFailedCheck) open.leavesWork &&= open.jobs.some(isDelivery);
  }

  /** A failed test, build or push leaves work. One from before `turn` counts only as the last check, and not for lint. */
  listFailingChecks(turn: number): Failure[] {
    return [...this.#unsettled].flatMap(([key, { jobs, leavesWork }]) => {
      const failure = this.#failures.get(key);
      if (!failure || !leavesWork) return [];
      const isLast = failure.number === this.#lastCheck && jobs.some(({ name }) => name !== "lint");
      return failure.number > turn || isLast ? failure : [];
    });
  }

  #resolve(key: string): void {
    const failure = this.#failures.get(key);
    if (failure) this.#failures.set(key, { ...failure, resolved: true });
    this.#unsettled.delete(key);
  }
}
