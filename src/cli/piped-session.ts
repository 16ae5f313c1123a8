import { fstatSync } from "node:fs";
import { createInterface } from "node:readline";
import { isatty } from "node:tty";
import { asRecord, asText, parseJson } from "../model/json.ts";
import { UserError } from "../model/user-error.ts";
import { warn } from "./streams.ts";

const UNESCAPED: Readonly<Record<string, string>> = { t: "\t", n: "\n", r: "\r", "\\": "\\" };

const TABLE_HEADING = /^[A-Z_]+( +[A-Z_]+)*$/;

async function* readRows(): AsyncGenerator<string> {
  try {
    let heading = "";
    let hasRows = false;
    for await (const read of createInterface({ input: process.stdin })) {
      const line = read.trim();
      if (!hasRows && heading === "" && TABLE_HEADING.test(line)) heading = line;
      else if (line !== "") {
        hasRows = true;
        // Under a heading of several fields, spaces part the columns.
        yield heading.includes(" ") ? line.replace(/ {2,}/g, "\t") : line;
      }
    }
    if (!hasRows && heading !== "") yield heading;
  } finally {
    process.stdin.destroy();
  }
}

const qualifyWithMachine = (remote?: string, id?: string) => (remote && id ? `${remote}:${id}` : id);

/** The session that a line of our own output is about, in whichever format: its path, else its id. */
function extractSessionName(line: string): string {
  const row = asRecord(line.startsWith("{") ? parseJson(line) : undefined);
  const inJson = asText(row.path) ?? qualifyWithMachine(asText(row.remote), asText(row.id));
  if (inJson !== undefined) return inJson;
  const columns = line.split("\t");
  const readLabelled = (label: string) => columns.find((column) => column.startsWith(label))?.slice(label.length);
  const isPath = (column = "") => /^([^\s:]+:)?(\/|[a-z]:\\)/i.test(column);
  const isId = (column: string) => /^(?=.*\d)[\w.:-]{8,}$/.test(column);
  const guess = isPath(columns[0]) ? columns[0] : (columns.findLast(isId) ?? columns.find(isPath) ?? columns.at(-1));
  const name = readLabelled("path:") ?? qualifyWithMachine(readLabelled("remote:"), readLabelled("id:")) ?? guess ?? "";
  // A Windows path that was typed, not printed by us, has single backslashes.
  return /^[a-z]:\\[^\\]/i.test(name)
    ? name
    : name.replace(/\\([tnr\\])/g, (_, sign: string) => UNESCAPED[sign] ?? sign);
}

/** Stops at the second session, so that an endless input is not waited for. Several rows may be about one session. */
async function readFirstTwoNames(): Promise<string[]> {
  const names = new Set<string>();
  for await (const row of readRows()) if (names.add(extractSessionName(row)).size > 1) break;
  return [...names];
}

/**
 * Takes the session from standard input if that is asked for with `-`, or if none is named and something is piped in.
 * `acts` says that the command starts or changes something, and so must not guess which session was meant.
 */
export async function readSessionArgument(given: unknown, { acts }: Readonly<{ acts: boolean }>): Promise<unknown> {
  if (given !== "-" && (given !== undefined || isatty(0))) return given;
  const [first, second] = await readFirstTwoNames();
  if (first === undefined && given === "-")
    throw new UserError("Standard input names no session. Pipe in an id or a path.");
  // The null device is what a program gets when nothing is piped in at all.
  if (first === undefined && acts && !fstatSync(0).isCharacterDevice())
    throw new UserError("Standard input is empty, so nothing was done. Name a session, or pipe in an id or a path.");
  if (second === undefined) return first;
  if (acts)
    throw new UserError(
      "Standard input names several sessions, so nothing was done. Pass one with head -1, or each in turn with xargs -r -n1.",
    );
  warn("Standard input names several sessions. Only the first is used.");
  return first;
}
