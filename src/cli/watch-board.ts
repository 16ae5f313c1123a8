/** `ah status --watch`: the browser with only the live sessions. */

import { isatty } from "node:tty";
import { type AnyValues, refuseTogether } from "../command/options.ts";
import type { Host } from "../config/host.ts";
import { asText, asTexts } from "../model/json.ts";
import { UserError } from "../model/user-error.ts";
import { checkQuery, quotePhrase } from "../search/query.ts";

/** The options that become filters in the search box, with each filter's key. */
const FILTERS = { agent: "agent", project: "project", branch: "branch", model: "model", dir: "dir", state: "is" };
const ACCEPTED = [...Object.keys(FILTERS), "where", "all", "no_color", "debug"];

/** Returns the query that the board starts with. */
export function prepareBoard(values: AnyValues, host: Host): string {
  if (values.session !== undefined)
    throw new UserError("--watch cannot be combined with a session's name. Leave one out.");
  refuseTogether(
    values,
    "watch",
    Object.keys(values).filter((name) => !ACCEPTED.includes(name)),
  );
  if (!isatty(1) || host.env.TERM === "dumb")
    throw new UserError("--watch needs a terminal. For a plain list, run: ah status");
  const filters = Object.entries(FILTERS).flatMap(([option, key]) => {
    const value = asText(values[option]) ?? asTexts(values[option]).join(",");
    return value === "" ? [] : `${key}:${/[\s"]/.test(value) ? quotePhrase(value) : value} `;
  });
  const where = asText(values.where) ?? "";
  checkQuery(where, { strict: true });
  return filters.join("") + where;
}
