import type { Run } from "../../command/declare.ts";
import { declare } from "../../command/declare.ts";
import { columnsOf, fieldList, fieldNamed, rowsOf, sorted } from "../../command/listing.ts";
import type { Values } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import { LISTING, MATCHING, REDACTION, SCOPE, TABLE_FORMATS } from "../../command/shared-options.ts";
import type { SessionField } from "../../history/field-names.ts";
import { FIELD_LIMITS, SESSION_FIELDS } from "../../history/field-names.ts";
import { sessionGetters } from "../../history/fields.ts";
import { nothingSelected, select } from "../../history/select.ts";

const OPTIONS = { ...LISTING, ...FIELD_LIMITS, ...MATCHING, ...SCOPE, ...REDACTION } as const;

const FOR_THE_LOOK: readonly SessionField[] = ["cwd", "created_at", "running"];
const FOR_MERGING: readonly SessionField[] = ["path", "modified_at"];

async function runLog(values: Values<typeof OPTIONS>, { history: open, now, partial, note }: Run): Promise<Result> {
  const usual: SessionField[] = ["agent", "project", "modified_at", "title", "id"];
  if (values.query) usual.splice(-1, 0, "matched");
  if (values.list_fields) return fieldList(SESSION_FIELDS, usual);
  const columns = columnsOf(SESSION_FIELDS, usual, values);
  const sortField = fieldNamed(SESSION_FIELDS, values.sort ?? "modified_at");
  const history = await open();
  const getters = await sessionGetters(history, values, [...columns, sortField], note);
  const selected = sorted(await select(values, history, now), getters[sortField], values);
  return {
    type: "rows",
    look: values.fields ? "table" : "sessions",
    columns,
    rows: rowsOf(
      selected,
      [...new Set([...columns, ...(values.fields ? [] : FOR_THE_LOOK), ...(partial ? FOR_MERGING : []), sortField])],
      getters,
    ),
    total: selected.length,
    whenEmpty: () => nothingSelected(values, history, now),
  };
}

export const log = declare(
  {
    name: "log",
    summary: "List sessions, newest first",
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
  },
  runLog,
);
