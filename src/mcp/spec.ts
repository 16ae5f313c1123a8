/** How a command is offered as a tool. */
import type { Command } from "../command/declare.ts";
import type { AnyValues, Option, Options } from "../command/options.ts";
import type { Row, Rows } from "../command/result.ts";
import { SCOPE } from "../command/shared-options.ts";
import { folderOfScope } from "../history/scope.ts";
import type { Answer, Draft } from "./answer.ts";
import { CLIENT_BYTES, MOST_CHARS, roomOf, takeRows, USUAL_CHARS } from "./bounds.ts";
import type { Call } from "./call.ts";

export type Spec = Readonly<{
  /** Never one that takes the names of other machines. */
  command: Command;
  /** If not the command's. */
  name?: string;
  description: string;
  /** The command's options that are arguments. No other can be reached. */
  takes: readonly string[];
  /** Arguments that the command does not have, or has in other words. */
  own?: Options;
  required?: readonly string[];
  /** The server's filters that do not apply to a call with these arguments. */
  ignores?(given: AnyValues): readonly string[];
  /** With these arguments and no `dir`, it is about the folder that the caller works in. */
  isLocal?(given: AnyValues): boolean;
  /** `dir` is the folder that the command runs in, and no filter. */
  runsInDir?: boolean;
  /** It adds a file to the vault. */
  writes?: boolean;
  answer(call: Call): Promise<Draft>;
}>;

export const PLACE_AND_TIME = ["all", "dir", "agent", "project", "since", "until"];
export const FILTERS = [...PLACE_AND_TIME, "running", "no_archived", "subagents", "limit"];

/** These recur in most tools, and an agent pays for each word each time. */
const BRIEF_HELP: Readonly<Record<string, string>> = {
  all: "Every folder",
  dir: "Only this folder",
  agent: "",
  project: "",
  since: "3d, 1w, today or a date",
  until: "",
  running: "",
  no_archived: "",
  subagents: "",
  limit: "Scan only the N newest",
  session: "Id, its start, or path",
  sort: "A field",
  fields: "",
};

export function optionsOf({ command, takes, own }: Spec): Options {
  const taken = takes.map((name): [string, Option] => {
    const option = command.options[name];
    if (!option) throw new Error(`${command.name} has no option ${name}.`);
    return [name, { ...option, help: BRIEF_HELP[name] ?? option.help }];
  });
  return { ...Object.fromEntries(taken), ...own };
}

/** A session that is named is found wherever it is. */
export function inheritedBy({ command, ignores }: Spec, given: AnyValues, defaults: AnyValues): AnyValues {
  const ignored = ignores?.(given) ?? [];
  const applies = (name: string) => name in SCOPE && name in command.options && !ignored.includes(name);
  return given.session === undefined
    ? Object.fromEntries(Object.entries(defaults).filter(([name]) => applies(name)))
    : {};
}

export const count = (usual: number): Option => ({ type: "count", help: `Default ${usual}` });
export const MAX_CHARS: Options = { max_chars: { type: "count", help: `Default: up to ${CLIENT_BYTES} bytes` } };
export const choice = (choices: readonly string[], help = ""): Option => ({ type: "text", choices, help });
export const ORDER = { order: choice(["asc", "desc"]) };

/** The folder that was looked in. `wide`: the command looks everywhere unless it is given one. */
export function scopeOf({ values: { all, dir, here }, run }: Call, wide = false): Row {
  const folder = { all: !here && (wide || all === true), dir: typeof dir === "string" ? dir : undefined };
  const applied = folderOfScope(folder, run.context.host);
  return { dir: applied === null ? null : run.mask(applied), all: applied === null, ...(here ? { here: true } : {}) };
}

/** The argument that bounds a list, and its default. */
export type Limit = readonly [name: string, usual: number];

export const mostOf = (call: Call, [name, usual]: Limit) => (call.count(name) ?? usual) || Number.POSITIVE_INFINITY;

/** What to ask a command for: one more than is wanted tells that there are more. */
export const oneMore = (call: Call, limit: Limit) => Math.min(mostOf(call, limit) + 1, MOST_CHARS);

/** `most` is the count of rows to give, where that is not simply the limit's. */
export async function listed(
  call: Call,
  name: string,
  rows: Rows,
  head: Row,
  limit?: Limit,
  most = limit ? mostOf(call, limit) : Number.POSITIVE_INFINITY,
): Promise<Draft> {
  const room = limit && call.count(limit[0]) !== undefined ? MOST_CHARS : roomIn(call, USUAL_CHARS);
  const { items, more } = await call.take(rows, most, room);
  const sizeArgument = limit?.[0] ?? "max_chars";
  const cutTo = (room: number) => {
    const shown = takeRows(items, room);
    const isFull = shown.at(-1) !== items.at(-1);
    const lift = room < MOST_CHARS ? ` Giving ${sizeArgument} allows a larger one, which your client may cut.` : "";
    const remedy = isFull
      ? `No more fits in one answer: narrow the filters or ask for fewer fields.${lift}`
      : `Raise ${sizeArgument} or narrow the filters.`;
    const total = rows.total === undefined ? "" : ` of ${rows.total}`;
    return {
      head: { ...head, ...(limit ? { truncated: false } : {}) },
      list: [name, shown] as const,
      cut: (more || isFull) && `Showing ${shown.length}${total}. ${remedy}`,
    };
  };
  return { room, cutTo };
}

/** The same draft, with each of its answers changed. */
export function mapDraft({ room, cutTo }: Draft, change: (answer: Answer) => Answer): Draft {
  return { room, cutTo: (room) => change(cutTo(room)) };
}

export const roomIn = (call: Call, usual: number) => roomOf(call.values.max_chars, usual);
