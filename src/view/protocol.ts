/** What the browser and the engine send each other. It is plain data, because it crosses between threads. */

import { type BrowserSettings, DEFAULT_BROWSER_SETTINGS } from "../config/browser-settings.ts";
import type { PlanLimit } from "../model/limits.ts";
import type { LiveActivity } from "../model/live-activity.ts";
import type { Needle } from "../model/needles.ts";
import type { Range } from "../model/normalize.ts";
import type { HistoryLocation, LiveSession, ReadProblem, Session, StateName } from "../model/session.ts";
import type { Step } from "../model/step.ts";
import type { FilterKey } from "../search/query.ts";
import type { Relation } from "../search/threads.ts";
import type { StepRef, TabContent, TabRequest } from "./tabs/content.ts";

export type ListRequest = Readonly<{
  query: string;
  scope: "project" | "everywhere";
  sort: BrowserSettings["sort"];
  /** Each project's sessions stand together. */
  byProject?: boolean;
  /** Each thread is sent as one row. */
  threads?: boolean;
  /** The rows have their `cost`, as they do when they are sorted by it. */
  costs?: boolean;
  /** Every word is required, as typed. */
  exact: boolean;
  /** Automated and hidden sessions too. */
  showAll: boolean;
  /** Only the live sessions. */
  liveOnly?: boolean;
  /** How many changes the user has made to the vault. The reply reflects all of them. */
  revision: number;
  /** A session's key. The rows continue past `limit` until they include that session. */
  reach: string | null;
  /** How many rows to send. Ask for more as the selection nears the last. */
  limit: number;
}>;

export const ROWS_PER_BATCH = 100;

export function createInitialRequest(query: string, settings = DEFAULT_BROWSER_SETTINGS): ListRequest {
  return {
    query,
    scope: settings.scope,
    sort: settings.sort,
    byProject: settings.group === "project",
    threads: settings.threads,
    costs: settings.columns?.includes("cost") ?? false,
    exact: settings.exact,
    showAll: false,
    revision: 0,
    reach: null,
    limit: ROWS_PER_BATCH,
  };
}

/** A command has already chosen the sessions, so none is folded or put first. */
export function createPickingRequest(query: string, settings = DEFAULT_BROWSER_SETTINGS): ListRequest {
  return { ...createInitialRequest(query, settings), scope: "everywhere", showAll: true, threads: false };
}

/** The best place where a session matches, in one line. */
export type RowHit = Readonly<{
  /** "you", "reply", "run", "edit", "failed", "output", "subagent" and so on. */
  label: string;
  /** Safe text on one line, with up to about 100 characters on each side of the first range. */
  text: string;
  ranges: readonly Range[];
  /** The steps that match, in the session and its subagents. Null until counted. */
  count: number | null;
}>;

/** A member's place in the tree below its thread's row, and its relation to the session above it, such as "fork". */
export type ThreadPlace = Readonly<{ relation: string; depth: number }>;

export type ListRow = Readonly<{
  session: Session;
  /** Without a current project, nothing is `here`. */
  group: "live" | "was-open" | "pinned" | "here" | "elsewhere";
  /** Orders it among the rows of other machines. See `compareRanks`. */
  rank?: readonly number[];
  /** The name of its repository, or of its folder. */
  project: string;
  inCurrentProject: boolean;
  live: LiveSession | null;
  state: StateName;
  /** Set if the session is live. */
  activity?: LiveActivity;
  /** It ran out of quota, that limit still held when the row was made, and its work has not gone on elsewhere. */
  awaitsQuota?: boolean;
  /** The folder to resume in: its own, or where the user said that it went. */
  folder: string | null;
  folderGone: boolean;
  /** The branch that its folder is on now. */
  currentBranch: string | null;
  /** How many sessions were forked from it. */
  forks: number;
  /** The name of the linked git worktree that its folder is in. */
  worktree?: string;
  /** Its cost with its subagents, formatted, if that was requested and is known. */
  cost?: string;
  /** Set on the row that stands for a thread: the thread's other listed sessions. */
  thread?: Readonly<{ id: string; members: readonly ListRow[] }>;
  /** Set on each of those members. */
  threadPlace?: ThreadPlace;
  /** Where the query matches in the safe text of the title. */
  titleRanges: readonly Range[];
  /** Null if the query has nothing to point at. */
  hit: RowHit | null;
  /** The query's plain words that it lacks. */
  missing: readonly string[];
  /** It is listed only for its meaning. */
  byMeaning: boolean;
}>;

export type Listing = Readonly<{
  request: ListRequest;
  /** In the order to show. Under scope `everywhere`, all but the live and pinned ones are `elsewhere`. */
  rows: readonly ListRow[];
  counts: Readonly<{
    /** These two include the live and pinned sessions. */
    here: number;
    elsewhere: number;
    /** Automated sessions left out of `rows`. */
    folded: number;
    /** Hidden sessions that match, left out of `rows`. */
    hidden: number;
    /** The sessions that passed the filters and were searched. */
    searched: number;
  }>;
  /** The first row will not change as this search goes on, so Enter may act on it. */
  settled: boolean;
  /** The search has been through everything that is in the index. */
  done: boolean;
  /** The query has text, so the rows are in one order and not grouped by project. */
  ranked: boolean;
  /** How the query was read, where that is not as typed: "freezing → freeze". */
  understood: readonly string[];
  /** With no match: queries that would find something, such as "2 matches without agent:codex". */
  suggestions: readonly Readonly<{ label: string; query: string }>[];
  /** Why the search stopped short, such as a runaway regular expression. */
  fault: string | null;
  /** Why the rows found by meaning are not all there, as a sentence. */
  meaning?: string | null;
}>;

export type PageRequest = Readonly<{
  /** A session, or one of its subagents. */
  key: string;
  /** What to highlight and count; may be empty. */
  query: string;
  exact: boolean;
  /** A step's number, or `match`: the best one, which may lie in a subagent; the end if there is none. */
  around: number | "end" | "match";
  /** The page extends to this step too, because a selection of lines begins there. */
  reach?: number;
}>;

/** What is known about a whole transcript without loading it. Numbers are those of steps. */
export type Overview = Readonly<{
  prompts: readonly Readonly<{ number: number; text: string }>[];
  failures: readonly number[];
  edits: readonly number[];
  editedFiles: readonly string[];
}>;

/** A neighbour in a thread: -1 is the origin, and 1 a successor. It opens at `step`, or at its end if that is null. */
export type ThreadLink = Readonly<{ direction: 1 | -1; relation: Relation; row: ListRow; step: number | null }>;

/** A risky command that put something at stake. `high` is the highest severity. */
export type IncidentNote = Readonly<{ command: string; high: boolean; note: string; origin: StepRef }>;

export type Analysis = Readonly<{
  /** For each code block of the transcript, the number of its step. */
  codeSteps: readonly number[];
  /** Those of the listed session and its subagents, the most serious first. */
  incidents: readonly IncidentNote[];
}>;

/**
 * A stretch of a transcript: 60 steps or so on each side of the one asked for. It is sent again when the session grows.
 * A very long text is clipped around its start, end and matches, and a line in it says how much is left out.
 */
export type TranscriptPage = Readonly<{
  request: PageRequest;
  /** The one that the steps belong to. */
  session: Session;
  /** Set if that is a subagent: its parent, and the call there that started it, where known. */
  parent: Readonly<{ key: string; number: number | null }> | null;
  steps: readonly Step[];
  /** How many steps lie before and after these. */
  earlier: number;
  later: number;
  /** The step that `around` resolved to, or null for the end. */
  focus: number | null;
  /** What to highlight. For a regular expression, the texts that it matched in these steps. */
  needles: readonly Needle[];
  overview: Overview;
  /** These two are about the listed session, with its subagents. */
  links: readonly ThreadLink[];
  published: Readonly<{ commits: readonly string[]; pullRequests: readonly string[] }>;
  /** Null at first. The page is sent again when it is known. */
  analysis: Analysis | null;
}>;

/** Every step that matches, in a listed session and then in its subagents. Follows the page, as it can take longer. */
export type TranscriptMatches = Readonly<{
  /** The listed session. */
  key: string;
  query: string;
  places: readonly Readonly<{ key: string; number: number }>[];
}>;

export type EngineStatus = Readonly<{
  /** The name of the project that `ah` was started in. */
  project: string | null;
  /** Sessions in the index, subagents aside. */
  sessions: number;
  /** How many sessions wait for the user and how many work, whatever the query. Hidden ones are not counted. */
  live?: Readonly<{ waiting: number; working: number }>;
  /** The limits of this machine's plans. */
  limits?: readonly PlanLimit[];
  /** The agents' files have been compared with the index at least once. Until then, an empty list proves nothing. */
  scanned: boolean;
  /** Set while a refresh that has taken over 300 ms goes on. `reachedBack` is the date of the oldest file read. */
  indexing: Readonly<{ done: number; total: number; reachedBack: number | null }> | null;
  /** "Rebuilding the index", "Cannot save the index (disk full)…". */
  notice: string | null;
  /** The notice that backups are being made. It is shown throughout the first run only. */
  announcement: string | null;
  /** What is wrong with the settings or the vault. */
  warnings: readonly string[];
  /** The sessions that were open when the machine, or else only their agent, stopped. */
  wasOpen?: Readonly<{ sessions: readonly Session[]; rebooted: boolean }>;
  places: readonly HistoryLocation[];
  problems: readonly ReadProblem[];
  /** Values that complete each filter, most used first. */
  values: Readonly<Partial<Record<FilterKey, readonly string[]>>>;
}>;

/** The latest request of each kind stays active: it is answered again whenever the history changes. */
export type EngineRequest =
  | Readonly<{ type: "list"; request: ListRequest }>
  | Readonly<{ type: "page"; request: PageRequest }>
  /** Null cancels the active request. */
  | Readonly<{ type: "tab"; request: TabRequest | null }>
  /** Data that `ah` stores has changed, such as a moved folder's new path. */
  | Readonly<{ type: "reload" }>;

export type EngineMessage =
  | Readonly<{ type: "listing"; listing: Listing }>
  | Readonly<{ type: "page"; page: TranscriptPage }>
  | Readonly<{ type: "page-failed"; request: PageRequest; reason: string }>
  | Readonly<{ type: "tab"; content: TabContent }>
  | Readonly<{ type: "tab-failed"; request: TabRequest; reason: string }>
  | Readonly<{ type: "matches"; matches: TranscriptMatches }>
  | Readonly<{ type: "status"; status: EngineStatus }>
  /** A session has begun to wait for the user. Secrets in the texts are masked. */
  | Readonly<{ type: "waiting"; title: string; body: string }>
  /** The history cannot be opened at all. */
  | Readonly<{ type: "failed"; reason: string }>;
