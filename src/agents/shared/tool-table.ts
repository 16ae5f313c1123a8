import {
  createCallParser,
  type DescribeTool,
  describeBySubject,
  describeChecklist,
  edit,
  patch,
  read,
  remove,
  run,
  write,
} from "./tools.ts";

const KINDS = {
  run,
  read,
  write,
  edit,
  patch,
  remove,
  search: describeBySubject("search"),
  fetch: describeBySubject("fetch"),
  delegate: describeBySubject("delegate"),
  checklist: describeChecklist,
};

/** Creates an agent's call parser from its names for the usual kinds of tool, and from descriptions of its other tools. */
export function defineTools(
  names: Readonly<Partial<Record<keyof typeof KINDS, readonly string[]>>>,
  others: Readonly<Record<string, DescribeTool>> = {},
) {
  const byKind = new Map(Object.entries(names));
  const usual = Object.entries(KINDS).flatMap(([kind, tool]) => byKind.get(kind)?.map((name) => [name, tool]) ?? []);
  return createCallParser({ ...Object.fromEntries(usual), ...others });
}
