/** The SQL that a shell line hands to a database client. */
import type { Invocation } from "../../../insights/shell/invocations.ts";

const CLIENT =
  /^(psql|pgcli|mysql|mariadb|mycli|sqlite3?|duckdb|sqlcmd|clickhouse(-client)?|cockroach|cqlsh|wrangler|turso)$/;
const QUOTED_OR_COMMENT = /'[^']*'|--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g;

/** Returns each statement without its strings and comments. Other arguments are included, but never look like SQL. */
export function listSqlStatements({ program, args, input }: Invocation): string[] {
  if (!CLIENT.test(program)) return [];
  return [...args.map((arg) => arg.replace(/^(--[\w-]+=|-[ceQ])/, "")), input ?? ""]
    .flatMap((text) => text.replace(QUOTED_OR_COMMENT, " ").split(";"))
    .map((statement) => statement.trim())
    .filter(Boolean);
}
