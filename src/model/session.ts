import type { Time } from "./event.ts";

/** What a reader can say about a session as a whole. A fact that is left out is unknown. */
export type Facts = Readonly<{
  id?: string;
  /** Set for a subagent: the session that started it. */
  parentId?: string;
  /** A subagent whose parent the format may not name. */
  subagent?: boolean;
  subagentType?: string;
  forkedFrom?: string;
  /** The folder to resume in. */
  cwd?: string;
  /** The agent's own name for the project. */
  projectRaw?: string;
  /** A name that the agent or the person gave. Without one, a title is made from the entries. */
  title?: string;
  /** A weaker name, which counts only without a `title`. */
  summary?: string;
  /** The `leaf` link of the last record. */
  leaf?: string;
  /** The ids of subagents whose records lie in this file. Each is then read as the source `FILE/ID`. */
  parts?: readonly string[];
  branch?: string;
  model?: string;
  /** Only where the entries' own times do not tell. */
  createdAt?: number;
  modifiedAt?: number;
  archived?: boolean;
  /** Started by a program, not by a person at a keyboard. */
  automated?: boolean;
  /** False where this generation of the format cannot be resumed. */
  resumable?: boolean;
  /** Where the format marks the bounds of turns: whether the last one has begun and not ended. */
  midTurn?: boolean;
}>;

/** How the transcript ends: with a reply, cut short, or in the middle of a turn. */
export type Ending = "finished" | "interrupted" | "error" | "open";

/** What the end of a transcript calls for: a tool's result, the person's answer or approval, or the reply that sums up a finished checklist. */
export type Awaited = "result" | "answer" | "approval" | "summary";

export const SESSION_STATES = ["working", "input", "approval", "idle", "done", "stopped", "unknown"] as const;
export type StateName = (typeof SESSION_STATES)[number];

/** What a session is doing. The evidence is phrases about "it", the weightiest first, with none of the user's text. */
export type SessionState = Readonly<{ state: StateName; evidence: readonly string[] }>;

/** Titles are cut to this many characters. */
export const TITLE_LENGTH = 160;

export type Session = Readonly<{
  /** Names the session among all agents and roots, and stays the same when it is read again. */
  key: string;
  /** Its place in the index. Changes when the source is read again. */
  row: number;
  agent: string;
  /** For an agent of the user's own: the built-in one whose format it has. */
  plugin?: string;
  /** The agent's home folder, or profile, that holds it. Not a path if a pattern of the user's found it. */
  root: string;
  /** The machine that has it, by its name in the settings, unless that is this one. */
  remote?: string;
  id: string;
  parentId: string | null;
  subagent: boolean;
  /** The kind of subagent, such as `Explore`, where the format records it. */
  subagentType?: string;
  forkedFrom: string | null;
  /** Its main file, or `FILE/ID` inside a file of many. */
  path: string;
  cwd: string | null;
  /** Other folders that it moved to while it ran. */
  otherFolders: readonly string[];
  projectRaw: string | null;
  /** One line. */
  title: string;
  /** The title is a name that was given, not made from its entries. */
  named: boolean;
  branch: string | null;
  model: string | null;
  createdAt: number;
  /** The time of the last real message. */
  modifiedAt: number;
  archived: boolean;
  automated: boolean;
  resumable: boolean;
  ending: Ending;
  awaits: Awaited | null;
  /** The steps of its checklist that are neither done nor dropped. */
  stepsLeft: number;
  /** Its source is gone, and this is the vault's copy. */
  kept: boolean;
  /** It is kept, and went well before its agent's own clean-up, so the person deleted it. */
  deleted?: boolean;
  /** It has no transcript and no copy. All that is known of it comes from its agent's prompt log. */
  promptsOnly?: boolean;
  /** The user's marks. A name that the user gave is its title. */
  pinned?: boolean;
  hidden?: boolean;
  /** The bytes of its source. */
  size: number;
  /** Entries are numbered from 0 up to this. */
  entryCount: number;
  /** Entries below this number were inherited by a fork. The counts leave them out. */
  ownFrom: number;
  promptCount: number;
  toolCalls: number;
  toolErrors: number;
  inputTokens: number | null;
  outputTokens: number | null;
  cacheReadTokens: number | null;
  cacheWriteTokens: number | null;
  skippedLines: number;
}>;

/** Why a prompts-only session cannot be resumed, forked, handed over or examined. */
export const ONLY_PROMPTS_LEFT = "Its transcript is gone, and only its prompts are left.";

/** A session that an agent has open now. */
export type Live = Readonly<{
  id: string;
  pid: number | null;
  /** `loaded`: the agent holds the session and does not say what it is doing. */
  state: "working" | "waiting" | "idle" | "loaded";
  /** The agent's own words for what it is `waiting` for. */
  waitingFor?: string;
  /** The tmux pane that it runs in, as a target for `tmux -t`. */
  tmuxPane?: string;
  since?: Time;
  /** The agent recorded it as open, but a sandbox hides whether that process still runs. */
  unconfirmed?: boolean;
}>;

/** Something that could not be read. */
export type Problem = Readonly<{ agent: string; path: string; reason: string }>;

/** Opens the reason of a problem where nothing is damaged: the agent writes something that its reader does not know. */
export const UNKNOWN_FORMAT = "unknown format: ";
export const isUnknownFormat = ({ reason }: Problem) => reason.startsWith(UNKNOWN_FORMAT);

/** A place where an agent keeps sessions, and what was there. */
export type Place = Readonly<{
  agent: string;
  path: string;
  state: "failed" | "found" | "empty" | "missing";
  /** "no such folder", "empty", "permission denied", "214 sessions". */
  found: string;
}>;

/** A session's `key`, from that of its source. The vault holds these, so the form can never change. */
export const sessionKey = (agent: string, root: string, source: string) => `${agent}\n${root}\n${source}`;

/** Names a session among all agents. A long id does that alone, also where another agent imported the session. */
export const qualifyId = (agent: string, id: string) => (id.length >= 32 ? id : `${agent}:${id}`);

/** The key of a session's source within its root. */
export function sourceKeyOf({ key, agent, root }: Session): string {
  return key.slice(agent.length + root.length + 2);
}
