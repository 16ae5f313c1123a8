/** Tells a person at a terminal that the default scope left out sessions of the same repository. */

import { isatty } from "node:tty";
import type { CommandContext } from "../command/command-context.ts";
import { type AnyValues, checkValues, pickValues } from "../command/options.ts";
import { MATCHING, SCOPE } from "../command/shared-options.ts";
import { hasUsedDefaultScope } from "../history/scope.ts";
import { countElsewhereInRepository } from "../history/select.ts";
import { pluralize } from "../model/amounts.ts";
import type { History } from "../search/history.ts";

const FILTERS = { ...SCOPE, ...MATCHING };

/** Give the command the returned `run`. Once it has selected its sessions, `findNote` returns the note, if one is due. */
export function watchScope(values: AnyValues, given: CommandContext) {
  let history: History | undefined;
  const run: CommandContext = { ...given, history: async (options) => (history = await given.history(options)) };
  const findNote = async () => {
    if (!isatty(1) || !isatty(2) || !history || !hasUsedDefaultScope(history)) return undefined;
    // The pattern of `search` selects sessions as `-q` does.
    const filters = pickValues({ query: values.pattern, ...values }, FILTERS);
    checkValues(FILTERS, filters);
    const count = await countElsewhereInRepository(filters, history, given.now);
    if (count === 0) return undefined;
    return `Left out: ${pluralize(count, "session")} elsewhere in this repository. Add --here to include ${count > 1 ? "them" : "it"}.`;
  };
  return { run, findNote };
}
