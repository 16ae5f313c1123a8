import { createInterface } from "node:readline";
import { isatty } from "node:tty";
import { parseJson, record, text } from "../model/json.ts";
import { UserError } from "../model/user-error.ts";

const UNESCAPED: Readonly<Record<string, string>> = { t: "\t", n: "\n", r: "\r", "\\": "\\" };

const TABLE_HEADING = /^[A-Z_]+( +[A-Z_]+)*$/;

async function firstLine(): Promise<string> {
  try {
    let heading = "";
    for await (const read of createInterface({ input: process.stdin })) {
      const line = read.trim();
      if (heading === "" && TABLE_HEADING.test(line)) heading = line;
      // Under a heading of several fields, spaces part the columns.
      else if (line !== "") return heading.includes(" ") ? line.replace(/ {2,}/g, "\t") : line;
    }
    return heading;
  } finally {
    process.stdin.destroy();
  }
}

const onMachine = (remote?: string, id?: string) => (remote && id ? `${remote}:${id}` : id);

/** The session that a line of our own output is about, in whichever format: its path, else its id. */
function nameIn(line: string): string {
  const row = record(line.startsWith("{") ? parseJson(line) : undefined);
  const inJson = text(row.path) ?? onMachine(text(row.remote), text(row.id));
  if (inJson !== undefined) return inJson;
  const columns = line.split("\t");
  const labelled = (label: string) => columns.find((column) => column.startsWith(label))?.slice(label.length);
  const isPath = (column = "") => /^([^\s:]+:)?(\/|[a-z]:\\)/i.test(column);
  const isId = (column: string) => /^(?=.*\d)[\w.:-]{8,}$/.test(column);
  const guess = isPath(columns[0]) ? columns[0] : (columns.findLast(isId) ?? columns.find(isPath) ?? columns.at(-1));
  const name = labelled("path:") ?? onMachine(labelled("remote:"), labelled("id:")) ?? guess ?? "";
  // A Windows path that was typed, not printed by us, has single backslashes.
  return /^[a-z]:\\[^\\]/i.test(name)
    ? name
    : name.replace(/\\([tnr\\])/g, (_, sign: string) => UNESCAPED[sign] ?? sign);
}

/** Takes the session from standard input if that is asked for with `-`, or if none is named and something is piped in. */
export async function sessionArgument(given: unknown): Promise<unknown> {
  if (given !== "-" && (given !== undefined || isatty(0))) return given;
  const line = await firstLine();
  if (line === "" && given === "-") throw new UserError("Standard input names no session. Pipe in an id or a path.");
  return line === "" ? undefined : nameIn(line);
}
