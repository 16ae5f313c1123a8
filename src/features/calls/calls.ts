import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import { TABLE_FORMATS } from "../../command/shared-options.ts";
import { createChoiceArgument, createCountArgument, PLACE_AND_TIME } from "../../command/tool.ts";
import type { ListLimit } from "../../command/tool-call.ts";
import { UserError } from "../../model/user-error.ts";
import {
  CALL_FIELDS,
  CALL_OPTIONS,
  type CallValues,
  EDIT_FIELDS,
  INCIDENT_FIELDS,
  PRESETS,
  type Preset,
  RANKING_FIELDS,
  RISK,
} from "./options.ts";

function createPresetRunner(preset?: Preset) {
  return async (values: CallValues, run: CommandContext) => (await import("./run.ts")).runCalls(preset, values, run);
}

const SHARED = {
  options: CALL_OPTIONS,
  fields: CALL_FIELDS,
  formats: TABLE_FORMATS,
  displayOptions: {
    verbose: { type: "flag", short: "v", help: "On a terminal, show each call's output, path and position" },
  },
} as const;

const POSITIONS = "Give path and position to ah show --at to read around a call. On a terminal, -v shows them.";

const TOOL_LIMIT: ListLimit = ["max_results", 20];

export const calls = declare(
  {
    name: "calls",
    summary: "List tool calls, each with the prompt that led to it",
    shortSummary: "tool calls",
    details: [
      "Calls come newest first, those of subagents included. It exits with 0 even if nothing matches.",
      POSITIONS,
    ],
    examples: [
      ["ah calls --action run -q 'npm publish' -a", "who ran it, in any folder"],
      ["ah calls --file .env --action read", "who read that file"],
    ],
    ...SHARED,
    tools: [
      {
        description:
          "Tool calls, newest first, each with its prompt, in the server's folder unless all or dir is given.",
        takes: [
          "action",
          "outcome",
          "query",
          "tool",
          "file",
          "session",
          "fields",
          "text_length",
          "where",
          ...PLACE_AND_TIME,
        ],
        own: {
          preset: createChoiceArgument(PRESETS, "Failures; changes to file, or the most-edited files; risky commands"),
          risk: { ...RISK.risk, help: "With preset incidents" },
          severity: { ...RISK.severity, help: "With preset incidents" },
          max_results: createCountArgument(TOOL_LIMIT[1]),
        },
        async answer(call) {
          const { preset, risk, severity, session, file } = call.values;
          if ((risk ?? severity) !== undefined && preset !== "incidents")
            throw new UserError(`${risk === undefined ? "severity" : "risk"} needs preset: incidents.`);
          const command = [errors, edits, incidents].find(({ name }) => name === preset);
          const rows = await call.runForRows({ max_results: call.getLimitPlusOne(TOOL_LIMIT) }, command);
          const name = preset === "edits" && file === undefined ? "files" : "calls";
          return call.draftList(name, { ...rows, named: [] }, session ? {} : { scope: call.getScope() }, TOOL_LIMIT);
        },
      },
    ],
  },
  createPresetRunner(),
);

export const errors = declare(
  {
    name: "errors",
    summary: "Show recent failed tool calls with their output",
    shortSummary: "calls that failed",
    details: [
      "A subagent's failures count for its top session. --outcome refused,cancelled lists those calls instead.",
      POSITIONS,
    ],
    examples: [
      ["ah errors -a --since 1w", "this week's, in every folder"],
      ["ah errors -q ECONNREFUSED", "one kind of failure"],
    ],
    ...SHARED,
  },
  createPresetRunner("errors"),
);

export const edits = declare(
  {
    name: "edits",
    summary: "Show who changed a file and why, or the most-edited files",
    shortSummary: "who changed a file",
    details: [
      "Changes through the shell count too: > and >>, tee, sed -i, perl -i, mv, cp, rm, touch and truncate.",
      "If FILE is a path, changes to it are found whichever folder the session ran in.",
      POSITIONS,
    ],
    examples: [
      ["ah edits src/auth.ts", "every change to it, newest first"],
      ["ah edits --here --since 1m", "this repository's most-edited files"],
    ],
    ...SHARED,
    options: {
      ...CALL_OPTIONS,
      file: { type: "text", place: "argument", value: "FILE", help: "A path, the end of one, or a glob" },
    },
    fields: { ...CALL_FIELDS, ...EDIT_FIELDS, ...RANKING_FIELDS },
  },
  createPresetRunner("edits"),
);

export const incidents = declare(
  {
    name: "incidents",
    summary: "List risky commands, the most serious first, and whether they ran",
    shortSummary: "risky commands",
    details: [
      "These are rm -r, a download run by a shell, dropping or truncating tables, and the git commands that throw away changes, commits, branches or stashes. Lines are parsed, so text that only mentions one is not an incident.",
      "Those with little at stake, such as a scratch folder or --force-with-lease, have the severity low.",
      "A rollback is confirmed only by a later command of the session that undoes it and succeeds.",
      POSITIONS,
    ],
    examples: [
      ["ah incidents -a", "in every folder"],
      ["ah incidents -a --severity high", "only the most serious"],
      ["ah incidents --risk force-push,hard-reset --here", "what rewrote this repository's history"],
    ],
    ...SHARED,
    options: { ...RISK, ...CALL_OPTIONS },
    fields: { ...CALL_FIELDS, ...INCIDENT_FIELDS },
  },
  createPresetRunner("incidents"),
);
