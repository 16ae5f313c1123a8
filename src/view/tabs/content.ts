/** What the reader's tabs beside the transcript hold. Plain data: it crosses from a worker, or another machine. */
import type { FileChange, PlanStep, Time } from "../../model/event.ts";
import type { Step } from "../../model/step.ts";

export const TABS = ["changes", "commands", "plan", "summary"] as const;
export type Tab = (typeof TABS)[number];

export const TONES = ["plain", "good", "warning", "bad", "faint"] as const;
export type Tone = (typeof TONES)[number];

/** Without a `number`, it is the version that `step` made, or else the session's last. */
export type VersionRequest = Readonly<{ path: string; number?: number; step?: StepRef }>;

/** `key` is that of a listed session. With `version`, the changes tab shows that in place of its edits. */
export type TabRequest = Readonly<{ key: string; tab: Tab; version?: VersionRequest }>;

/** A step of a session or of one of its subagents. */
export type StepRef = Readonly<{ key: string; number: number }>;

export type FileTotal = Readonly<{
  path: string;
  kind: FileChange["kind"];
  movedTo?: string;
  added: number;
  removed: number;
}>;

type Content =
  | Readonly<{ type: "heading"; text: string; note: string }>
  /** What led to the parts below it: a prompt, or a subagent's job. */
  | Readonly<{ type: "cause"; by: "you" | "agent"; text: string; at: Time }>
  | Readonly<{ type: "call"; step: Step }>
  /** `listed` is a line of a table, `opening` the heading of the file's diffs. */
  | Readonly<{ type: "file"; as: "listed" | "opening"; file: FileTotal }>
  /** The heading of one version of a file. `text` is null unless it is exact. */
  | Readonly<{ type: "version"; path: string; number: number; count: number; text: string | null }>
  | Readonly<{ type: "diff" | "markdown" | "note" | "source"; text: string }>
  | Readonly<{ type: "check"; text: string; status: NonNullable<PlanStep["status"]> }>
  /** A `node` is one row of a tree, and its label holds the tree's lines. */
  | Readonly<{ type: "fact" | "node"; label: string; text: string; note: string; tone: Tone }>;

/** One item of a tab. */
export type TabPart = Content &
  Readonly<{
    /** Stays the same as the session grows, so that the cursor stays on it. */
    id: string;
    origin?: StepRef;
    /** The id of the part that says more about this one. */
    leadsTo?: string;
  }>;

/** It is sent again when the session grows. No parts means that the session has nothing of the kind. */
export type TabContent = Readonly<{ request: TabRequest; parts: readonly TabPart[] }>;
