/**
 * The stored fields of a session. The type `Session`, the columns of the index, the code that writes and reads them, and
 * the check of sessions from other machines all derive from these tables.
 */

/** How the transcript ends: with a reply, cut short, or in the middle of a turn. */
export const ENDINGS = ["finished", "interrupted", "error", "open"] as const;
export type Ending = (typeof ENDINGS)[number];

/** What a transcript waits for: a tool's result, the user's answer or approval, or a finished checklist's summary. */
export const PENDING_ACTIONS = ["result", "answer", "approval", "summary"] as const;
export type PendingAction = (typeof PENDING_ACTIONS)[number];

type FieldTypes = {
  text: string;
  nullableText: string | null;
  optionalText: string | undefined;
  /** Many sessions have the same value, so they share one string in memory. */
  commonText: string | null;
  texts: readonly string[];
  flag: boolean;
  count: number;
  time: number;
  nullableTime: number | null;
  tokens: number | null;
  ending: Ending;
  awaited: PendingAction | null;
};
export type FieldKind = keyof FieldTypes;
type FieldTable = Readonly<Record<string, FieldKind>>;
type OptionalName<Table> = { [Name in keyof Table]: Table[Name] extends "optionalText" ? Name : never }[keyof Table];
type AllValues<Table extends FieldTable> = { readonly [Name in keyof Table]: FieldTypes[Table[Name]] };
export type FieldValues<Table extends FieldTable> = Omit<AllValues<Table>, OptionalName<Table>> &
  Partial<AllValues<Table>>;

/** An agent's reader reports these, and they are stored unchanged. Use only kinds that can be null, undefined or false. */
export const REPORTED_FIELDS = {
  /** For a subagent: the session that started it. */
  parentId: "nullableText",
  /** The kind of subagent, such as `Explore`, where the format records it. */
  subagentType: "optionalText",
  forkedFrom: "nullableText",
  /** The folder to resume in. */
  cwd: "commonText",
  /** The agent's own name for the project. */
  projectRaw: "commonText",
  branch: "commonText",
  model: "commonText",
  archived: "flag",
  /** Started by a program, not by a person at a keyboard. */
  automated: "flag",
} as const satisfies FieldTable;
type Reported = FieldValues<typeof REPORTED_FIELDS>;
export type ReportedFacts = { [Name in keyof Reported]?: NonNullable<Reported[Name]> };

/** `src/sync/session-accumulator.ts` computes these while the session is read. */
export const COMPUTED_FIELDS = {
  id: "text",
  subagent: "flag",
  /** Other folders that it moved to while it ran. */
  otherFolders: "texts",
  /** One line. */
  title: "text",
  /** The title was set explicitly, not derived from the entries. */
  named: "flag",
  createdAt: "time",
  /** The time of the last real message. */
  modifiedAt: "time",
  resumable: "flag",
  ending: "ending",
  awaits: "awaited",
  /** The error that ended its last turn said that the plan's quota or its credit was used up. */
  outOfQuota: "flag",
  /** When that limit ends, if its agent said so. */
  quotaResetsAt: "nullableTime",
  /** The steps of its checklist that are neither done nor dropped. */
  stepsLeft: "count",
  /** Its source is gone, and this is the vault's backup. */
  kept: "flag",
  /** The size of its source in bytes. */
  size: "count",
  /** Entries are numbered from 0 up to this. */
  entryCount: "count",
  skippedLines: "count",
} as const satisfies FieldTable;

/** `src/store/usage-dedup.ts` updates these in the index, because they depend on other sessions too. */
const DERIVED_FIELDS = {
  /** Entries below this number were inherited by a fork. The counts leave them out. */
  ownFrom: "count",
  promptCount: "count",
  toolCalls: "count",
  toolErrors: "count",
  inputTokens: "tokens",
  outputTokens: "tokens",
  cacheReadTokens: "tokens",
  cacheWriteTokens: "tokens",
} as const satisfies FieldTable;

export const STORED_FIELDS = { ...REPORTED_FIELDS, ...COMPUTED_FIELDS, ...DERIVED_FIELDS } as const;

export const toSnakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
