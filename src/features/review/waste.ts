/** Finds the calls of one transcript that told the agent nothing new. */
import { type Action, isFileEdit } from "../../model/event.ts";
import { groupBy } from "../../model/group-by.ts";
import { getBaseName } from "../../model/paths.ts";

export type WasteKind = "retry_loop" | "repeated_failure" | "reread";

/** A call that got a result and was not refused or cancelled. The methods are costly, so call them sparingly. */
export type ToolAttempt = Readonly<{
  tool: string;
  action: Action;
  command: string | null;
  folder: string | null;
  files: readonly string[];
  failed: boolean;
  /** The files that it changed, through a tool or the shell. */
  changed: readonly string[];
  /** How many prompts came before it. */
  turn: number;
  /** How often the context had been compacted before it. */
  compactions(): number;
  input(): string;
  output(): string;
}>;

/** All attempts but the first were wasted. */
export type Waste<A> = Readonly<{ kind: WasteKind; attempts: readonly [A, ...A[]] }>;

/** Doing something twice is normal double-checking. */
export const TOO_OFTEN = 3;

const READ_ONLY_COMMAND = /^(ls|cat|head|tail|nl|wc|pwd|grep|rg|which|sed -n|git (status|diff|log|show))\b[^;&|>\n]*$/;
const SHOWS_FILE = /^(cat|head|nl|sed -n|Get-Content) [^;&>\n]*$/;
const NOT_SENT_AGAIN = /^(<\w+>)?File (is )?unchanged since/i;
const STATUS =
  /^(Exit code:? -?\d+|Process exited with code -?\d+|(Chunk ID|Wall time|Original token count):.*|Output:)$/gim;
/** Times, durations, addresses, seeds and process ids, which differ between two runs that went the same way. */
const VOLATILE =
  /\b\d{4}-\d\d-\d\dT[\d:._-]+Z?|\b\d\d?:\d\d:\d\d(\.\d+)?|(?<![\w.])\d+(\.\d+)? ?(ms|m(?= ?\d)|s|secs?|seconds)\b|(?<=\dm)[\d.]+s\b|\bduration_ms:? [\d.]+|\b0x[\da-f]{6,}|(\bp(g)?id[ =:]+|\bnode:|\bseed[ =:]+|\bpytest-|\bthread '[^'\n]*' \()\d+/gi;

const toKey = (...parts: unknown[]) => JSON.stringify(parts);
const isOften = <A>(attempts: A[]): attempts is [A, ...A[]] => attempts.length >= TOO_OFTEN;

/** Returns a failure's output without the lines that only give its status. */
export function extractErrorText(output: string): string {
  return output
    .replace(STATUS, "")
    .replace(/<\/?tool_use_error>/g, "")
    .trim();
}

const groupItems = <A>(items: readonly A[], key: (item: A) => string) => [...groupBy(items, key).values()];

/** Identifies the attempt's goal. Attempts with the same goal may differ in their other arguments. */
function getGoalKey({ tool, action, command, folder, files }: ToolAttempt): string {
  // Writing the whole file is another way to make an edit.
  return toKey(isFileEdit({ action }) && files.length > 0 ? "edit" : tool, folder, command?.trim() ?? files);
}

/** Failures with the same failure key have the same program key, which needs no output. */
function getProgramKey({ tool, command, files }: ToolAttempt): string {
  return command?.trim().split(/\s/, 1)[0] ?? (files.length > 0 ? files.join("\n") : tool);
}

/** Returns the same key for failures that carry the same information. */
function getFailureKey(attempt: ToolAttempt): string {
  const { tool, command, folder, files } = attempt;
  const errorText = extractErrorText(attempt.output()).replace(VOLATILE, "#");
  if (errorText === "") return toKey(getGoalKey(attempt), command ?? attempt.input());
  if (command !== null) return toKey(tool, folder, command.trim().split(/\s/, 1), errorText);
  // The rest of a failed edit's output quotes its arguments.
  return files.length > 0 ? toKey(tool, files, errorText.split("\n", 1)) : toKey(tool, attempt.input(), errorText);
}

function mayChangeThings({ action, command, failed, changed }: ToolAttempt): boolean {
  if (changed.length > 0) return true;
  if (failed || ["read", "search", "fetch", "plan"].includes(action)) return false;
  return command === null || !READ_ONLY_COMMAND.test(command.trim());
}

/** A streak ends when one of its goals succeeds or fails differently, since that is progress. */
function findFailureWaste<A extends ToolAttempt>(attempts: readonly A[]): Waste<A>[] {
  const related = groupBy(
    attempts.filter(({ failed }) => failed),
    getProgramKey,
  );
  if (![...related.values()].some(isOften)) return [];
  // Outputs are read only where enough failures could be alike.
  const identifyFailure = (attempt: A) =>
    isOften(related.get(getProgramKey(attempt)) ?? []) ? getFailureKey(attempt) : getProgramKey(attempt);
  type Streak = { failure: string; attempts: A[]; open: boolean };
  const streaks: Streak[] = [];
  const [byFailure, byGoal] = [new Map<string, Streak>(), new Map<string, Streak>()];
  const changesBefore = new Map<A, number>();
  let changes = 0;
  for (const attempt of attempts) {
    const goal = attempt.failed || byGoal.size > 0 ? getGoalKey(attempt) : "";
    const failure = attempt.failed ? identifyFailure(attempt) : null;
    const earlier = byGoal.get(goal);
    if (earlier && earlier.failure !== failure) earlier.open = false;
    byGoal.delete(goal);
    if (failure !== null) {
      const known = byFailure.get(failure);
      const streak = known?.open ? known : { failure, attempts: [], open: true };
      if (streak.attempts.push(attempt) === 1) streaks.push(streak);
      byFailure.set(failure, streak);
      byGoal.set(goal, streak);
      changesBefore.set(attempt, changes);
    }
    if (mayChangeThings(attempt)) changes += 1;
  }
  const getRetryKey = (attempt: A) =>
    toKey(attempt.turn, changesBefore.get(attempt), attempt.command ?? attempt.input());
  return streaks
    .map((streak) => streak.attempts)
    .filter(isOften)
    .flatMap((streak): Waste<A>[] => {
      const loops = groupItems(streak, getRetryKey).filter(isOften);
      const isOneLoop = loops[0]?.length === streak.length;
      // A failure with no output cannot show whether a change helped.
      if (isOneLoop || extractErrorText(streak[0].output()) === "")
        return loops.map((loop) => ({ kind: "retry_loop", attempts: loop }));
      return [{ kind: "repeated_failure", attempts: streak }];
    });
}

/** Returns the base names of the files that it read. For a shell command, every word counts as a possible name. */
function listReadFileNames({ action, command, files, failed, changed }: ToolAttempt): string[] {
  if (failed || changed.length > 0) return [];
  if (command === null) return action === "read" ? files.map(getBaseName) : [];
  return SHOWS_FILE.test(command.trim()) ? command.split(/[\s'"|]+/).map(getBaseName) : [];
}

/** Splits reads wherever the text differs from that of the read before. */
function splitBySameText<A extends ToolAttempt>(reads: readonly A[]): A[][] {
  const runs: A[][] = [];
  let last: string | undefined;
  for (const read of reads) {
    const output = read.output();
    const text = last !== undefined && NOT_SENT_AGAIN.test(output) ? last : output.replace(STATUS, "");
    if (text === last) runs.at(-1)?.push(read);
    else runs.push([read]);
    last = text;
  }
  return runs;
}

/** A prompt resets the count, since the user may have changed the file. So does compaction, which drops its text. */
function findRereads<A extends ToolAttempt>(attempts: readonly A[]): Waste<A>[] {
  const versions = new Map<string, number>();
  const reads = new Map<A, string>();
  for (const attempt of attempts) {
    for (const name of attempt.changed.map(getBaseName)) versions.set(name, (versions.get(name) ?? 0) + 1);
    const seen = listReadFileNames(attempt).map((name) => versions.get(name));
    if (seen.length > 0) reads.set(attempt, toKey(getGoalKey(attempt), attempt.turn, seen));
  }
  return groupItems([...reads.keys()], (read) => reads.get(read) ?? "")
    .filter(isOften)
    .flatMap((group) => groupItems(group, (read) => toKey(read.compactions(), read.command ?? read.input())))
    .filter(isOften)
    .flatMap(splitBySameText)
    .filter(isOften)
    .map((group) => ({ kind: "reread", attempts: group }));
}

/** No attempt is in two findings. */
export function findWaste<A extends ToolAttempt>(attempts: readonly A[]): Waste<A>[] {
  return [...findFailureWaste(attempts), ...findRereads(attempts)];
}
