import type { Host } from "../config/host.ts";
import type { Event, Time } from "../model/event.ts";
import type { Json } from "../model/json.ts";
import type { Color } from "../model/line.ts";
import type { Link } from "../model/link.ts";
import type { Facts, Live, Session } from "../model/session.ts";
import type { Disk } from "./shared/tracked-fs.ts";

/** What one session is made of, as far as a listing can tell without reading it. Plain data. */
export type Source = Readonly<{
  /** Unique within its root, and the same when a file moves or changes form. */
  key: string;
  /** The main file, or `FILE/ID` inside a file of many. */
  path: string;
  /** Further files that hold parts of the session. A change to this list makes it be read whole. */
  others?: readonly string[];
  /** The agent replaces those files as the session grows, so the vault drops one that is no longer among them. */
  listsAllFiles?: boolean;
  /** Differs whenever reading would give another result. */
  fingerprint: string;
  size: number;
  /** Sources are read newest first by this, and it dates a session that records no time. */
  modifiedAt: number;
  /** What the listing knows, such as a title kept in another file. These win over the reader's facts. */
  facts?: Facts;
}>;

/** Takes what a reader finds, in the order of the transcript. */
export interface Recorder {
  /** The number that the next entry gets. Usage takes no number. */
  readonly next: number;
  add(event: Event): void;
  /** A fact given again replaces the earlier value; `undefined` leaves it alone. A subagent's `id` and `parentId` come before its first entry. */
  facts(facts: Facts): void;
  /** A folder that the session worked in, other than the one to resume in. */
  folder(path: string): void;
  /** A link that the entries do not show. It belongs to the next entry. */
  link(link: Link): void;
  /** Everything added so far was copied from the session that this one forked. */
  inherit(): void;
  /** The entries from this number up to now were abandoned. */
  rewind(from: number): void;
  /** A file beyond the source's own that this reading used or missed. If it comes or goes, the source is read again. */
  needs(path: string): void;
  /** Takes every record, to count those of a type that the agent's `known` does not list. `readRecords` calls it. */
  count?(record: Json): void;
  /** A line or record that could not be read. */
  skip(): void;
  /** The file ends in the middle of a line. */
  unfinished(): void;
}

/** Where reading `source.path` stopped, and the little that the reader needs to go on. The state is stored as JSON. */
export type Bookmark = Readonly<{
  offset: number;
  state: unknown;
  /** Kept by `readSource`, and of no concern to a reader. */
  questions?: readonly string[];
}>;

/** Thrown by a reader that went on from a bookmark and met a record that revises what came before it. */
export class ReadAgain extends Error {}

/** `elsewhere`: it will run in a folder other than the session's own. `reading`: a file that the prompt asks it to read. */
export type StartOptions = Readonly<{ prompt?: string; elsewhere?: boolean; reading?: string }>;

export type FileKind = "instruction" | "rule" | "memory" | "skill";

/** Globs by the kind of file that they find. Each is relative to the folder that is looked in, or absolute. */
export type Globs = Readonly<Partial<Record<FileKind, readonly string[]>>>;

/** One folder that is looked in: one of the agent's `homes` if `global`, else a folder of a project. */
export type Place = Readonly<{ folder: string; global: boolean; homes: readonly string[]; host: Host; disk: Disk }>;

/** Where an agent keeps its instructions, rules, memories and skills. A project's `AGENTS.md` needs no mention. */
export type Instructions = Readonly<{
  /** The folders of its global files. The `homes` of the settings are added to them. */
  homes(host: Host): string[];
  global?: Globs;
  project?: Globs;
  /** Folders of a home that hold one folder for each project, and whether the one of this name is a project's. */
  perProject?: readonly Readonly<{
    under: string;
    files: Globs;
    isFor(name: string, project: string): boolean;
    /** `isFor` also holds for other projects of the same name, which the agent itself keeps apart. */
    isByName?: boolean;
  }>[];
  /** Files that depend on its settings, or on which other files exist. */
  more?(place: Place): Globs | Promise<Globs>;
}>;

/** How an agent is to start `ah` as an MCP server. */
export type Server = Readonly<{
  name: string;
  command: string;
  args: readonly string[];
  env: Readonly<Record<string, string>>;
}>;

/** Where an agent lists its MCP servers. `note` is what the person still has to do. */
export type ServerList = Readonly<{
  file: string;
  syntax: "json" | "toml" | "yaml";
  /** Several keys are a path through nested tables. */
  key: string | readonly string[];
  /** The servers are a list of entries with a `name`, and not a table by name. */
  listed?: boolean;
  entry(server: Server): Json;
  note?: string;
}>;

/** The places of one installation that `ah setup` adds to. */
export type Wiring = Readonly<{
  /** It is installed if one of these exists or, unless `bySignsOnly`, if its program does. */
  signs: readonly string[];
  bySignsOnly?: boolean;
  servers: ServerList;
  /** The folders from which it loads `NAME/SKILL.md`. Skills go to the first, unless another has them for another agent. */
  skills?: readonly string[];
  /** A file that it reads in every project. */
  instructions?: string;
  /** `takesArgs`: a hook can be a program and its `args`, which no shell reads. */
  hooks?: Readonly<{ file: string; takesArgs?: boolean; note?: string }>;
}>;

/** `homes` are those of the agent's `instructions`. */
export type Wire = (homes: readonly string[], host: Host) => Wiring[] | Promise<Wiring[]>;

/** How a kept session is put back so that its agent finds it and keeps it. */
export type RestorePlan = Readonly<{
  /** A small file by which the agent finds the session. It is written only if it is missing. */
  signpost?: Readonly<{ path: string; text: string }>;
  /** Where the file that was kept from this path belongs now. */
  relocate?(path: string): string;
  /** Whether a file would make the agent delete the session again. It is left out, unless all of them would be. */
  omits?(path: string, bytes: Buffer): boolean;
  /** The bytes to write in place of those that were kept. */
  revise?(path: string, bytes: Buffer, now: number): Buffer;
}>;

/** One row of an agent's database. Vaults hold these, so a table's name and columns can never change their meaning. */
export type TableRow = Readonly<{ table: string; row: Json }>;

/** The import command of some versions of an agent. */
export type ImportMethod = Readonly<{
  /** Those versions, for the message when an import fails. */
  versions: string;
  /** The text of the file that the command takes. Throws if these versions cannot take the rows. */
  toDocument(rows: readonly TableRow[]): string;
  /** It runs in the session's folder. */
  command(file: string): Readonly<{ args: string[]; env: Record<string, string> }>;
  /** For a command that can fail halfway: the variables that make it write to a new database in this folder, for a trial. */
  redirect?(folder: string): Record<string, string>;
}>;

/** How a session that lives in a database is kept whole, and put back by the agent's own import command. */
export type Importer = Readonly<{
  /** Gives the rows of this session alone, and no credentials. */
  dumpRows(source: Source, write: (row: TableRow) => void): void;
  /** `version` is what the installed program prints for `--version`. */
  chooseMethod(version: string): ImportMethod;
}>;

/** The copies that an agent makes of the files that it edits. They are kept with their session, and never read. */
export type FileBackups = Readonly<{
  /** The folder that holds those of the source with this key, and nothing else. */
  locate(root: string, key: string): string | undefined;
  /** For each copy's name, the paths that say where its file was. They may be relative to the session's folder. */
  findOrigins(source: Source): ReadonlyMap<string, readonly string[]>;
}>;

/** What a store is known to hold. Anything else in it that looks like history is reported as an unknown format. */
export type KnownFormat = Readonly<{
  /** Match the absolute paths, written with `/`, of files and folders that the listing passes over on purpose. */
  paths?: readonly RegExp[];
  /** Matches the tables of the databases that the listing opens. Without it, those are not checked. */
  tables?: RegExp;
  /** The types of a transcript's records, those that the reader passes over included. */
  records?: Readonly<{ getType(record: Json): unknown; types: RegExp }>;
}>;

/** One line that the person typed, with `!` before a shell command. `id` is its session's. */
export type LoggedLine = Readonly<{ id?: string; line?: string; at: Time; cwd?: string }>;

/** The files in which an agent logs what is typed, and which outlive its transcripts. */
export type PromptLog = Readonly<{
  /** Runs before every command. The files need not exist. */
  list(root: string, disk: Disk): string[];
  /** Each file is one JSON array of rows, and not JSON lines. */
  isArray?: boolean;
  parse(row: Json): LoggedLine;
  /** Puts pasted text in the place of its placeholder. */
  expand?(line: string, row: Json, log: string): string;
  /** The folder of a log's sessions, where the rows name none. */
  findFolder?(log: string): string | undefined;
}>;

/** Everything that `ah` knows about one coding agent. A capability is an optional member. */
export interface Agent {
  /** Lower case; what users type after `--agent`. */
  readonly id: string;
  readonly name: string;
  /** Two letters, for narrow screens. */
  readonly short: string;
  readonly color: Color;
  /** What the reader was checked against: files that the real agent wrote, or only a description of the format. */
  readonly checked: "files" | "description";
  /** What its files record, beyond prompts and replies. */
  readonly records: readonly ("tools" | "thinking" | "tokens" | "subagents" | "forks" | "plans")[];
  /** The environment variables that move its history. */
  readonly variables: readonly string[];

  /** The folders that hold its history on this host. They need not exist. */
  roots(host: Host): string[];
  /** For roots that are searched in depth: whether the search of one covers another, which is then left out. */
  reaches?(root: string, other: string): boolean;
  /** Where under a root its sessions are, to tell the user where `ah` looked. */
  places(root: string, host: Host): string[];
  /** Without this, its store is not checked for unknown formats. */
  readonly known?: KnownFormat;
  /** Runs before every command, so it lists and stats. Whatever it must open a file to learn goes through `disk.remember`. */
  sources(root: string, disk: Disk, host: Host): Source[];
  /** `sources` reads its `host`, so a listing that was cached in another shell or folder may be out of date. */
  readonly listsByHost?: boolean;
  /** The sources in a file that a pattern of the user's matched. Without this, the file is one source. */
  sourcesInFile?(path: string, disk: Disk): Source[];
  /** For an agent whose keys are made from paths: the key that a source had when its path was `path`. */
  deriveKey?(source: Source, path: string): string | undefined;
  /**
   * Reads a source whole or, given the bookmark of an earlier reading, only what was appended since.
   * A reader that returns no bookmark is never given one. Throwing costs this source only.
   */
  read(source: Source, out: Recorder, from?: Bookmark): Bookmark | undefined;
  /** The agent's own records of a session that is not simply the file at its path, as pieces of text. */
  raw?(session: Session): Iterable<string> | undefined;
  /** For an agent that needs more than its files put back as they were. */
  planRestore?(session: Session, disk: Disk): RestorePlan;
  readonly importer?: Importer;
  readonly fileBackups?: FileBackups;
  readonly promptLog?: PromptLog;
  /** How long after its last change the agent deletes a session by itself, if it does. */
  deletesAfterDays?(root: string, disk: Disk): number | undefined;
  /** The sessions under a root that are open now. If processes are `hidden`, all that its records call open. */
  live?(root: string, disk: Disk, host: Host, hidden?: boolean): Live[];
  /** Whether `live` could miss this session while it is open. */
  isUntracked?(session: Session): boolean;
  /** Whether only a background server has this open session, so that resuming it competes with no terminal. */
  isDetached?(session: Session, live: Live, host: Host): boolean;
  /**
   * Variables that it sets for the programs it runs: one that holds the session's id, one that is merely set, and those
   * that are set only inside its sandbox.
   */
  readonly tellsChildren?: Readonly<{ session?: string; marker?: string; sandbox?: readonly string[] }>;
  readonly instructions?: Instructions;
  readonly wire?: Wire;

  /** The name of its program. */
  readonly program: string;
  /** Where its installer puts the program, for when that is not on `PATH`. */
  installedAt?(host: Host): string[];
  /** The variables that make the program use this root; null unsets one. Empty for the root that it would use anyway. */
  profile?(root: string, host: Host): Record<string, string | null>;
  /** Its subagents are ordinary sessions, which can be resumed on their own. */
  readonly resumesSubagents?: boolean;
  /** The arguments that resume a session. Not asked for one that cannot be resumed. */
  resume?(session: Session, options: StartOptions): string[];
  fork?(session: Session, options: StartOptions): string[];
  /** The arguments that start a new interactive session. They leave out a prompt that would make it run unattended. */
  start?(options: StartOptions): string[];
  /** The arguments that make it answer its standard input once, with no tools at all, and keep no session. */
  readonly answerOnly?: readonly string[];
  /** The arguments of a command that must run before an archived session can be resumed. */
  unarchive?(session: Session): string[];
}
