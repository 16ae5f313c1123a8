import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import { chooseColumns, generateFieldRows, listFields, resolveField, sortByValue } from "../../command/listing.ts";
import type { Values } from "../../command/options.ts";
import { PRINTS_PATH } from "../../command/picker.ts";
import { createTable, type Result, type Value } from "../../command/result.ts";
import { LISTING, MATCHING, REDACTION, SCOPE, TABLE_FORMATS } from "../../command/shared-options.ts";
import { createFieldsArgument, FILTERS, MAX_CHARS, ORDER } from "../../command/tool.ts";
import { identifyFolder } from "../../config/same-folder.ts";
import { getProjectName } from "../../history/scope.ts";
import { explainEmptySelection, selectSessions } from "../../history/select.ts";
import type { Session } from "../../model/session.ts";

const OPTIONS = { ...LISTING, ...MATCHING, ...SCOPE, ...REDACTION } as const;

const FIELDS = {
  project: "The name of the folder",
  project_raw: "The agent's own name for it, in its newest session",
  cwd: "The folder",
  session_count: "The number of sessions",
  sessions: "Its sessions, newest first, as a list of {agent, id, title, modified_at, path}",
  agents: "The agents that worked there, as a list",
  last_modified_at: "The time of its last message",
  first_created_at: "The time its first session began",
  remote: "The remote machine that has it, if any",
} as const;
type Field = keyof typeof FIELDS;

const DEFAULT_FIELDS: readonly Field[] = ["project", "session_count", "last_modified_at", "agents"];

/** Newest first. */
type Project = readonly [Session, ...Session[]];

const GETTERS: Readonly<Record<Field, (sessions: Project) => Value>> = {
  project: ([newest]) => getProjectName(newest),
  project_raw: ([newest]) => newest.projectRaw ?? newest.cwd,
  remote: () => null,
  cwd: ([newest]) => newest.cwd,
  session_count: (sessions) => sessions.length,
  sessions: (sessions) =>
    sessions.map(({ agent, id, title, modifiedAt, path }) => ({
      agent,
      id,
      title,
      modified_at: new Date(modifiedAt),
      path,
    })),
  agents: (sessions) => [...new Set(sessions.map(({ agent }) => agent))].sort(),
  last_modified_at: ([newest]) => new Date(newest.modifiedAt),
  first_created_at: (sessions) =>
    new Date(sessions.reduce((first, { createdAt }) => Math.min(first, createdAt), Infinity)),
};

async function runProject(given: Values<typeof OPTIONS>, { history: open, now }: CommandContext): Promise<Result> {
  if (given.list_fields) return listFields(FIELDS, DEFAULT_FIELDS);
  const values = { ...given, all: !given.here };
  const columns = chooseColumns(FIELDS, DEFAULT_FIELDS, values);
  const sortField = resolveField(FIELDS, values.sort ?? "last_modified_at");
  const history = await open();
  const projects = new Map<string, [Session, ...Session[]]>();
  for (const { session } of await selectSessions(values, history, now)) {
    const name = session.cwd === null ? `\0${getProjectName(session)}` : identifyFolder(session.cwd).key;
    if (!projects.get(name)?.push(session)) projects.set(name, [session]);
  }
  const sorted = sortByValue([...projects.values()], GETTERS[sortField], values);
  const rows = generateFieldRows(sorted, [...new Set([...columns, sortField])], GETTERS);
  return createTable(columns, rows, { whenEmpty: () => explainEmptySelection(values, history, now) });
}

export const project = declare(
  {
    name: "project",
    aliases: ["projects"],
    summary: "List the folders that have sessions",
    shortSummary: "folders with sessions",
    details: ["It looks in every folder unless -d or --here is given."],
    examples: [["ah project -S session_count", "the busiest first"]],
    options: OPTIONS,
    fields: FIELDS,
    formats: TABLE_FORMATS,
    picker: {
      ...PRINTS_PATH,
      noun: "project",
      verb: "print folder",
      shows: ["cwd", "project", "session_count", "last_modified_at"],
      showsOption: "fields",
      previews: "sessions",
      yields: { prints: "cwd" },
    },
    tools: [
      {
        description: "List the folders that have sessions: all of them, unless dir is given.",
        takes: ["sort", ...FILTERS],
        own: { ...createFieldsArgument(FIELDS), ...ORDER, ...MAX_CHARS },
        answer: async (call) => call.draftList("projects", await call.runForRows(), { scope: call.getScope(true) }),
      },
    ],
    remote: { layouts: ["table"], everyFolder: true, machineField: "column" },
  },
  runProject,
);
