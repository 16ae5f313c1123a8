import type { Time } from "./event.ts";
import type { FieldValues, ReportedFacts, STORED_FIELDS } from "./session-fields.ts";

/** What a reader knows about a session as a whole. An omitted field is unknown. */
export type SessionFacts = ReportedFacts &
  Readonly<{
    id?: string;
    /** A subagent whose parent the format may not name. */
    subagent?: boolean;
    /** A name that the agent or the person gave. Without one, a title is made from the entries. */
    title?: string;
    /** A fallback name, used only if there is no `title`. */
    summary?: string;
    /** The `leaf` link of the last record. */
    leaf?: string;
    /** The ids of subagents whose records lie in this file. Each is then read as the source `FILE/ID`. */
    parts?: readonly string[];
    /** Set only if the entries' own timestamps do not give it. */
    createdAt?: number;
    modifiedAt?: number;
    /** False if this version of the format cannot be resumed. */
    resumable?: boolean;
    /** Whether the last turn has begun and not ended. Set only if the format marks turn boundaries. */
    midTurn?: boolean;
  }>;

export const SESSION_STATES = ["working", "input", "approval", "idle", "done", "stopped", "unknown"] as const;
export type StateName = (typeof SESSION_STATES)[number];

/** What a session is doing. `evidence` has phrases about "it", strongest first, with none of the user's text. */
export type SessionState = Readonly<{ state: StateName; evidence: readonly string[] }>;

/** Titles are cut to this many characters. */
export const TITLE_LENGTH = 160;

export type Session = FieldValues<typeof STORED_FIELDS> &
  Readonly<{
    /** Identifies the session across all agents and roots, and stays the same when it is read again. */
    key: string;
    /** Its row in the index, which changes when the source is read again. */
    row: number;
    agent: string;
    /** For a custom agent: the built-in agent whose format it uses. */
    plugin?: string;
    /** The agent's home folder or profile. It is not a path if one of the user's patterns found the session. */
    root: string;
    /** For a session on another machine: that machine's name in the settings. */
    remote?: string;
    /** Its main file, or `FILE/ID` inside a file of many. */
    path: string;
    /** The folder that its agent recorded, if the user has said that it moved to `cwd`. */
    movedFrom?: string;
    /** Its source disappeared well before the agent's own clean-up, so the user must have deleted it. */
    deleted?: boolean;
    /** It has no transcript and no copy. All that is known of it comes from its agent's prompt log. */
    promptsOnly?: boolean;
    /** The user's marks. A name that the user gave is its title. */
    pinned?: boolean;
    hidden?: boolean;
    tags?: readonly string[];
  }>;

/** Why a prompts-only session cannot be resumed, forked, handed over or examined. */
export const ONLY_PROMPTS_LEFT = "Its transcript is gone, and only its prompts are left.";

/** `id` is like `%5`, and `name` like `work:2.1`. */
export type TmuxPane = Readonly<{ socket: string; id: string; name: string }>;

/** A session that an agent has open now. */
export type LiveSession = Readonly<{
  id: string;
  pid: number | null;
  /** `loaded`: the agent holds the session and does not say what it is doing. */
  state: "working" | "waiting" | "idle" | "loaded";
  /** The agent's own description of what it is waiting for. */
  waitingFor?: string;
  /** Where only a tmux pane's title ties the session to a terminal: the process in that pane, its server and its id. */
  terminal?: Readonly<{ pid: number; socket: string; pane: string }>;
  /** It is certain that no terminal shows it, and only a background server still holds it. */
  detached?: boolean;
  /** The pane that is known to show it, if that is another pane of the tmux server that `ah` runs in. */
  pane?: TmuxPane;
  since?: Time;
  /** The agent recorded it as open, but a sandbox hides whether that process still runs. */
  unconfirmed?: boolean;
}>;

/** Something that could not be read. */
export type ReadProblem = Readonly<{ agent: string; path: string; reason: string }>;

/** The prefix of a problem's reason when nothing is damaged, but the agent wrote a format unknown to its reader. */
export const UNKNOWN_FORMAT = "unknown format: ";
export const isUnknownFormat = ({ reason }: ReadProblem) => reason.startsWith(UNKNOWN_FORMAT);

/** A location where an agent stores sessions, and what was found there. */
export type HistoryLocation = Readonly<{
  agent: string;
  path: string;
  state: "failed" | "found" | "empty" | "missing";
  /** "no such folder", "empty", "permission denied", "214 sessions". */
  found: string;
}>;

/** Builds a session's `key` from its source's key. The vault stores these, so the format must never change. */
export const toSessionKey = (agent: string, root: string, source: string) => `${agent}\n${root}\n${source}`;

/** Makes an id unique across agents. A long id is unique already, even if another agent imported the session. */
export const qualifyId = (agent: string, id: string) => (id.length >= 32 ? id : `${agent}:${id}`);

/** The key of a session's source within its root. */
export function getSourceKey({ key, agent, root }: Session): string {
  return key.slice(agent.length + root.length + 2);
}
