/** Finds an agent's calls to `ah`. They repeat a search's words and quote its results, so they are not real matches. */
import { isOwnTool } from "../insights/impact.ts";
import { getOrCreate } from "../model/memoize.ts";
import type { Session } from "../model/session.ts";
import { listCallsMentioning } from "../store/calls.ts";
import type { Index } from "../store/database.ts";

export type OwnCalls = Readonly<{ calls: readonly number[]; results: readonly number[]; entries: ReadonlySet<number> }>;

/** `ah` where a command starts, perhaps after variables, a wrapper or a path. */
const RUNS_AH =
  /(?:^|[\n;|&(`]|\s-l?c\s+["'])\s*(?:(?:\w+=\S*|do|then|else|if|[!{]|xargs|sudo|env|command|time|npx|node|-y|timeout\s+\S+)\s+)*["']?(?:[^\s"']*[/\\])?ah(?:-tui|\.js|\.cmd)?["']?\s/;

const known = new WeakMap<Session, OwnCalls>();

/** `entries` are the numbers of the calls and of their results. */
export function findOwnCalls(index: Index, session: Session): OwnCalls {
  return getOrCreate(known, session, () => {
    const own = listCallsMentioning(index, session, "ah").filter(
      ([, , name, command]) => isOwnTool(name) || RUNS_AH.test(command ?? ""),
    );
    return {
      calls: own.map(([call]) => call),
      results: own.flatMap(([, result]) => result ?? []),
      entries: new Set(own.flatMap(([call, result]) => [call, result ?? call])),
    };
  });
}
