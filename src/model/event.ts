/** What a tool call did, in terms that mean the same for every agent. */
export const ACTIONS = ["run", "read", "edit", "write", "search", "fetch", "delegate", "plan", "other"] as const;
export type Action = (typeof ACTIONS)[number];

/** Milliseconds since the epoch; null where the record has no usable time. */
export type Time = number | null;

export type FileChange = Readonly<{
  /** Absolute wherever the session's folder is known. */
  path: string;
  kind: "add" | "update" | "delete";
  /** The body of a unified diff: lines that start with `+`, `-`, a space or `@@`. Empty if the format has none. */
  diff: string;
  movedTo?: string;
  /** The diff reaches the end of the file, where this version of it has no line feed. */
  unterminated?: "before" | "after" | "both";
  /** The diff's indentation or line ends may not be the file's. */
  inexact?: boolean;
  /** The CRC-32 of the whole file, if the record has its text. It reveals other changes between two edits. */
  checksums?: Readonly<{ before: number; after: number }>;
}>;

export type PlanStep = Readonly<{
  /** Set where the agent revises single steps: a later step with this id updates this one. */
  id?: string;
  text?: string;
  status?: "pending" | "active" | "done" | "dropped";
}>;

export type Plan = Readonly<{
  /** A plan written as Markdown. */
  text?: string;
  steps?: readonly PlanStep[];
  /** The steps amend the checklist; otherwise they replace it. */
  amends?: boolean;
}>;

/** What the person typed. */
export type Prompt = Readonly<{
  type: "prompt";
  at: Time;
  text: string;
  images?: number;
  /**
   * A `remark` is a reason for refusing a call, or an answer to the agent's question. It starts no turn and is not counted.
   * A `carried` task is one that a program brought from another session. It starts a turn, but nobody typed it.
   */
  role?: "remark" | "carried";
}>;

/** `unknown` is text whose author the format does not tell. `proposal` marks text that is a plan. */
export type AgentText = Readonly<{
  type: "reply" | "thinking" | "unknown";
  at: Time;
  text: string;
  proposal?: boolean;
}>;

export type ToolCall = Readonly<{
  type: "call";
  at: Time;
  /** Pairs the call with its result. */
  id: string;
  /** The agent's own name for the tool. */
  name: string;
  action: Action;
  /** The values of its arguments, each one searchable fragment. Argument names are left out. */
  input: readonly string[];
  /** The shell line of a `run`. */
  command?: string;
  /** The folder that the line starts in, where the record tells. Otherwise it is the session's. */
  folder?: string;
  /** A few words for a call that has neither command nor files: a pattern, a URL, a subagent's job. */
  subject?: string;
  /** The files that it read, or for `edit` and `write` changed. Absolute wherever the folder is known. */
  files?: readonly string[];
  changes?: readonly FileChange[];
  plan?: Plan;
}>;

export type ToolResult = Readonly<{
  type: "result";
  at: Time;
  callId: string;
  text: string;
  /** The agent marked the call as failed, or its command exited non-zero. `getOutcome` gives the reason. */
  failed: boolean;
  /**
   * Set with `failed` when the call itself was not at fault. `refused`: a person, rule or hook blocked it. `cancelled`:
   * it was interrupted, or dropped with its batch. A reader sets it if the format has a flag or a status for it. The
   * indexer also infers it from the text.
   */
  cause?: "refused" | "cancelled";
  /** The command continues in the background. A later result with the same `callId` replaces this one. */
  running?: boolean;
  exitCode?: number;
  durationMs?: number;
  /** Replaces the call's changes, where the result records them more exactly. */
  changes?: readonly FileChange[];
  /** The id of the subagent session that the call started. */
  childId?: string;
}>;

/**
 * An event that is not a message. Its text is shown, and for `shell` and `error` also searched as tool output.
 * `command` is a slash command, `shell` a `!` line with its output, `task` what a parent asked of this subagent.
 */
export type Notice = Readonly<{
  type: "notice";
  at: Time;
  /** No reader reports `copied`: a transcript shows it in place of the exchange that ends a copy. */
  notice: "compacted" | "interrupted" | "error" | "command" | "shell" | "task" | "copied";
  text?: string;
}>;

/** The tokens of one response, given after that response's events. Null is "not recorded". */
export type Usage = Readonly<{
  type: "usage";
  at: Time;
  /** A later usage with the same id replaces this one. The same id in another session marks a copy. */
  responseId?: string;
  model: string | null;
  /** Excludes cached tokens. */
  input: number | null;
  /** Includes reasoning. */
  output: number | null;
  cacheRead: number | null;
  cacheWrite: number | null;
  /** The part of `cacheWrite` that is kept for an hour, which costs more. */
  cacheWriteHour?: number;
  /** The counts cover several requests, so the size of each is unknown. */
  summed?: boolean;
  /** The cost as the agent recorded it. It never includes another session's cost. */
  costUsd?: number;
  /** A service tier with its own rates, such as `fast`, `priority` or `flex`. */
  tier?: string;
  /** The number of web searches that the provider ran and bills separately. */
  webSearches?: number;
  /** More tokens were used than the agent recorded. */
  partial?: boolean;
  /**
   * Set when the response is not from the conversation's own model. A `helper`, such as an advisor, ran inside a
   * response. A `background` request, such as one for a title, counts in totals but not in its session's own tokens.
   */
  purpose?: "helper" | "background";
  /**
   * Marks this as the agent's running total for a model, and names the run that it covers. It repeats the usage of the
   * session and its subagents, so it is never added to theirs. A later total for the same run and model replaces it.
   */
  run?: string;
}>;

/** The events that are numbered and shown in the transcript. */
export type Entry = Prompt | AgentText | ToolCall | ToolResult | Notice;
export type Event = Entry | Usage;

/** The kinds of searchable text, by the names that users give them. */
export const KINDS = ["user", "assistant", "tool-input", "tool-output", "thinking", "unknown"] as const;
export type Kind = (typeof KINDS)[number];

const KIND_OF_TYPE = {
  prompt: "user",
  reply: "assistant",
  thinking: "thinking",
  unknown: "unknown",
  call: "tool-input",
  result: "tool-output",
  notice: null,
} as const;

export function isSearched({ notice }: Pick<Notice, "notice">): boolean {
  return notice === "shell" || notice === "error";
}

export function getEntryKind(entry: Entry): Kind | null {
  return entry.type === "notice" && isSearched(entry) ? "tool-output" : KIND_OF_TYPE[entry.type];
}

/** The searchable pieces of an entry. A match never spans two of them. */
export function listFragments(entry: Entry): string[] {
  if (entry.type === "notice") return isSearched(entry) && entry.text ? [entry.text] : [];
  return (entry.type === "call" ? entry.input : [entry.text]).filter((text) => text !== "");
}

/** Whether the entry is a prompt that starts a turn, and so counts as one. */
export function isTurnPrompt<T extends Entry>(entry: T): entry is T & Prompt & { role?: "carried" } {
  return entry.type === "prompt" && entry.role !== "remark";
}

export function isFileEdit(call: Pick<ToolCall, "action">): boolean {
  return call.action === "edit" || call.action === "write";
}

export const OUTCOMES = ["ok", "failed", "refused", "cancelled", "unanswered"] as const;
export type CallOutcome = (typeof OUTCOMES)[number];

/** Only the outcome `failed` counts as an error. */
export function getOutcome(result: Pick<ToolResult, "failed" | "cause"> | null | undefined): CallOutcome {
  if (!result) return "unanswered";
  return result.failed ? (result.cause ?? "failed") : "ok";
}
