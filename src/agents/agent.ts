import type { Host } from "../config/host.ts";
import type { Event, Time } from "../model/event.ts";
import type { Json } from "../model/json.ts";
import type { LimitReading } from "../model/limits.ts";
import type { Color } from "../model/line.ts";
import type { Link } from "../model/link.ts";
import type { LiveSession, Session, SessionFacts } from "../model/session.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";
import type { ServerRequest, Writer } from "./writer.ts";

/** The files or rows that make up one session, as far as a listing can tell without reading them. It is plain data. */
export type Source = Readonly<{
  /** Unique within its root. It stays the same when a file moves or changes format. */
  key: string;
  /** The main file, or `FILE/ID` for a session inside a file that holds many. */
  path: string;
  /** Other files that hold parts of the session. A change to this list forces a full read. */
  others?: readonly string[];
  /** The agent replaces those files as the session grows, so the vault drops any that is no longer listed. */
  listsAllFiles?: boolean;
  /** Changes whenever reading the source would give a different result. */
  fingerprint: string;
  size: number;
  /** Sources are read newest first by this time. It also dates a session that records no time. */
  modifiedAt: number;
  /** Facts known from the listing, such as a title stored in another file. They override the reader's facts. */
  facts?: SessionFacts;
}>;

/** Receives what a reader finds, in transcript order. */
export interface Recorder {
  /** The number that the next entry gets. Usage events are not numbered. */
  readonly next: number;
  add(event: Event): void;
  /** A fact given again replaces the earlier value; `undefined` leaves it alone. A subagent's `id` and `parentId` come before its first entry. */
  facts(facts: SessionFacts): void;
  /** Records a folder that the session worked in, other than the one to resume in. */
  folder(path: string): void;
  /** Records a link that the entries do not show. It is attached to the next entry. */
  link(link: Link): void;
  /** Records how much of one of the plan's limits is used. */
  limit?(reading: LimitReading): void;
  /** Marks everything added so far as copied from the session that this one forked. */
  inherit(): void;
  /** Marks the entries from this number onwards as abandoned. */
  rewind(from: number): void;
  /** Declares a dependency on a file outside the source. If that file appears or disappears, the source is read again. */
  needs(path: string): void;
  /** Receives every record, to count those whose type the agent's `known` does not list. `readRecords` calls it. */
  count?(record: Json): void;
  /** Reports a line or record that could not be read. */
  skip(): void;
  /** Reports that the file ends in the middle of a line. */
  unfinished(): void;
}

/** Where reading `source.path` stopped, and the state that the reader needs to continue. It is stored as JSON. */
export type Bookmark = Readonly<{
  offset: number;
  state: unknown;
  /** These two are maintained by `readSource`. Readers ignore them. */
  questions?: readonly string[];
  copy?: "possible" | "announced";
}>;

/** Thrown when a reader that resumed from a bookmark finds a record that changes earlier entries. */
export class FullReadRequired extends Error {}

/** `elsewhere`: the folder that the agent runs in, if not the session's. `reading`: a file that the prompt asks it to read. */
export type StartOptions = Readonly<{ prompt?: string; elsewhere?: string; reading?: string }>;

export type FileKind = "instruction" | "rule" | "memory" | "skill";

/** Globs by the kind of file that they match. Each is absolute, or relative to the folder being searched. */
export type Globs = Readonly<Partial<Record<FileKind, readonly string[]>>>;

/** A folder to search: one of the agent's `homes` if `global` is set, otherwise a project folder. */
export type InstructionScope = Readonly<{
  folder: string;
  global: boolean;
  homes: readonly string[];
  host: Host;
  disk: TrackedFs;
}>;

/** Where an agent stores its instructions, rules, memories and skills. A project's `AGENTS.md` is always included. */
export type Instructions = Readonly<{
  /** The folders of its global files. The `homes` of the settings are added to them. */
  homes(host: Host): string[];
  global?: Globs;
  project?: Globs;
  /** Folders in a home that have one subfolder per project. `isFor` tests whether a subfolder belongs to a project. */
  perProject?: readonly Readonly<{
    under: string;
    files: Globs;
    isFor(name: string, project: string): boolean;
    /** Set if `isFor` compares only the project's name, and so also matches other projects with that name. */
    isByName?: boolean;
  }>[];
  /** Files that depend on its settings, or on which other files exist. */
  more?(place: InstructionScope): Globs | Promise<Globs>;
}>;

/** How an agent should start `ah` as an MCP server. */
export type McpServerConfig = Readonly<{
  name: string;
  command: string;
  args: readonly string[];
  env: Readonly<Record<string, string>>;
}>;

/** Where an agent lists its MCP servers. `note` describes any step that is left to the user. */
export type McpServerList = Readonly<{
  file: string;
  syntax: "json" | "toml" | "yaml";
  /** An array is a path through nested tables. */
  key: string | readonly string[];
  /** Set if the servers are an array of entries with a `name`, instead of a table keyed by name. */
  listed?: boolean;
  entry(server: McpServerConfig): Json;
  note?: string;
}>;

/** The files and folders of one installation that `ah setup` writes to. */
export type SetupTargets = Readonly<{
  /** The agent counts as installed if one of these paths exists or, unless `bySignsOnly` is set, if its program does. */
  signs: readonly string[];
  bySignsOnly?: boolean;
  servers: McpServerList;
  /**
   * The folders from which the agent loads `NAME/SKILL.md`. Skills go to the first, unless a later one already has them
   * for another agent.
   */
  skills?: readonly string[];
  /** A file that the agent reads in every project. */
  instructions?: string;
  /** `takesArgs` means that a hook can be given as a program and its `args`, which bypasses the shell. */
  hooks?: Readonly<{ file: string; takesArgs?: boolean; note?: string }>;
}>;

/** `homes` are those of the agent's `instructions`. */
export type FindSetupTargets = (homes: readonly string[], host: Host) => SetupTargets[] | Promise<SetupTargets[]>;

/** How to restore a backed-up session so that its agent finds it and does not delete it again. */
export type RestorePlan = Readonly<{
  /** A small file that the agent needs to find the session. It is written only if it is missing. */
  restoreMarker?: Readonly<{ path: string; text: string }>;
  /** Returns where to restore the file that was backed up from this path. */
  relocate?(path: string): string;
  /** Whether a file would make the agent delete the session again. It is skipped, unless every file would be. */
  omits?(path: string, bytes: Buffer): boolean;
  /** Returns the bytes to write instead of the backed-up ones. */
  revise?(path: string, bytes: Buffer, now: number): Buffer;
  /** What to ask of the agent once the session is back at this path. The session must also open without it. */
  finish?(path: string): ServerRequest | undefined;
}>;

/** One row of an agent's database. Vaults hold these, so a table's name and columns can never change their meaning. */
export type TableRow = Readonly<{ table: string; row: Json }>;

/** The import command of some versions of an agent. */
export type ImportMethod = Readonly<{
  /** Names those versions in the error message of a failed import. */
  versions: string;
  /** Returns the contents of the file to import. Throws if these versions cannot import the rows. */
  toDocument(rows: readonly TableRow[]): string;
  /** The command runs in the session's folder. */
  command(file: string): Readonly<{ args: string[]; env: Record<string, string> }>;
  /** If the command can fail halfway: the variables that point a trial run at a new database in this folder. */
  redirect?(folder: string): Record<string, string>;
}>;

/** How a session in a database is backed up, and then restored through the agent's own import command. */
export type Importer = Readonly<{
  /** Writes only this session's rows, and never credentials. */
  dumpRows(source: Source, write: (row: TableRow) => void): void;
  /** `version` is what the installed program prints for `--version`. */
  chooseMethod(version: string): ImportMethod;
}>;

/** The copies that an agent makes of the files that it edits. They are backed up with their session, but not indexed. */
export type FileBackups = Readonly<{
  /** Returns the folder that holds only the copies of the source with this key. */
  locate(root: string, key: string): string | undefined;
  /** Maps each copy's name to the recorded paths of its original. They may be relative to the session's folder. */
  findOrigins(source: Source): ReadonlyMap<string, readonly string[]>;
}>;

/** What a record holds of a file beyond the events. Its texts may have lost their CRLF and byte order mark. */
export type FileRecord =
  | Readonly<{
      type: "call";
      callId: string;
      /** `isCut` means that some of its lines may be incomplete. */
      read?: Readonly<{ firstLine: number; lines: readonly string[]; isWhole: boolean; isCut: boolean }>;
      /** The whole file before the call. */
      before?: string;
      written?: string;
      /** Repeats the call on a text. Returns undefined if it does not fit. */
      edit?(text: string): string | undefined;
    }>
  /** `name` is that of a copy in the folder of `fileBackups`. `path` may be relative to the session's folder. */
  | Readonly<{ type: "backup"; path: string; at: Time; name: string }>
  /** The agent noticed that something else had changed the file. */
  | Readonly<{ type: "changed"; path: string; at: Time }>;

/** What a store is known to hold. Anything else in it that looks like history is reported as an unknown format. */
export type KnownFormat = Readonly<{
  /** Patterns for the absolute paths, written with `/`, of files and folders that the listing ignores on purpose. */
  paths?: readonly RegExp[];
  /** Matches the tables of the databases that the listing opens. Without it, those are not checked. */
  tables?: RegExp;
  /** The record types of a transcript, including those that the reader ignores. */
  records?: Readonly<{ getType(record: Json): unknown; types: RegExp }>;
}>;

/** One line that the user typed, with `!` before a shell command. `id` is the session's id. */
type LoggedLine = Readonly<{ id?: string; line?: string; at: Time; cwd?: string }>;

/** The files in which an agent logs typed prompts. They outlive its transcripts. */
export type PromptLog = Readonly<{
  /** Runs before every command. The files need not exist. */
  list(root: string, disk: TrackedFs): string[];
  /** Each file is one JSON array of rows, and not JSON lines. */
  isArray?: boolean;
  parse(row: Json): LoggedLine;
  /** Replaces a paste placeholder with the pasted text. */
  expand?(line: string, row: Json, log: string): string;
  /** Returns the working folder of a log's sessions, for rows that do not record one. */
  findFolder?(log: string): string | undefined;
}>;

/** The evidence for how an agent's sessions ended. */
export type Exits = Readonly<{
  /** Lists the records of open sessions whose process has died, each with the time at which it was written. */
  listLeftRecords(root: string, disk: TrackedFs, bootAt: number): Readonly<{ id: string; at: number }>[];
  /** When the session with this transcript last exited normally. Unless `isOwn`, it is when any of the root's did. */
  readExit(root: string, path: string): Readonly<{ at: number; isOwn: boolean }> | undefined;
  /** When a session was last opened, for an agent that does not touch its transcript then. */
  readOpenTime?(root: string, id: string): number | undefined;
}>;

/** Everything that `ah` knows about one coding agent. A capability is an optional member. */
export interface Agent {
  /** Lower case; what users type after `--agent`. */
  readonly id: string;
  readonly name: string;
  /** Two letters, for narrow screens. */
  readonly short: string;
  readonly color: Color;
  /** What the reader was tested against: files that the real agent wrote, or only a description of the format. */
  readonly checked: "files" | "description";
  /** What its files record, beyond prompts and replies. */
  readonly records: readonly ("tools" | "thinking" | "tokens" | "subagents" | "forks" | "plans")[];
  /** The environment variables that move its history. */
  readonly variables: readonly string[];

  /** The folders that hold its history on this host. They need not exist. */
  roots(host: Host): string[];
  /** For roots that are searched recursively, tests whether searching `root` also covers `other`, which is then skipped. */
  reaches?(root: string, other: string): boolean;
  /** The locations of sessions under a root, which tell the user where `ah` looked. */
  places(root: string, host: Host): string[];
  /** Without this, its store is not checked for unknown formats. */
  readonly known?: KnownFormat;
  /** Runs before every command, so it should only list and stat. Any file read goes through `disk.remember`. */
  sources(root: string, disk: TrackedFs, host: Host): Source[];
  /**
   * Lists what `sources` would for the sessions with these ids and their subagents, without looking at the others. It may
   * add the newest sessions. Undefined means that this root must be listed in full.
   */
  liveSources?(root: string, ids: readonly string[], disk: TrackedFs): Source[] | undefined;
  /** `sources` reads its `host`, so a listing that was cached in another shell or folder may be out of date. */
  readonly listsByHost?: boolean;
  /** Lists the sources in a file that matched one of the user's patterns. Without this, the file is one source. */
  sourcesInFile?(path: string, disk: TrackedFs): Source[];
  /** For an agent whose keys are made from paths: the key that a source had when its path was `path`. */
  deriveKey?(source: Source, path: string): string | undefined;
  /**
   * Reads a whole source or, given the bookmark of an earlier read, only what was appended since. A reader that returns
   * no bookmark is never given one. An exception fails only this source.
   */
  read(source: Source, out: Recorder, from?: Bookmark): Bookmark | undefined;
  /** Returns the agent's raw records as chunks of text, for a session that is not simply the file at its path. */
  raw?(session: Session): Iterable<string> | undefined;
  /** For an agent that needs more than its files restored unchanged. */
  planRestore?(session: Session, disk: TrackedFs): RestorePlan;
  readonly importer?: Importer;
  readonly fileBackups?: FileBackups;
  /** For a transcript of JSON lines. The parser gets, in order, the rows that name a file or one of the calls on it. */
  createFileRecordParser?(): (row: Json) => FileRecord[];
  readonly promptLog?: PromptLog;
  /** How long after its last change the agent deletes a session by itself, if it does. */
  deletesAfterDays?(root: string, disk: TrackedFs): number | undefined;
  /** Lists a root's open sessions or, if processes are `hidden`, all that the agent's records mark as open. */
  live?(root: string, disk: TrackedFs, host: Host, hidden?: boolean): LiveSession[];
  /** Adds what only processes and tmux show to the result of `live`, for an agent whose server holds the sessions. */
  addTerminals?(sessions: LiveSession[], root: string, disk: TrackedFs, host: Host): LiveSession[];
  /** Whether a terminal's title says that its session waits for approval, for an agent that records that in no file. */
  isWaitingTitle?(title: string): boolean;
  /** For an agent that is known to remove its record of an open session whenever it exits normally. */
  readonly exits?: Exits;
  /** Whether `live` could miss this session while it is open. */
  isUntracked?(session: Session): boolean;
  /** Whether only a background server has this session open, so that resuming it conflicts with no terminal. */
  isDetached?(session: Session, live: LiveSession, host: Host): boolean;
  /**
   * The variables that the agent sets for its child processes: one with the session's id, one that only marks the
   * agent's presence, and those that are set only inside its sandbox.
   */
  readonly childEnv?: Readonly<{ session?: string; marker?: string; sandbox?: readonly string[] }>;
  readonly instructions?: Instructions;
  readonly setupTargets?: FindSetupTargets;

  /** The name of its program. */
  readonly program: string;
  /** Where its installer puts the program, for when that is not on `PATH`. */
  installedAt?(host: Host): string[];
  /** The variables that make the program use this root; null unsets one. Empty for the default root. */
  profile?(root: string, host: Host): Record<string, string | null>;
  /** Its subagents are ordinary sessions, which can be resumed on their own. */
  readonly resumesSubagents?: boolean;
  /** The arguments that resume a session. It is called only for sessions that can be resumed. */
  resume?(session: Session, options: StartOptions): string[];
  fork?(session: Session, options: StartOptions): string[];
  /** `resume` and `fork` work only in the session's own folder. Another needs a copy, which only a `writer` can make. */
  readonly boundToFolder?: boolean;
  /** Loads the code that makes new sessions for it. With this, any session can be continued in this agent. */
  writer?(): Promise<Writer>;
  /** The arguments that start an interactive session, without the prompt if that would make it run unattended. */
  start?(options: StartOptions): string[];
  /** The size in bytes of the largest file that its file tool reads in one call. A handoff package is fitted to it. */
  readonly readLimit?: number;
  /** The arguments that make the agent answer its standard input once, without tools and without saving a session. */
  readonly oneShotArgs?: readonly string[];
  /** The arguments of a command that must run before an archived session can be resumed. */
  unarchive?(session: Session): string[];
}
