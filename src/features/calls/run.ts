import type { Run } from "../../command/declare.ts";
import type { Rows } from "../../command/result.ts";
import type { Call } from "../../history/call.ts";
import type { Ground } from "../../history/call-scope.ts";
import { touches } from "../../history/file-touches.ts";
import { counted } from "../../model/amounts.ts";
import { callGetters, EDIT_GETTERS, type Found, INCIDENT_GETTERS } from "./fields.ts";
import { type Incident, incidentsIn } from "./incidents.ts";
import {
  CALL_FIELDS,
  type CallValues,
  EDIT_FIELDS,
  INCIDENT_FIELDS,
  type Preset,
  RANKING_FIELDS,
  USUAL_LENGTH,
} from "./options.ts";
import { compareRanks } from "./risks/severity.ts";
import { list, type View } from "./view.ts";

const WHEN_AND_WHO = ["called_at", "agent", "project", "id"] as const;
const WHY_AND_WHERE = ["prompt", "path", "position"] as const;

const nameOf = ({ record }: Call) => `${record.source} ${record.entry}`;

function* newestFirst<Item extends Found>(ground: Ground<CallValues>, items: Item[]): Generator<Item> {
  const passes = ground.textTest();
  items.sort(
    ({ call: a }, { call: b }) =>
      b.at - a.at ||
      b.session.createdAt - a.session.createdAt ||
      a.session.row - b.session.row ||
      b.record.entry - a.record.entry,
  );
  for (const item of ground.ofNewestSessions(items)) if (passes(item.call)) yield item;
}

/** Applies `--file` too. */
function filtered<Item extends Found>(ground: Ground<CallValues>, items: Item[]): Generator<Item> {
  if (ground.values.file === undefined) return newestFirst(ground, items);
  const touching = new Set(touches(ground, { edited: false }).map(({ call }) => nameOf(call)));
  return newestFirst(
    ground,
    items.filter(({ call }) => touching.has(nameOf(call))),
  );
}

/** The most serious first, and among equals the newest. */
function rankIncidents(ground: Ground<CallValues>, values: CallValues, run: Run): Incident[] {
  const { severity, risk } = ground.values;
  const foldsLow = !severity && !risk;
  const isWanted = ({ rank }: Incident) =>
    foldsLow ? rank.severity !== "low" : (severity?.includes(rank.severity) ?? true);
  const all = incidentsIn(ground);
  const pick = (wanted: boolean) => [
    ...filtered(
      ground,
      all.filter((each) => isWanted(each) === wanted),
    ),
  ];
  // This also runs on other folders, to check for results there. That run must not print the note.
  const folded = foldsLow && ground.values === values ? pick(false).length : 0;
  if (folded > 0) run.note(`Left out: ${counted(folded, "incident")} with little at stake. --severity low lists them.`);
  return pick(true).sort((a, b) => compareRanks(a.rank, b.rank));
}

function plainCalls(ground: Ground<CallValues>, failed: boolean): Generator<Found> {
  const onFile = () => new Map(touches(ground, { edited: false }).map(({ call }) => [nameOf(call), call])).values();
  const calls = ground.values.file === undefined ? ground.calls({ failed }) : [...onFile()];
  // Refused and cancelled calls are listed as errors only when --outcome asks for them.
  const isError = ({ record }: Call) => record.failed && (!record.cause || ground.values.outcome !== undefined);
  return newestFirst(
    ground,
    calls.filter((call) => !failed || isError(call)).map((call) => ({ call })),
  );
}

type Edited = Readonly<{ file: string; calls: Call[] }>;

function mostEdited(ground: Ground<CallValues>): Edited[] {
  const byFile = new Map<string, Edited>();
  for (const { file, call } of newestFirst(ground, touches(ground, { edited: true })))
    if (!byFile.get(file)?.calls.push(call)) byFile.set(file, { file: ground.history.mask(file), calls: [call] });
  return [...byFile.values()].sort((a, b) => b.calls.length - a.calls.length);
}

const RANKING: View<Edited, keyof typeof RANKING_FIELDS> = {
  things: "edited files",
  look: "table",
  fields: RANKING_FIELDS,
  usual: ["edits", "sessions", "agents", "edited_at", "file"],
  getters: {
    edits: ({ calls }) => calls.length,
    sessions: ({ calls }) => new Set(calls.map(({ top }) => top.row)).size,
    agents: ({ calls }) => [...new Set(calls.map(({ session }) => session.agent))].sort(),
    edited_at: ({ calls: [newest] }) => (newest ? new Date(newest.at) : null),
    file: ({ file }) => file,
  },
  find: mostEdited,
};

export function runCalls(preset: Preset | undefined, values: CallValues, run: Run): Promise<Rows> {
  const getters = callGetters((values.text_length ?? USUAL_LENGTH) || Number.POSITIVE_INFINITY);
  if (preset === "incidents") {
    return list(
      {
        things: "incidents",
        look: "calls",
        fields: { ...CALL_FIELDS, ...INCIDENT_FIELDS },
        usual: [...WHEN_AND_WHO, "risk", "severity", "stake", "ran", "rollback", "risky_command", ...WHY_AND_WHERE],
        getters: { ...getters, ...INCIDENT_GETTERS },
        find: (ground: Ground<CallValues>) => rankIncidents(ground, values, run),
      },
      values,
      run,
    );
  }
  if (preset === "edits") {
    if (values.file === undefined) return list(RANKING, values, run);
    return list(
      {
        things: "edits of that file",
        look: "calls",
        fields: { ...CALL_FIELDS, ...EDIT_FIELDS },
        usual: [...WHEN_AND_WHO, "change", "via", "file", ...WHY_AND_WHERE],
        getters: { ...getters, ...EDIT_GETTERS },
        find: (ground: Ground<CallValues>) => newestFirst(ground, touches(ground, { edited: true })),
      },
      values,
      run,
    );
  }
  const failed = preset === "errors";
  return list(
    {
      things: failed ? "failed calls" : "calls",
      look: "calls",
      fields: CALL_FIELDS,
      usual: [
        ...WHEN_AND_WHO,
        "tool",
        "outcome",
        "subject",
        ...(failed ? (["output"] as const) : []),
        ...WHY_AND_WHERE,
      ],
      getters,
      find: (ground) => plainCalls(ground, failed),
    },
    values,
    run,
  );
}
