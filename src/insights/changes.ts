/** What a session's edit tools changed, and on which request. */
import type { FileChange, Time } from "../model/event.ts";
import type { CallStep, Step } from "../model/step.ts";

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

export type Request = Readonly<{ number: number; at: Time; text: string }>;
/** `prompt` is null for edits made before anything was asked. */
export type Turn = Readonly<{ prompt: Request | null; edits: readonly Edit[] }>;

/** `kind` is the net effect, and `path` the last name of a file that moved. */
export type ChangedFile = LineCounts &
  Readonly<{ path: string; kind: FileChange["kind"]; movedFrom?: string; edits: number }>;

export type Changes = LineCounts &
  Readonly<{
    turns: readonly Turn[];
    /** In the order of their first change. */
    files: readonly ChangedFile[];
    /** How many editing calls were passed over, by reason. */
    leftOut: Readonly<Record<"failed" | "unanswered" | "rewound" | "inherited", number>>;
  }>;

export type ChangeOptions = Readonly<{
  inherited?: boolean;
  rewound?: boolean;
  /** The steps of a subagent, by its key. Its edits then stand where it was started. */
  stepsOf?(key: string): Iterable<Step>;
}>;

function linesStarting(diff: string, sign: string): number {
  let count = diff.startsWith(sign) ? 1 : 0;
  for (let at = diff.indexOf(`\n${sign}`); at >= 0; at = diff.indexOf(`\n${sign}`, at + 1)) count += 1;
  return count;
}

export function lineCounts(diff: string): LineCounts {
  return { added: linesStarting(diff, "+"), removed: linesStarting(diff, "-") };
}

/** What the call changed or tried to change. A file that it names without a diff has an empty one. */
export function changesOfCall({ action, result, changes, files = [] }: CallStep): readonly FileChange[] {
  const recorded = result?.changes ?? changes;
  if (recorded?.length) return recorded;
  return action === "edit" || action === "write" ? files.map((path) => ({ path, kind: "update", diff: "" })) : [];
}

export function filesOf(edits: Iterable<Edit>): ChangedFile[] {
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

type Attempt = Readonly<{ prompt: Request | null; edits: Edit[]; leftOut: keyof Changes["leftOut"] | undefined }>;

function attemptsIn(steps: Iterable<Step>, options: ChangeOptions, seen: Set<string>, subagent?: string): Attempt[] {
  const attempts: Attempt[] = [];
  let prompt: Request | null = null;
  let recordsResults = false;
  for (const step of steps) {
    const { number, at, rewound } = step;
    if (step.type === "prompt" || (step.type === "notice" && step.notice === "task"))
      prompt = { number, at, text: step.text ?? "" };
    if (step.type !== "call") continue;
    recordsResults ||= step.result !== null;
    const aside =
      step.inherited && !options.inherited ? "inherited" : rewound && !options.rewound ? "rewound" : undefined;
    const edits = changesOfCall(step).map((change) => {
      return { ...change, ...lineCounts(change.diff), number, at, tool: step.name, subagent, rewound };
    });
    const outcome = step.result ? (step.result.failed ? "failed" : undefined) : "unanswered";
    if (edits.length > 0) attempts.push({ prompt, edits, leftOut: aside ?? outcome });
    const key = step.child?.key;
    if (!key || !options.stepsOf || seen.has(key)) continue;
    seen.add(key);
    // What a subagent inherited is its parent's, and is here already.
    for (const each of attemptsIn(options.stepsOf(key), { ...options, inherited: false }, seen, key))
      if (each.leftOut !== "inherited") attempts.push({ ...each, prompt, leftOut: aside ?? each.leftOut });
  }
  // Where the format records no results at all, a call is the only sign of an edit.
  return recordsResults
    ? attempts
    : attempts.map((each) => (each.leftOut === "unanswered" ? { ...each, leftOut: undefined } : each));
}

/** The edits that succeeded. Those of inherited and rewound turns are left out unless asked for. */
export function changesIn(steps: Iterable<Step>, options: ChangeOptions = {}): Changes {
  const turns: { prompt: Request | null; edits: Edit[] }[] = [];
  const leftOut = { failed: 0, unanswered: 0, rewound: 0, inherited: 0 };
  for (const { prompt, edits, leftOut: reason } of attemptsIn(steps, options, new Set())) {
    const last = turns.at(-1);
    if (reason) leftOut[reason] += 1;
    else if (last?.prompt === prompt) last.edits.push(...edits);
    else turns.push({ prompt, edits });
  }
  const files = filesOf(turns.flatMap(({ edits }) => edits));
  const total = (count: keyof LineCounts) => files.reduce((sum, file) => sum + file[count], 0);
  return { turns, files, added: total("added"), removed: total("removed"), leftOut };
}
