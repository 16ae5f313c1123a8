/** Lets a command take the filter `why:`. Selecting sessions is synchronous, so git is asked before it starts. */

import type { CommandContext } from "../../command/command-context.ts";
import type { Command } from "../../command/declaration.ts";
import type { AnyValues } from "../../command/options.ts";
import { asText, asTexts } from "../../model/json.ts";
import type { History } from "../../search/history.ts";
import { buildQueryFromArgs, listFilterValues, parseQuery } from "../../search/query.ts";

/** The values of `why:` in `--where` and in the words of `find`. */
export function listWhyTargets({ where, words }: AnyValues): string[] {
  const queries = [asText(where) ?? "", buildQueryFromArgs(asTexts(words))];
  return queries.flatMap((text) => (text.includes("why:") ? listFilterValues(parseQuery(text), "why") : []));
}

/** `note` is told about each target that no session is behind. */
export async function traceWhyFilters(values: AnyValues, history: History, note?: CommandContext["note"]) {
  for (const target of listWhyTargets(values)) {
    const explanation = await (await import("./filter.ts")).traceFilter(target, history);
    if (explanation) note?.(explanation);
  }
}

export function addTracing(command: Command): Command {
  if (!command.options.where) return command;
  return {
    ...command,
    run(values, run) {
      const traced = new Set<History>();
      const history: CommandContext["history"] = async (options) => {
        const opened = await run.history(options);
        if (!traced.has(opened)) await traceWhyFilters(values, opened, run.note);
        traced.add(opened);
        return opened;
      };
      return command.run(values, { ...run, history });
    },
  };
}
