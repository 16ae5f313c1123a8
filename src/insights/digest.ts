/** What a session was asked, did and left, by rule and in one pass. `digest-markdown.ts` fits it to a budget. */
import { isTurnPrompt, type Time } from "../model/event.ts";
import { oneLine, safeLine, safeText } from "../model/safe-text.ts";
import type { Ending } from "../model/session.ts";
import type { CallStep, Step } from "../model/step.ts";
import { clip, clipMiddle } from "./budget.ts";
import { type ChangedFile, changesIn } from "./changes.ts";
import { checklistOf, openItems } from "./checklist.ts";
import { gistOfFailure, looseEnds } from "./gist.ts";

/** A prompt with the last reply to it. `number` is the entry's. */
export type Turn = Readonly<{ number: number; at: Time; asked: string; answer: string | null; inherited: boolean }>;

/** `outcome` and `number` are those of its last run. It is unknown in a session that records no results. */
export type Ran = Readonly<{
  number: number;
  command: string;
  runs: number;
  outcome: "ok" | "failed" | "no result" | "unknown";
}>;

/** `ran`: the call is a shell command. `resolved`: the same call, or an edit of the same file, succeeded later. */
export type Failure = Readonly<{
  number: number;
  call: string;
  ran: boolean;
  output: string;
  times: number;
  resolved: boolean;
}>;

export type Digest = Readonly<{
  turns: readonly Turn[];
  /** The last reply. */
  conclusion: string | null;
  /** The session ends with that reply. */
  concluded: boolean;
  unfinished: readonly string[];
  files: readonly ChangedFile[];
  /** In the order of their last run, as are the failures. */
  commands: readonly Ran[];
  failures: readonly Failure[];
  /** Files that were read and not changed. */
  read: readonly string[];
}>;

const LONGEST_MESSAGE = 8000;
const LONGEST_CALL = 1000;

/** A copy, since a slice would keep the whole text that it was cut from in memory. */
const kept = (text: string, limit: number) => Buffer.from(safeText(clipMiddle(text.trim(), limit))).toString();

function labelOf({ command, name, files, subject }: CallStep): string {
  return kept(command ?? `${name} ${files?.join(" ") || subject || ""}`, LONGEST_CALL);
}

/** Moves the key to the end. */
function renew<T>(map: Map<string, T>, key: string, value: T): void {
  map.delete(key);
  map.set(key, value);
}

/** These exit with 1 to say "no". */
const ASKS = /^(?:(?:git )?grep|rg|ag|egrep|diff|cmp|test|\[|which|command -v|pgrep) [^;&|]*$/;

/** A failed test, build or push leaves work; a failed look around does not. */
const CHECK = /test|spec\b|lint|check|build|compile|deploy|migrat|\b(?:make|tsc|mypy|jest|clippy|push|commit)\b/i;
const LOOK = /^(?:cd [^;&|]*&& )?(?:ls|cat|head|tail|sed|find|grep|rg|stat|wc|test|which|echo) (?![^;&]*[;&])/;

class Calls {
  readonly commands = new Map<string, Ran>();
  readonly failures = new Map<string, Failure>();
  readonly read = new Set<string>();
  count = 0;
  /** Of the last turn. */
  unanswered: string[] = [];

  add(step: CallStep & Step): void {
    const { number, result, action, files = [] } = step;
    this.count += 1;
    const call = labelOf(step);
    const saidNo = result?.exitCode === 1 && ASKS.test(call);
    const outcome = !result ? "no result" : result.failed && !saidNo ? "failed" : "ok";
    if (step.command?.trim()) {
      const runs = (this.commands.get(call)?.runs ?? 0) + 1;
      renew(this.commands, call, { number, command: call, runs, outcome });
    }
    if (!result && action !== "plan") this.unanswered.push(call);
    const key = (action === "edit" || action === "write") && files.length > 0 ? `\n${files.join("\n")}` : call;
    const earlier = this.failures.get(key);
    if (result && outcome === "failed") {
      const output = kept(gistOfFailure(result), LONGEST_CALL);
      renew(this.failures, key, {
        number,
        call,
        ran: !!step.command,
        output,
        times: (earlier?.times ?? 0) + 1,
        resolved: false,
      });
    }
    if (earlier && outcome === "ok") this.failures.set(key, { ...earlier, resolved: true });
    if (action === "read" && outcome !== "failed") for (const file of files) this.read.add(file);
  }
}

/** How the transcript ends, if it is cut short. */
function cutShort(last: Step | undefined): string[] {
  if (last?.type === "prompt") return ["The last prompt has no reply."];
  if (last?.type === "call") return ["The last turn ends on a tool call, without a reply."];
  if (last?.type !== "notice") return [];
  if (last.notice === "interrupted") return ["The last turn was interrupted."];
  return last.notice === "error" ? [`It ended on an error: ${clip(safeLine(last.text ?? "unknown"), 300)}`] : [];
}

/**
 * Rewound turns are left out, and a fork's inherited calls. `filesIn` must read every step.
 * `ending` is the session's: some agents finish a turn with calls that carry out its reply.
 */
export function digestOf(
  steps: Iterable<Step>,
  filesIn = (all: Iterable<Step>) => changesIn(all).files,
  ending?: Ending,
): Digest {
  const turns: Turn[] = [];
  const plans: Step[] = [];
  const calls = new Calls();
  let conclusion: string | null = null;
  let last: Step | undefined;
  let hasResults = false;

  function add(step: Step): void {
    const { type, number, at, inherited } = step;
    const notice = type === "notice" ? step.notice : null;
    if (isTurnPrompt(step) || (type === "notice" && notice === "task")) {
      const asked = kept(step.text ?? "", LONGEST_MESSAGE) || "(an image)";
      turns.push({ number, at, asked, answer: null, inherited });
      calls.unanswered = [];
    } else if (type === "reply" && step.text.trim() !== "") {
      conclusion = kept(step.text, LONGEST_MESSAGE);
      const turn = turns.pop();
      if (turn) turns.push({ ...turn, answer: conclusion });
    } else if (type === "call") {
      if (step.plan) plans.push(step);
      if (!inherited) calls.add(step);
    } else if (notice !== "interrupted" && notice !== "error") return;
    last = step;
  }

  function* watched(): Generator<Step> {
    for (const step of steps) {
      hasResults ||= step.type === "call" && step.result !== null;
      if (!step.rewound) add(step);
      yield step;
    }
  }

  const files = filesIn(watched());
  const changed = new Set(files.map(({ path }) => path));
  const failures = [...calls.failures.values()];
  // One call may still be running. Several without any result mean a format that records none.
  const silent = !hasResults && (calls.count > 1 || last?.type !== "call" || ending === "finished");
  const commands = [...calls.commands.values()].map((ran): Ran => (silent ? { ...ran, outcome: "unknown" } : ran));
  // An older failure says little once other checks have run.
  const failing = commands
    .filter(({ command }) => CHECK.test(command) && !LOOK.test(command))
    .filter(({ number }, i, checks) => i === checks.length - 1 || number > (turns.at(-1)?.number ?? -1))
    .filter(({ outcome }) => outcome === "failed");
  const open = openItems(checklistOf(plans));
  const concluded = last?.type === "reply" || (last?.type === "call" && ending === "finished");
  const unfinished = [
    ...(concluded ? [] : cutShort(last)),
    ...open.map(({ text, status }) => `${status === "active" ? "In progress" : "To do"}: ${safeLine(text)}`),
    ...(concluded || silent ? [] : calls.unanswered.slice(-3)).map((call) => `No result: ${oneLine(call)}`),
    ...failing.slice(-3).map(({ command }) => `Failed when last run: ${oneLine(command)}`),
    ...looseEnds(concluded ? (conclusion ?? "") : "").map((line) => `It said: ${line}`),
  ];
  const read = [...calls.read].filter((path) => !changed.has(path));
  return { turns, conclusion, concluded, unfinished, files, commands, failures, read };
}
