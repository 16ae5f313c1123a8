import type { Run } from "./command.ts";
import { type LOG_OPTIONS, SESSION_FIELDS, type SessionField } from "./declarations/log.ts";
import { columnsOf, fieldList, fieldNamed, rowsOf, sorted } from "./listing.ts";
import type { Values } from "./options.ts";
import type { Result } from "./result.ts";
import { sessionGetters } from "./sessions/fields.ts";
import { nothingSelected, select } from "./sessions/select.ts";

const FOR_THE_LOOK: readonly SessionField[] = ["cwd", "created_at", "running"];

export async function runLog(values: Values<typeof LOG_OPTIONS>, { history: open, now }: Run): Promise<Result> {
  const usual: SessionField[] = ["agent", "project", "modified_at", "title", "id"];
  if (values.query) usual.splice(-1, 0, "matched");
  if (values.list_fields) return fieldList(SESSION_FIELDS, usual);
  const columns = columnsOf(SESSION_FIELDS, usual, values);
  const sortField = fieldNamed(SESSION_FIELDS, values.sort ?? "modified_at");
  const history = await open();
  const getters = sessionGetters(history, values);
  const selected = sorted(await select(values, history, now), getters[sortField], values);
  return {
    type: "rows",
    look: values.fields ? "table" : "sessions",
    columns,
    rows: rowsOf(selected, [...new Set([...columns, ...(values.fields ? [] : FOR_THE_LOOK), sortField])], getters),
    whenEmpty: () => nothingSelected(values, history, now),
  };
}
