/** The library's public types. They are shipped, so they import only from `model/event.ts` and `model/session.ts`. */
import type { Entry, Kind } from "../model/event.ts";
import type { Session as Indexed, StateName } from "../model/session.ts";

export type OpenOptions = Readonly<{
  /** Mask secrets in all text and titles, before they are searched or cut. */
  mask?: boolean;
  /** The home folder to read, in place of the user's own. */
  home?: string;
  /** The variables that move histories and the index. By default this process's, or none if `home` is given. */
  env?: Readonly<Record<string, string | undefined>>;
  /** What `here` and relative paths refer to. */
  cwd?: string;
}>;

export type Session = Pick<
  Indexed,
  | "agent"
  | "id"
  | "path"
  | "title"
  | "cwd"
  | "branch"
  | "model"
  | "createdAt"
  | "modifiedAt"
  | "subagent"
  | "parentId"
  | "forkedFrom"
  | "archived"
  | "kept"
  | "promptCount"
  | "toolCalls"
  | "toolErrors"
  | "inputTokens"
  | "outputTokens"
  | "cacheReadTokens"
  | "cacheWriteTokens"
> &
  Readonly<{
    /** The name of its folder. */
    project: string;
    state: StateName;
    /** It is open in its agent. */
    running: boolean;
    /** The tags that the user gave it. */
    tags: readonly string[];
  }>;

export type SessionEvent = Entry &
  Readonly<{
    /** Its place in the session, from 0. */
    number: number;
    /** A fork has it from the session that it was forked from. */
    inherited: boolean;
    /** The person went back to a point before it. */
    rewound: boolean;
  }>;

/** The filters of the command line. With neither `dir` nor `here`, every folder is in scope. */
export type Filters = Readonly<{
  /** Exactly this folder. */
  dir?: string;
  /** The git repository of `dir` or `cwd`, with its subfolders and worktrees. */
  here?: boolean;
  /** A query of the browser, such as `edited:auth.ts is:errored`. Every word must match. */
  where?: string;
  agent?: string | readonly string[];
  project?: string;
  /** Last active since `12h`, `3d`, `1w`, `2m`, `today`, `yesterday` or a date. */
  since?: string;
  /** Last active up to then. A date includes its day. */
  until?: string;
  /** Read or changed this file: the end of its path, or a glob. */
  file?: string;
  tool?: string;
  branch?: string;
  model?: string;
  /** Had a tool call fail. */
  errored?: boolean;
  running?: boolean;
  state?: StateName | readonly StateName[];
  noArchived?: boolean;
  /** List subagents' sessions too. */
  subagents?: boolean;
  /** Take only this many of the newest sessions in scope. */
  limit?: number;
}>;

export type FindOptions = Filters &
  Readonly<{
    /** Require every word, as typed. */
    exact?: boolean;
    /** Keep the weak matches too. */
    loose?: boolean;
    /** By default, all. */
    maxResults?: number;
    /** In characters; 240 by default. */
    snippetLength?: number;
  }>;

export type SearchOptions = Filters &
  Readonly<{
    /** By default, every kind but `thinking`. */
    kind?: Kind | readonly Kind[];
    /** By default, all. */
    maxMatches?: number;
    /** In characters; 240 by default. */
    snippetLength?: number;
  }>;

export type Match = Readonly<{
  /** The session whose text it is. */
  session: Session;
  /** The `number` of the event that holds it. */
  eventNumber: number;
  kind: Kind;
  snippet: string;
  /** For `ah show --at`. */
  position: string;
}>;

export type Found = Readonly<{
  session: Session;
  /** The best passage, which may be a subagent's. Null if no text of the transcript matched. */
  match: Match | null;
  /** The query's plain words that it lacks. */
  missing: readonly string[];
  /** True if it has every word as typed. */
  exact: boolean;
}>;

export interface History {
  /** What the last refresh could not read, and faults in the settings. */
  readonly warnings: readonly string[];
  /** Newest first. */
  sessions(filters?: Filters): Promise<Session[]>;
  /** By an id or its start, `agent:id`, a name or a path. Null if there is none; rejects if there are several. */
  session(name: string): Promise<Session | null>;
  /** In order, read a stretch at a time. `from` is the number of the first. */
  events(session: Session | string, options?: Readonly<{ from?: number }>): AsyncIterable<SessionEvent>;
  /** Ranks sessions, best first, by a query in the language of the browser and `ah find`. */
  find(query: string, options?: FindOptions): Promise<Found[]>;
  /** Every match of a regular expression, newest session first. Case is ignored. */
  search(pattern: string, options?: SearchOptions): Promise<Match[]>;
  /** Takes in what the agents have written since. */
  refresh(): Promise<void>;
  /** Rejects the calls that are still under way. */
  close(): Promise<void>;
}
