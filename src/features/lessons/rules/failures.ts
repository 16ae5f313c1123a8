/** Finds commands that failed repeatedly, and the variant that then worked. */

import { maskSecrets } from "../../../insights/secrets.ts";
import { isFileEdit } from "../../../model/event.ts";
import type { LessonEvidence, LessonProposal, LessonScope } from "../../../model/lesson.ts";
import type { Step } from "../../../model/step.ts";

/** A command that ran to completion. `edits` counts the session's file edits before it. */
export type CommandRun = Readonly<{ number: number; at: number; command: string; failed: boolean; edits: number }>;

/** The failures of a command that did not succeed later in the session, and the variant of it that did. */
export type RepeatedFailure = Readonly<{ command: string; failures: readonly CommandRun[]; fix?: CommandRun }>;

/** Two commands have to fit in one rule. */
const LONGEST_COMMAND = 100;
/** How many commands after a failure may hold its fix. */
const FIX_WINDOW = 5;
const FAILURES_WITH_FIX = 2;
const FAILURES_WITHOUT_FIX = 3;
/** Read-only programs, whose failure is a normal result such as "not found". */
const PROBE =
  /^(e?grep|rg|ag|test|\[+|diff|cmp|ls|cat|head|tail|find|stat|which|type|command|pgrep|echo|wc|cd|git (log|diff|show|status|grep|blame))( |$)/;
/** After these, the line's status is no longer the command's. */
const HIDES_STATUS = /\||;|(?<![&>])&(?![&>])/;
/** With these options, a command does no work, or bypasses a check that was right to stop it. */
const NO_FIX = /^(-h|--help|--version|--dry-run|--list|--collect-only|-r?fr?|--force.*|--no-verify|--insecure)$/;
/** The wrappers that may precede a program, once options and the word `run` are removed. */
const WRAPPER =
  /^(?:(?:(?:cd|source|\.|nvm use) \S+ &&|\w+=\S*|env|uvx?|poetry|pipenv|pdm|hatch|npx|bunx?|pnpm|yarn|bundle|mise|exec|python3?|bash|sh|node)(?: |$))+$/;
/** Programs that stand in for one another. */
const EQUIVALENT_PROGRAMS = [
  /^(npm|pnpm|yarn|bun)$/,
  /^(npx|pnpx|bunx)$/,
  /^(node|tsx|ts-node)$/,
  /^(docker|podman)$/,
  /^g?make$/,
  /^(ba|z)?sh$/,
];

export const normalizeCommand = (command: string) =>
  command
    .trim()
    .replace(/[ \t]+/g, " ")
    .replace(/ 2>&1$/, "");

function isTeachable(command: string): boolean {
  if (command === "" || command.length > LONGEST_COMMAND || /[\n`]/.test(command)) return false;
  return !PROBE.test(command.replace(/^cd \S+ && /, "")) && maskSecrets(command) === command;
}

/** `./gradlew` is `gradle`, and `.venv/bin/python3` is `python`. */
function getProgramGroup(program: string): string {
  const name = program.slice(program.lastIndexOf("/") + 1).replace(/[\d.]+$|(?<=^gradle|^mvn)w$/, "");
  return EQUIVALENT_PROGRAMS.find((pattern) => pattern.test(name))?.source ?? name;
}

/** A number given to an option is specific to one run. */
const stripCounts = (command: string) => command.replace(/( -[a-z=-]*)\d+/gi, "$1");

/** A wrapper is a program with one argument at most, such as `timeout 60` or `uv run`. */
function dropsWrapper(before: readonly string[], after: readonly string[]): boolean {
  const wrapper = before.slice(0, -after.length);
  return /^[\w./-]+( [\w.]+)?$/.test(wrapper.join(" ")) && before.slice(wrapper.length).join(" ") === after.join(" ");
}

/** Whether `fix` does the job of `failed`: with an equivalent program, a different wrapper or other options. */
function isVariant(failed: string, fix: string): boolean {
  if (!isTeachable(fix) || HIDES_STATUS.test(fix)) return false;
  if (stripCounts(failed) === stripCounts(fix)) return false;
  const [before, after] = [failed.split(" "), fix.split(" ")];
  if (after.some((word) => NO_FIX.test(word))) return false;
  if (dropsWrapper(before, after)) return true;
  const listOperands = (words: string[]) =>
    words
      .join(" ")
      .replace("docker-compose", "docker compose")
      .split(" ")
      .filter((word) => !word.startsWith("-") && word !== "run");
  const [[program = "", ...job], given] = [listOperands(before), listOperands(after)];
  const lead = given.slice(0, Math.max(0, given.length - job.length));
  if (lead.length === 0 || given.slice(lead.length).join(" ") !== job.join(" ")) return false;
  const runner = lead.pop() ?? "";
  return getProgramGroup(runner) === getProgramGroup(program) && (lead.length === 0 || WRAPPER.test(lead.join(" ")));
}

export function findRepeatedFailures(attempts: Iterable<CommandRun>): RepeatedFailure[] {
  const open = new Map<string, { command: string; failures: CommandRun[]; fix?: CommandRun }>();
  const recent: CommandRun[] = [];
  for (const attempt of attempts) {
    const { command, failed, edits } = attempt;
    if (failed && isTeachable(command)) {
      const repeated = open.get(command) ?? { command, failures: [] };
      repeated.failures.push(attempt);
      open.set(command, repeated);
    } else if (!failed) {
      open.delete(command);
      // After an edit, it may be the edit that helped.
      for (const earlier of recent.filter((each) => each.failed && each.edits === edits)) {
        const repeated = open.get(earlier.command);
        if (repeated && isVariant(earlier.command, command)) repeated.fix ??= attempt;
      }
    }
    if (recent.push(attempt) > FIX_WINDOW) recent.shift();
  }
  return [...open.values()];
}

export function formatFixRule(command: string, fix: string): string {
  return `Run \`${fix}\` instead of \`${command}\`, which fails.`;
}

/** A trigger that also matches the fix would warn about the fix. */
export function chooseFixTrigger(command: string, fix: string): string | undefined {
  return ` ${fix} `.includes(` ${command} `) ? undefined : command;
}

function* listCommandRuns(steps: Iterable<Step>, now: number): Generator<CommandRun> {
  let edits = 0;
  for (const step of steps) {
    if (step.type !== "call" || step.inherited || !step.result) continue;
    const { failed, cause } = step.result;
    if (isFileEdit(step) && !failed) edits += 1;
    if (step.command === undefined || cause) continue;
    yield { number: step.number, at: step.at ?? now, command: normalizeCommand(step.command), failed, edits };
  }
}

/** Failures with edits between them are debugging, not blind retries. */
function isBlindRetry({ failures }: RepeatedFailure): boolean {
  return failures.some(({ edits }, at) => failures[at + FAILURES_WITHOUT_FIX - 1]?.edits === edits);
}

/** `session` is the session's key. `now` is used for calls that have no timestamp. */
export type ProposalSource = Readonly<{ session: string; scope: LessonScope; now: number }>;

/** Proposes lessons from one session's repeated failures. */
export function proposeFromFailures(steps: Iterable<Step>, { session, scope, now }: ProposalSource): LessonProposal[] {
  return findRepeatedFailures(listCommandRuns(steps, now)).flatMap((repeated): LessonProposal[] => {
    const { command, failures, fix } = repeated;
    if (fix ? failures.length < FAILURES_WITH_FIX : !isBlindRetry(repeated)) return [];
    const evidence = failures.slice(-3).map(({ at }): LessonEvidence => ({ session, at, quote: `Failed: ${command}` }));
    if (fix) evidence.push({ session, at: fix.at, quote: `Worked: ${fix.command}` });
    const rule = fix
      ? formatFixRule(command, fix.command)
      : `\`${command}\` keeps failing: find the cause before running it again.`;
    const trigger = fix ? chooseFixTrigger(command, fix.command) : command;
    return [{ rule, scope, origin: "mined", trigger, evidence }];
  });
}
