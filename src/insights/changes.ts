/** Collects what a session's edit tools changed, grouped by prompt. */
import { type FileChange, isFileEdit, isTurnPrompt, type Time } from "../model/event.ts";
import type { CallStep, Step } from "../model/step.ts";
import { FileReplay } from "./replay.ts";

export type LineCounts = Readonly<{ added: number; removed: number }>;

export type Edit = FileChange &
  LineCounts &
  Readonly<{
    /** The number of its call. */
    number: number;
    at: Time;
    tool: string;
    /** The key of the subagent session that holds the call, if a subagent made it. */
    subagent?: string;
    rewound: boolean;
  }>;

type PromptRef = Readonly<{ number: number; at: Time; text: string }>;
/** `prompt` is null for edits made before anything was asked. */
export type EditTurn = Readonly<{ prompt: PromptRef | null; edits: readonly Edit[] }>;

/** `kind` is the net effect, and `path` the last name of a file that moved. */
export type ChangedFile = LineCounts &
  Readonly<{ path: string; kind: FileChange["kind"]; movedFrom?: string; edits: number }>;

export type SessionChanges = LineCounts &
  Readonly<{
    turns: readonly EditTurn[];
    /** In the order of their first change. */
    files: readonly ChangedFile[];
    /** How many editing calls were skipped, by reason. */
    leftOut: Readonly<Record<"failed" | "unanswered" | "rewound" | "inherited", number>>;
  }>;

export type ChangeOptions = Readonly<{
  inherited?: boolean;
  rewound?: boolean;
  /** Reads the steps of a subagent by its key. Its edits are listed at the call that started it. */
  readSteps?(key: string): Iterable<Step>;
  /** The keys of all its subagents. Those that no call names are placed by their time. */
  subagents?: readonly string[];
  /** Sees each of the session's own steps, so that the caller need not read them again. */
  onStep?(step: Step): void;
}>;

function countLinesStartingWith(diff: string, sign: string): number {
  let count = diff.startsWith(sign) ? 1 : 0;
  for (let at = diff.indexOf(`\n${sign}`); at >= 0; at = diff.indexOf(`\n${sign}`, at + 1)) count += 1;
  return count;
}

export function countDiffLines(diff: string): LineCounts {
  return { added: countLinesStartingWith(diff, "+"), removed: countLinesStartingWith(diff, "-") };
}

/** What the call changed or tried to change. A file that it names without a diff has an empty one. */
export function listCallChanges({ action, result, changes, files = [] }: CallStep): readonly FileChange[] {
  const recorded = result?.changes ?? changes;
  if (recorded?.length) return recorded;
  return isFileEdit({ action }) ? files.map((path) => ({ path, kind: "update", diff: "" })) : [];
}

/** Where agents keep the plan that they are writing. Such a file is no part of the work. */
export function isPlanFile(path: string): boolean {
  return /\/\.(?:claude[\w-]*|gemini|qwen|cursor|opencode)\/(?:tmp\/[^/]+\/(?:[^/]+\/)?)?plans\/[^/]+\.md$/.test(
    path.replaceAll("\\", "/"),
  );
}

function summarizeFiles(edits: Iterable<Edit>): ChangedFile[] {
  const files: ChangedFile[] = [];
  const places = new Map<string, number>();
  for (const edit of edits) {
    const at = places.get(edit.path) ?? files.length;
    const old = files[at];
    const path = edit.movedTo ?? edit.path;
    const movedFrom = old?.movedFrom ?? (edit.movedTo ? edit.path : undefined);
    const standing = old?.kind === "delete" ? "update" : (old?.kind ?? edit.kind);
    files[at] = {
      path,
      kind: edit.kind === "delete" ? "delete" : standing,
      ...(movedFrom ? { movedFrom } : {}),
      added: (old?.added ?? 0) + edit.added,
      removed: (old?.removed ?? 0) + edit.removed,
      edits: (old?.edits ?? 0) + 1,
    };
    places.delete(edit.path);
    places.set(path, at);
  }
  return files;
}

type EditAttempt = Readonly<{
  prompt: PromptRef | null;
  edits: Omit<Edit, keyof LineCounts>[];
  leftOut: keyof SessionChanges["leftOut"] | undefined;
  /** The files that it wrote whole, and that were there before. */
  overwritten: readonly string[];
}>;

/** Few formats record whether a written file is new. The tool's answer may tell, or else an earlier read of it. */
function isOverwritten(path: string, answer: string, read: ReadonlySet<string>): boolean {
  const opening = answer.slice(0, 1000).split("\n", 1)[0]?.replace(path, "") ?? "";
  return /has been updated|overwrote|overwritten/i.test(opening) || (read.has(path) && !/\bcreated\b/i.test(opening));
}

const getAttemptTime = ({ edits }: EditAttempt) => edits[0]?.at ?? null;

function collectAttempts(
  steps: Iterable<Step>,
  options: ChangeOptions,
  seen: Set<string>,
  subagent?: string,
): EditAttempt[] {
  const collectSubagentAttempts = (key: string): EditAttempt[] => {
    if (!options.readSteps || seen.has(key)) return [];
    seen.add(key);
    // What a subagent inherited is its parent's, and is here already.
    const all = collectAttempts(options.readSteps(key), { ...options, inherited: false }, seen, key);
    return all.filter(({ leftOut }) => leftOut !== "inherited");
  };
  const attempts: EditAttempt[] = [];
  let prompt: PromptRef | null = null;
  const prompts: PromptRef[] = [];
  const read = new Set<string>();
  let recordsResults = false;
  for (const step of steps) {
    if (!subagent) options.onStep?.(step);
    const { number, at, rewound } = step;
    if (isTurnPrompt(step) || (step.type === "notice" && step.notice === "task")) {
      prompt = { number, at, text: step.text ?? "" };
      prompts.push(prompt);
    }
    if (step.type !== "call") continue;
    recordsResults ||= step.result !== null;
    const aside =
      step.inherited && !options.inherited ? "inherited" : rewound && !options.rewound ? "rewound" : undefined;
    const edits = listCallChanges(step)
      .filter(({ path }) => !isPlanFile(path))
      .map((change) => ({ ...change, number, at, tool: step.name, subagent, rewound }));
    const outcome = step.result ? (step.result.failed ? "failed" : undefined) : "unanswered";
    if (step.action === "read" && !outcome) for (const path of step.files ?? []) read.add(path);
    const overwritten = (step.result?.changes ? [] : edits).flatMap(({ kind, path }) =>
      kind === "add" && isOverwritten(path, step.result?.text ?? "", read) ? path : [],
    );
    if (!outcome) for (const { path } of edits) read.delete(path);
    if (edits.length > 0) attempts.push({ prompt, edits, overwritten, leftOut: aside ?? outcome });
    for (const each of step.child ? collectSubagentAttempts(step.child.key) : [])
      attempts.push({ ...each, prompt, leftOut: aside ?? each.leftOut });
  }
  for (const each of subagent ? [] : (options.subagents ?? []).flatMap(collectSubagentAttempts)) {
    const asked = prompts.findLast(({ at }) => (at ?? 0) <= (getAttemptTime(each) ?? Number.POSITIVE_INFINITY));
    attempts.push({ ...each, prompt: asked ?? null });
  }
  // Subagents run in parallel with their parent and each other, so the edits are sorted by time.
  if (seen.size > 0 && attempts.every((each) => getAttemptTime(each) !== null))
    attempts.sort((a, b) => (getAttemptTime(a) ?? 0) - (getAttemptTime(b) ?? 0));
  // Where the format records no results at all, a call is the only sign of an edit.
  return recordsResults
    ? attempts
    : attempts.map((each) => (each.leftOut === "unanswered" ? { ...each, leftOut: undefined } : each));
}

/** The edits that succeeded. Those of inherited and rewound turns are left out unless asked for. */
export function collectChanges(steps: Iterable<Step>, options: ChangeOptions = {}): SessionChanges {
  const replay = new FileReplay();
  const turns: { prompt: PromptRef | null; edits: Edit[] }[] = [];
  const leftOut = { failed: 0, unanswered: 0, rewound: 0, inherited: 0 };
  for (const { prompt, edits: recorded, overwritten, leftOut: reason } of collectAttempts(steps, options, new Set())) {
    if (reason) {
      leftOut[reason] += 1;
      continue;
    }
    for (const path of overwritten) replay.noteExisting(path);
    const applied = recorded.map((edit) => replay.applyChange(edit));
    const edits = applied.map((edit) => ({ ...edit, ...countDiffLines(edit.diff) }));
    const last = turns.at(-1);
    if (last?.prompt === prompt) last.edits.push(...edits);
    else turns.push({ prompt, edits });
  }
  const files = summarizeFiles(turns.flatMap(({ edits }) => edits));
  const sumCounts = (count: keyof LineCounts) => files.reduce((sum, file) => sum + file[count], 0);
  return { turns, files, added: sumCounts("added"), removed: sumCounts("removed"), leftOut };
}
