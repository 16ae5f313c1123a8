import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import { chooseColumns, generateFieldRows, listFields, resolveField, sortByValue } from "../../command/listing.ts";
import type { Values } from "../../command/options.ts";
import { PRINTS_PATH, SESSION_PICKER } from "../../command/picker.ts";
import type { Result } from "../../command/result.ts";
import { LISTING, MATCHING, REDACTION, SCOPE, TABLE_FORMATS } from "../../command/shared-options.ts";
import { createCountArgument, createFieldsArgument, FILTERS, ORDER } from "../../command/tool.ts";
import type { ListLimit } from "../../command/tool-call.ts";
import { FIELD_LIMITS, SESSION_FIELDS, type SessionField } from "../../history/field-names.ts";
import { createFieldGetters } from "../../history/fields.ts";
import { explainEmptySelection, selectSessions } from "../../history/select.ts";

const OPTIONS = { ...LISTING, ...FIELD_LIMITS, ...MATCHING, ...SCOPE, ...REDACTION } as const;

const FOR_LAYOUT: readonly SessionField[] = ["cwd", "created_at", "running"];
const FOR_MERGING: readonly SessionField[] = ["path", "modified_at"];

async function runLog(values: Values<typeof OPTIONS>, run: CommandContext): Promise<Result> {
  const { now, partial, note } = run;
  const usual: SessionField[] = ["agent", "project", "modified_at", "title", "id"];
  if (values.query) usual.splice(-1, 0, "matched");
  if (values.list_fields) return listFields(SESSION_FIELDS, usual);
  const columns = chooseColumns(SESSION_FIELDS, usual, values);
  const sortField = resolveField(SESSION_FIELDS, values.sort ?? "modified_at");
  const history = await run.history();
  const getters = await createFieldGetters(history, values, [...columns, sortField], note);
  const selected = sortByValue(await selectSessions(values, history, now), getters[sortField], values);
  const needed = [...columns, ...(values.fields ? [] : FOR_LAYOUT), ...(partial ? FOR_MERGING : []), sortField];
  const rows = generateFieldRows(selected, [...new Set(needed)], getters);
  const whenEmpty = () => explainEmptySelection(values, history, now);
  return {
    type: "rows",
    layout: values.fields ? "table" : "sessions",
    columns,
    rows,
    total: selected.length,
    whenEmpty,
  };
}

const TOOL_LIMIT: ListLimit = ["max_results", 50];

export const log = declare(
  {
    name: "log",
    summary: "List sessions, newest first",
    shortSummary: "sessions, newest first",
    details: [
      "The usual fields are agent, project, modified_at, title and id, with matched before id when -q is given.",
    ],
    examples: [
      ["ah log", "sessions in this folder"],
      ["ah log -a -q 'oauth|jwt'", "sessions anywhere that mention either"],
      ["ah log -a -o project,tool_errors -S tool_errors", "the ones with the most failures first"],
    ],
    options: OPTIONS,
    fields: SESSION_FIELDS,
    formats: TABLE_FORMATS,
    picker: { ...SESSION_PICKER, ...PRINTS_PATH },
    tools: [
      {
        description: "List sessions, newest first, in the server's folder unless all or dir is given.",
        takes: ["query", "prompt_only", "raw_search", "sort", "transcript_limit", "title_limit", ...FILTERS],
        own: { ...createFieldsArgument(SESSION_FIELDS), ...ORDER, max_results: createCountArgument(TOOL_LIMIT[1]) },
        async answer(call) {
          const rows = await call.runForRows();
          return call.draftList("sessions", rows, { scope: call.getScope(), total: rows.total ?? 0 }, TOOL_LIMIT);
        },
      },
    ],
    remote: { layouts: ["sessions", "table"] },
  },
  runLog,
);
