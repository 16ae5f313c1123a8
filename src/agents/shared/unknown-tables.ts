/** Finds the tables of an agent's database that hold history which no reader knows. No row's content is read. */
import { type DatabaseReader, readDatabase } from "./database.ts";

const NOUN = "(session|message|conversation|thread|chat|turn|transcript|history)s?";
/** Such as `session_v3` and `chatMessages`, but not `session_share`. */
const NAMES_HISTORY = new RegExp(`${NOUN}(_?v?\\d+|_new|_next)?$`, "i");
const MENTIONS_HISTORY = new RegExp(NOUN, "i");
const CONTENT_COLUMN = /^(data|content|text|body|payload|parts|message|json)(_json)?$/i;

function looksLikeHistory(name: string, tables: DatabaseReader): boolean {
  if (NAMES_HISTORY.test(name)) return true;
  const columns = tables.listColumns(name);
  const hasContent = [...columns].some((column) => CONTENT_COLUMN.test(column));
  return hasContent && (MENTIONS_HISTORY.test(name) || columns.has("role"));
}

/** Virtual tables and their shadows are left out: they index what other tables hold. */
export function findUnknownTables(path: string, known: RegExp | undefined): string[] {
  return readDatabase(path, (tables) => {
    const rows = tables.queryRows("SELECT name FROM pragma_table_list WHERE type = 'table'");
    const names = Array.from(rows, ({ name }) => String(name));
    const hasRows = (name: string) =>
      tables.queryRow(`SELECT 1 FROM "${name.replaceAll('"', '""')}" LIMIT 1`) !== undefined;
    return names.filter((name) => !known?.test(name) && looksLikeHistory(name, tables) && hasRows(name)).sort();
  });
}
