/** Builds the schema of a tool's arguments, checks their values, and merges them with the server's filters. */

import type { Command } from "../command/declaration.ts";
import { type AnyValues, describeExpectedValue, type Option, type Options } from "../command/options.ts";
import { SCOPE } from "../command/shared-options.ts";
import type { ToolSpec } from "../command/tool.ts";
import { suggestName } from "../model/nearest.ts";
import { UserError } from "../model/user-error.ts";
import { toToolWording } from "./wording.ts";

export type InputSchema = {
  type: "object";
  properties: Record<string, Property>;
  required?: string[];
  additionalProperties: false;
};
type Property = {
  type: string;
  description?: string;
  enum?: string[];
  items?: Property;
  minimum?: number;
  maximum?: number;
};

/** Most tools have these arguments, so their descriptions are short to save the agent's tokens. */
const BRIEF_HELP: Readonly<Record<string, string>> = {
  all: "Every folder",
  dir: "Only this folder",
  where: "As find's words, all required",
  agent: "",
  project: "",
  since: "3d, 1w, today or a date",
  until: "",
  running: "",
  no_archived: "",
  subagents: "",
  limit: "Scan only the N newest",
  session: "Id, its start, name or path",
  sort: "A field",
  fields: "",
};

export function getToolOptions(command: Command, { takes, own }: ToolSpec): Options {
  const taken = takes.map((name): [string, Option] => {
    const option = command.options[name];
    if (!option) throw new Error(`${command.name} has no option ${name}.`);
    return [name, { ...option, help: BRIEF_HELP[name] ?? option.help }];
  });
  return { ...Object.fromEntries(taken), ...own };
}

/** A session that is named is found wherever it is. */
export function getInheritedFilters(command: Command, spec: ToolSpec, given: AnyValues, defaults: AnyValues) {
  if (given.session !== undefined) return {};
  const ignored = spec.ignores?.(given) ?? [];
  const applies = (name: string) => name in SCOPE && name in command.options && !ignored.includes(name);
  return Object.fromEntries(Object.entries(defaults).filter(([name]) => applies(name)));
}

function toProperty({ type, help, choices, min, max }: Option): Property {
  const text = { type: "string", ...(choices ? { enum: [...choices] } : {}) };
  const count = { type: "integer", ...(min ? { minimum: min } : {}), ...(max ? { maximum: max } : {}) };
  const forms = { flag: { type: "boolean" }, count, text, words: text, list: { type: "array", items: text } };
  return { ...forms[type], ...(help ? { description: toToolWording(help) } : {}) };
}

export function toInputSchema(options: Options, required: readonly string[]): InputSchema {
  const properties = Object.fromEntries(Object.entries(options).map(([name, option]) => [name, toProperty(option)]));
  // One agent is the usual case, and commas name several.
  if (properties.agent) properties.agent = { type: "string" };
  const needed = required.length > 0 ? { required: [...required] } : {};
  return { type: "object", properties, ...needed, additionalProperties: false };
}

/** Models write a list as an array or with commas. */
function coerceValue({ type }: Option, value: unknown): unknown {
  if (typeof value !== "string") return value;
  if (type === "list") return value.split(",").flatMap((item) => item.trim() || []);
  return type === "words" ? [value] : value;
}

const isBlank = (value: unknown) => value === "" || (Array.isArray(value) && value.length === 0);

/** A null is left out. An empty text or list stays as `undefined`, which clears a default. */
export function checkArguments(tool: string, options: Options, required: readonly string[], args: unknown): AnyValues {
  if (typeof args !== "object" || Array.isArray(args)) throw new UserError("The arguments must be an object.");
  const values: Record<string, unknown> = {};
  for (const [name, given] of Object.entries(args ?? {})) {
    const option = Object.hasOwn(options, name) ? options[name] : undefined;
    if (!option) {
      const names = Object.keys(options);
      const taken = names.join(", ") || "none";
      throw new UserError(`${tool} has no argument '${name}'.${suggestName(name, names)} It takes: ${taken}.`);
    }
    if (given === null || given === undefined) continue;
    const value = isBlank(given) ? given : coerceValue(option, given);
    const wanted =
      isBlank(value) && !["flag", "count"].includes(option.type) ? null : describeExpectedValue(option, value);
    if (wanted) throw new UserError(`Invalid value for ${name}. It takes ${wanted}.`);
    if (name === "session" && value === "") throw new UserError("session is empty. Give an id, a name or a path.");
    values[name] = isBlank(value) ? undefined : value;
  }
  const missing = required.find((name) => values[name] === undefined);
  if (missing) throw new UserError(`${tool} needs the argument ${missing}.`);
  if (values.all && values.dir !== undefined) throw new UserError("all cannot be combined with dir. Leave one out.");
  return values;
}

/** An argument overrides its default. `all`, `dir` or `here` overrides the defaults of all three. */
export function applyDefaults(given: AnyValues, defaults: AnyValues): AnyValues {
  const { all: _all, dir: _dir, here: _here, ...placeless } = defaults;
  return { ...(given.all || given.here || given.dir !== undefined ? placeless : defaults), ...given };
}
