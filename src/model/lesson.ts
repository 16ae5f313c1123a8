/** A short rule for agents. Only one that a person approved or added ever reaches an agent. */

export const LESSON_STATES = ["candidate", "approved", "rejected", "snoozed"] as const;
export type LessonState = (typeof LESSON_STATES)[number];

/** `path` is a repository's main checkout, or a folder outside any. `name` is a group of the settings. */
export type LessonScope =
  | Readonly<{ kind: "repository"; path: string }>
  | Readonly<{ kind: "group"; name: string }>
  | Readonly<{ kind: "everywhere" }>;

/** Where a lesson was learnt. `session` is a session's key, `file` another agent's memory file. `quote` is short and masked. */
export type LessonEvidence = Readonly<{
  session?: string;
  position?: string;
  file?: string;
  at: number;
  quote: string;
}>;

export type Lesson = Readonly<{
  id: string;
  rule: string;
  scope: LessonScope;
  state: LessonState;
  origin: "person" | "mined" | "imported" | "agent";
  /** The tool whose calls it is about. */
  tool?: string;
  /** The lesson fires when a call's input contains this text. */
  trigger?: string;
  /** The lesson is served regardless of the topic. */
  alwaysOn?: boolean;
  /** A call that triggers the lesson needs permission. */
  enforce?: boolean;
  evidence: readonly LessonEvidence[];
  createdAt: number;
  approvedAt?: number;
  snoozedUntil?: number;
  /** The sessions whose evidence was dropped to save space. */
  olderSessions?: readonly string[];
  /** Hashes of its earlier wordings, used to recognise duplicates. */
  wordings?: readonly number[];
  /** The ids of the lessons that were merged into it. */
  merged?: readonly string[];
}>;

/** The fields needed to propose a lesson. */
export type LessonProposal = Pick<
  Lesson,
  "rule" | "scope" | "origin" | "tool" | "trigger" | "alwaysOn" | "enforce" | "evidence"
>;

/** The folders of each named group. Names are in lower case. */
export type Groups = Readonly<Record<string, readonly string[]>>;

/** Decides where a scope applies. Comparing folders needs the file system, so the comparisons are injected. */
export type ScopeRules = Readonly<{
  groups: Groups;
  isSameFolder(a: string, b: string): boolean;
  isInFolder(path: string, folder: string): boolean;
  isInFolderPattern(path: string, pattern: string): boolean;
}>;

/** A snoozed lesson is a candidate again once its time is up. */
export function getLessonState({ state, snoozedUntil }: Lesson, now: number): LessonState {
  return state === "snoozed" && snoozedUntil !== undefined && snoozedUntil <= now ? "candidate" : state;
}
