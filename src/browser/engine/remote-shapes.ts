/** Schemas for the browser's messages between machines. Fields that are not named here are dropped. */

import * as v from "valibot";
import { SORTS } from "../../config/browser-settings.ts";
import { ACTIONS } from "../../model/event.ts";
import { sanitizeText } from "../../model/safe-text.ts";
import { SESSION_STATES, type Session } from "../../model/session.ts";
import { ENDINGS, PENDING_ACTIONS, STORED_FIELDS } from "../../model/session-fields.ts";
import type { Step } from "../../model/step.ts";
import { RELATIONS } from "../../search/threads.ts";
import type { EngineRequest, Listing, ListRow, TranscriptMatches, TranscriptPage } from "../../view/protocol.ts";
import { TABS, type TabPart, TONES } from "../../view/tabs/content.ts";

type Shape<T> = v.GenericSchema<unknown, T>;

const text = v.string();
const flag = v.boolean();
const number = v.pipe(v.number(), v.finite());
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
/** The range of `Date`. */
const time = v.pipe(v.number(), v.minValue(-8.64e15), v.maxValue(8.64e15));
/** This is for text that the view assumes to be safe. */
const line = v.pipe(
  text,
  v.transform((sent) => sanitizeText(sent).replace(/[\t\n]/g, " ")),
);
const texts = v.array(text);
const ranges = v.array(v.tuple([count, count]));
const [maybeText, maybeCount, at] = [v.nullable(text), v.nullable(count), v.nullable(time)];

const listRequest = v.object({
  query: text,
  scope: v.picklist(["project", "everywhere"]),
  sort: v.picklist(SORTS),
  ...v.entriesFromList(["byProject", "threads", "costs"], v.optional(flag)),
  exact: flag,
  showAll: flag,
  liveOnly: v.optional(flag),
  revision: count,
  reach: maybeText,
  limit: count,
});
const pageRequest = v.object({
  key: text,
  query: text,
  exact: flag,
  around: v.union([number, v.picklist(["end", "match"])]),
  reach: v.optional(count),
});
const versionRequest = v.object({
  path: text,
  number: v.optional(count),
  step: v.optional(v.object({ key: text, number: count })),
});
const tabRequest = v.object({ key: text, tab: v.picklist(TABS), version: v.optional(versionRequest) });

const request: Shape<EngineRequest> = v.variant("type", [
  v.object({ type: v.literal("list"), request: listRequest }),
  v.object({ type: v.literal("page"), request: pageRequest }),
  v.object({ type: v.literal("tab"), request: v.nullable(tabRequest) }),
]);

const FIELD_SHAPES = {
  ...{ text, texts, flag, count, time, nullableText: maybeText, commonText: maybeText },
  optionalText: v.optional(text),
  nullableTime: at,
  tokens: v.nullable(number),
  ending: v.picklist(ENDINGS),
  awaited: v.nullable(v.picklist(PENDING_ACTIONS)),
};

type Stored = typeof STORED_FIELDS;
function listStoredShapes(): { [Name in keyof Stored]: (typeof FIELD_SHAPES)[Stored[Name]] };
function listStoredShapes(): v.ObjectEntries {
  return Object.fromEntries(Object.entries(STORED_FIELDS).map(([name, kind]) => [name, FIELD_SHAPES[kind]]));
}

const session: Shape<Session> = v.object({
  ...listStoredShapes(),
  ...v.entriesFromList(["key", "root", "path"], text),
  ...v.entriesFromList(["pinned", "hidden", "deleted", "promptsOnly"], v.optional(flag)),
  tags: v.optional(v.array(line)),
  row: count,
  id: line,
  agent: line,
  plugin: v.optional(text),
});

const plainRow = v.object({
  session,
  group: v.picklist(["live", "was-open", "pinned", "here", "elsewhere"]),
  rank: v.array(number),
  project: text,
  inCurrentProject: flag,
  live: v.nullable(
    v.object({
      id: text,
      pid: maybeCount,
      state: v.picklist(["working", "waiting", "idle", "loaded"]),
      since: v.optional(at),
    }),
  ),
  state: v.picklist(SESSION_STATES),
  activity: v.optional(
    v.object({
      since: time,
      detail: v.nullable(v.object({ label: line, text: line })),
      pendingCalls: texts,
      overlaps: v.array(v.object({ path: line, other: line, sameFile: flag })),
    }),
  ),
  folder: maybeText,
  folderGone: flag,
  awaitsQuota: v.optional(flag),
  currentBranch: maybeText,
  forks: count,
  worktree: v.optional(line),
  cost: v.optional(line),
  titleRanges: ranges,
  hit: v.nullable(v.object({ label: line, text: line, ranges, count: maybeCount })),
  missing: v.array(line),
  byMeaning: flag,
});

const member = v.object({
  ...plainRow.entries,
  threadPlace: v.object({ relation: line, depth: v.pipe(count, v.maxValue(1e4)) }),
});
const row: Shape<ListRow> = v.object({
  ...plainRow.entries,
  thread: v.optional(v.object({ id: text, members: v.array(member) })),
});

const listing: Shape<Listing> = v.object({
  request: listRequest,
  rows: v.array(row),
  counts: v.object(v.entriesFromList(["here", "elsewhere", "folded", "hidden", "searched"], count)),
  settled: flag,
  done: flag,
  ranked: flag,
  understood: v.array(line),
  suggestions: v.array(v.object({ label: line, query: line })),
  fault: v.nullable(line),
  meaning: v.nullish(line),
});

const changeKind = v.picklist(["add", "update", "delete"]);
const stepStatus = v.picklist(["pending", "active", "done", "dropped"]);
const changes = v.optional(
  v.array(
    v.object({
      path: text,
      kind: changeKind,
      diff: text,
      movedTo: v.optional(text),
      unterminated: v.optional(v.picklist(["before", "after", "both"])),
      inexact: v.optional(v.boolean()),
      checksums: v.optional(v.object({ before: v.number(), after: v.number() })),
    }),
  ),
);
const planStep = v.partial(v.object({ id: text, text, status: stepStatus }));
const result = v.object({
  type: v.literal("result"),
  at,
  callId: text,
  text,
  failed: flag,
  cause: v.optional(v.picklist(["refused", "cancelled"])),
  changes,
  ...v.partial(v.object({ running: flag, exitCode: number, durationMs: number, childId: text })).entries,
});
const placed = { at, number: count, inherited: flag, rewound: flag };

const step: Shape<Step> = v.variant("type", [
  v.object({
    ...placed,
    type: v.literal("prompt"),
    text,
    images: v.optional(count),
    role: v.optional(v.picklist(["remark", "carried"])),
  }),
  v.object({ ...placed, type: v.picklist(["reply", "thinking", "unknown"]), text, proposal: v.optional(flag) }),
  v.object({
    ...placed,
    type: v.literal("notice"),
    notice: v.picklist(["compacted", "interrupted", "error", "command", "shell", "task", "copied"]),
    text: v.optional(text),
  }),
  v.object({
    ...placed,
    type: v.literal("call"),
    id: text,
    name: text,
    action: v.picklist(ACTIONS),
    input: texts,
    changes,
    result: v.nullable(result),
    plan: v.optional(v.partial(v.object({ text, steps: v.array(planStep), amends: flag }))),
    child: v.optional(v.object({ key: text, steps: count })),
    ...v.partial(v.object({ command: text, folder: text, subject: text, files: texts })).entries,
  }),
]);

const stepRef = v.object({ key: text, number: count });

const page: Shape<TranscriptPage> = v.object({
  request: pageRequest,
  session,
  parent: v.nullable(v.object({ key: text, number: maybeCount })),
  steps: v.array(step),
  earlier: count,
  later: count,
  focus: v.nullable(number),
  needles: v.array(v.union([text, v.object({ text, as: v.picklist(["word", "prefix"]) })])),
  overview: v.object({
    prompts: v.array(v.object({ number: count, text })),
    failures: v.array(count),
    edits: v.array(count),
    editedFiles: texts,
  }),
  links: v.array(v.object({ direction: v.picklist([-1, 1]), relation: v.picklist(RELATIONS), row, step: maybeCount })),
  published: v.object({ commits: texts, pullRequests: texts }),
  analysis: v.nullable(
    v.object({
      codeSteps: v.array(count),
      incidents: v.array(v.object({ command: text, high: flag, note: text, origin: stepRef })),
    }),
  ),
});

const named = { id: text, origin: v.optional(stepRef), leadsTo: v.optional(text) };
const fileTotal = v.object({ path: text, kind: changeKind, movedTo: v.optional(text), added: count, removed: count });

const part: Shape<TabPart> = v.variant("type", [
  v.object({ ...named, type: v.literal("heading"), text, note: text }),
  v.object({ ...named, type: v.literal("cause"), by: v.picklist(["you", "agent"]), text, at }),
  v.object({ ...named, type: v.literal("call"), step }),
  v.object({ ...named, type: v.literal("file"), as: v.picklist(["listed", "opening"]), file: fileTotal }),
  v.object({ ...named, type: v.literal("version"), path: text, number: count, count, text: maybeText }),
  v.object({ ...named, type: v.picklist(["diff", "markdown", "note", "source"]), text }),
  v.object({ ...named, type: v.literal("check"), text, status: stepStatus }),
  v.object({ ...named, type: v.picklist(["fact", "node"]), label: text, text, note: text, tone: v.picklist(TONES) }),
]);

const matches: Shape<TranscriptMatches> = v.object({
  key: text,
  query: text,
  places: v.array(stepRef),
});

const status = v.object({
  sessions: count,
  live: v.optional(v.object({ waiting: count, working: count })),
  scanned: flag,
  indexing: v.nullable(v.object({ done: count, total: count })),
  notice: v.nullable(line),
  announcement: v.nullable(line),
  warnings: v.array(line),
  problems: v.array(v.object({ agent: line, path: line, reason: line })),
});

const remoteMessage = v.variant("type", [
  v.object({ type: v.literal("listing"), listing }),
  v.object({ type: v.literal("page"), page }),
  v.object({ type: v.literal("page-failed"), request: pageRequest, reason: line }),
  v.object({ type: v.literal("tab"), content: v.object({ request: tabRequest, parts: v.array(part) }) }),
  v.object({ type: v.literal("tab-failed"), request: tabRequest, reason: line }),
  v.object({ type: v.literal("matches"), matches }),
  v.object({ type: v.literal("status"), status }),
  v.object({ type: v.literal("waiting"), title: line, body: line }),
  v.object({ type: v.literal("failed"), reason: line }),
]);

export type RemoteMessage = v.InferOutput<typeof remoteMessage>;
export type RemoteStatus = v.InferOutput<typeof status>;

export const parseRemoteRequest = (sent: unknown): EngineRequest => v.parse(request, sent);

export function parseRemoteMessage(sent: unknown): RemoteMessage | undefined {
  const parsed = v.safeParse(remoteMessage, sent, { abortEarly: true });
  return parsed.success ? parsed.output : undefined;
}
