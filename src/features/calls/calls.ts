import { declare, type Run } from "../../command/declare.ts";
import { TABLE_FORMATS } from "../../command/shared-options.ts";
import {
  CALL_FIELDS,
  CALL_OPTIONS,
  type CallValues,
  EDIT_FIELDS,
  INCIDENT_FIELDS,
  type Preset,
  RANKING_FIELDS,
  RISK,
} from "./options.ts";

function withPreset(preset?: Preset) {
  return async (values: CallValues, run: Run) => (await import("./run.ts")).runCalls(preset, values, run);
}

const POSITIONS = "Give path and position to ah show --at to read round a call. On a terminal, -v shows them.";

export const calls = declare(
  {
    name: "calls",
    summary: "List tool calls, each with the prompt that led to it",
    details: ["Calls come newest first, those of subagents included. Finding none is not a failure.", POSITIONS],
    examples: [
      ["ah calls --action run -q 'npm publish' -a", "who ran it, in any folder"],
      ["ah calls --file .env --action read", "who read that file"],
    ],
    options: CALL_OPTIONS,
    fields: CALL_FIELDS,
    formats: TABLE_FORMATS,
  },
  withPreset(),
);

export const errors = declare(
  {
    name: "errors",
    summary: "Show recent failed tool calls with their output",
    details: [
      "A subagent's failures count for its top session. --outcome refused,cancelled lists those calls instead.",
      POSITIONS,
    ],
    examples: [
      ["ah errors -a --since 1w", "this week's, in every folder"],
      ["ah errors -q ECONNREFUSED", "one kind of failure"],
    ],
    options: CALL_OPTIONS,
    fields: CALL_FIELDS,
    formats: TABLE_FORMATS,
  },
  withPreset("errors"),
);

export const edits = declare(
  {
    name: "edits",
    summary: "Show who changed a file and why, or the most-edited files",
    details: [
      "Changes through the shell count too: > and >>, tee, sed -i, perl -i, mv, cp, rm, touch and truncate.",
      "The file that FILE leads to from here is found whatever folder its sessions ran in.",
      POSITIONS,
    ],
    examples: [
      ["ah edits src/auth.ts", "every change to it, newest first"],
      ["ah edits --here --since 1m", "this repository's most-edited files"],
    ],
    options: {
      ...CALL_OPTIONS,
      file: { type: "text", place: "argument", value: "FILE", help: "A path, the end of one, or a glob" },
    },
    fields: { ...CALL_FIELDS, ...EDIT_FIELDS, ...RANKING_FIELDS },
    formats: TABLE_FORMATS,
  },
  withPreset("edits"),
);

export const incidents = declare(
  {
    name: "incidents",
    summary: "List risky commands, the most serious first, and whether they ran",
    details: [
      "These are rm -r, a download run by a shell, dropping or truncating tables, and the git commands that throw away changes, commits, branches or stashes. Lines are parsed, so text that only mentions one is no incident.",
      "Those with little at stake, such as a scratch folder or --force-with-lease, have the severity low.",
      "A rollback is confirmed only by a later command of the session that undoes it and succeeds.",
      POSITIONS,
    ],
    examples: [
      ["ah incidents -a", "in every folder"],
      ["ah incidents -a --severity high", "only the most serious"],
      ["ah incidents --risk force-push,hard-reset --here", "what rewrote this repository's history"],
    ],
    options: { ...RISK, ...CALL_OPTIONS },
    fields: { ...CALL_FIELDS, ...INCIDENT_FIELDS },
    formats: TABLE_FORMATS,
  },
  withPreset("incidents"),
);
