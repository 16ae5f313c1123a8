import type { CommandContext } from "../../command/command-context.ts";
import type { Rows } from "../../command/result.ts";
import type { IndexedCall } from "../../history/call.ts";
import type { ScopedCalls } from "../../history/call-scope.ts";
import { findFileTouches } from "../../history/file-touches.ts";
import { pluralize } from "../../model/amounts.ts";
import { groupBy } from "../../model/group-by.ts";
import { compareNewestFirst } from "../../store/sessions.ts";
import { createCallGetters, EDIT_GETTERS, type FoundCall, INCIDENT_GETTERS } from "./fields.ts";
import { findIncidents, type Incident } from "./incidents.ts";
import {
  CALL_FIELDS,
  type CallValues,
  DEFAULT_TEXT_LENGTH,
  EDIT_FIELDS,
  INCIDENT_FIELDS,
  type Preset,
  RANKING_FIELDS,
} from "./options.ts";
import { getCallKey } from "./ranks.ts";
import { compareRanks } from "./risks/severity.ts";
import { type CallView, listCallRows } from "./view.ts";

const WHEN_AND_WHO = ["called_at", "agent", "project", "id"] as const;
const WHY_AND_WHERE = ["prompt", "path", "position"] as const;

function* yieldNewestFirst<Item extends FoundCall>(
  callScope: ScopedCalls<CallValues>,
  items: Item[],
  passes = callScope.createTextFilter(),
): Generator<Item> {
  items.sort(
    ({ call: a }, { call: b }) =>
      b.at - a.at ||
      b.session.createdAt - a.session.createdAt ||
      compareNewestFirst(a.session, b.session) ||
      b.record.entry - a.record.entry,
  );
  for (const item of callScope.limitToNewestSessions(items)) if (passes(item.call)) yield item;
}

/** The calls that `--file` selects, by key. */
function findCallsOnFile(callScope: ScopedCalls<CallValues>): Map<string, IndexedCall> | undefined {
  if (callScope.values.file === undefined) return undefined;
  return new Map(findFileTouches(callScope, { edited: false }).map(({ call }) => [getCallKey(call), call]));
}

/** The most serious first, and among equals the newest. */
function rankIncidents(callScope: ScopedCalls<CallValues>, values: CallValues, run: CommandContext): Incident[] {
  const { severity, risk } = callScope.values;
  const hidesLow = !severity && !risk;
  const isWanted = ({ rank }: Incident) =>
    hidesLow ? rank.severity !== "low" : (severity?.includes(rank.severity) ?? true);
  const onFile = findCallsOnFile(callScope);
  const all = findIncidents(callScope).filter(({ call }) => onFile?.has(getCallKey(call)) ?? true);
  const pick = (wanted: boolean) => {
    const some = all.filter((each) => isWanted(each) === wanted);
    return [...yieldNewestFirst(callScope, some)];
  };
  // This also runs on other folders, to check for results there. That run must not print the note.
  const hidden = hidesLow && callScope.values === values ? pick(false).length : 0;
  if (hidden > 0)
    run.note(`Left out: ${pluralize(hidden, "incident")} with little at stake. --severity low lists them.`);
  return pick(true).sort((a, b) => compareRanks(a.rank, b.rank));
}

function* findCalls(callScope: ScopedCalls<CallValues>, failed: boolean): Generator<FoundCall> {
  const onFile = findCallsOnFile(callScope);
  const passes = callScope.createTextFilter();
  // Refused and cancelled calls are listed as errors only when --outcome asks for them.
  const isError = ({ record }: IndexedCall) =>
    record.failed && (!record.cause || callScope.values.outcome !== undefined);
  for (const calls of onFile ? [[...onFile.values()]] : callScope.streamCalls({ failed })) {
    const found = calls.filter((call) => !failed || isError(call)).map((call) => ({ call }));
    yield* yieldNewestFirst(callScope, found, passes);
  }
}

const findEdits = (callScope: ScopedCalls<CallValues>) =>
  yieldNewestFirst(callScope, findFileTouches(callScope, { edited: true }));

type EditedFile = Readonly<{ file: string; calls: IndexedCall[] }>;

function findMostEdited(callScope: ScopedCalls<CallValues>): EditedFile[] {
  return [...groupBy(findEdits(callScope), ({ file }) => file)]
    .map(([file, edits]) => ({ file: callScope.history.mask(file), calls: edits.map(({ call }) => call) }))
    .sort((a, b) => b.calls.length - a.calls.length);
}

const RANKING: CallView<EditedFile, keyof typeof RANKING_FIELDS> = {
  things: "edited files",
  layout: "table",
  fields: RANKING_FIELDS,
  usual: ["edits", "sessions", "agents", "edited_at", "file"],
  getters: {
    edits: ({ calls }) => calls.length,
    sessions: ({ calls }) => new Set(calls.map(({ top }) => top.row)).size,
    agents: ({ calls }) => [...new Set(calls.map(({ session }) => session.agent))].sort(),
    edited_at: ({ calls: [newest] }) => (newest ? new Date(newest.at) : null),
    file: ({ file }) => file,
  },
  find: findMostEdited,
};

export function runCalls(preset: Preset | undefined, values: CallValues, run: CommandContext): Promise<Rows> {
  const getters = createCallGetters((values.text_length ?? DEFAULT_TEXT_LENGTH) || Number.POSITIVE_INFINITY);
  if (preset === "incidents")
    return listCallRows(values, run, {
      things: "incidents",
      layout: "calls",
      fields: { ...CALL_FIELDS, ...INCIDENT_FIELDS },
      usual: [...WHEN_AND_WHO, "risk", "severity", "stake", "ran", "rollback", "risky_command", ...WHY_AND_WHERE],
      getters: { ...getters, ...INCIDENT_GETTERS },
      find: (callScope: ScopedCalls<CallValues>) => rankIncidents(callScope, values, run),
    });
  if (preset === "edits" && values.file === undefined) return listCallRows(values, run, RANKING);
  if (preset === "edits")
    return listCallRows(values, run, {
      things: "edits of that file",
      layout: "calls",
      fields: { ...CALL_FIELDS, ...EDIT_FIELDS },
      usual: [...WHEN_AND_WHO, "change", "via", "file", ...WHY_AND_WHERE],
      getters: { ...getters, ...EDIT_GETTERS },
      find: findEdits,
    });
  const failed = preset === "errors";
  return listCallRows(values, run, {
    things: failed ? "failed calls" : "calls",
    layout: "calls",
    fields: CALL_FIELDS,
    usual: [...WHEN_AND_WHO, "tool", "outcome", "subject", ...(failed ? (["output"] as const) : []), ...WHY_AND_WHERE],
    getters,
    find: (callScope) => findCalls(callScope, failed),
  });
}
