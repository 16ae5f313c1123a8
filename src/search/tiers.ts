/** Where a word is found decides how a session ranks. A search looks in the tiers in turn. */
import { LANE } from "../store/chunk.ts";
import type { Where } from "./query.ts";

/** `edited`: the word is the name of a file that the session changed. `prompts` takes in parts of such names too. */
export const TIER = { edited: 0, title: 1, prompts: 2, talk: 3, output: 4 } as const;
export const TIERS: readonly number[] = Object.values(TIER);

const TIER_OF_LANE: Readonly<Record<number, number>> = { [LANE.user]: TIER.prompts, [LANE.output]: TIER.output };

/** What a subagent was told, the user did not type. */
export function tierOf(lane: number, inSubagent: boolean): number {
  return Math.max(TIER_OF_LANE[lane] ?? TIER.talk, inSubagent ? TIER.talk : 0);
}

const LANES_OF: Readonly<Record<Where, readonly number[]>> = {
  user: [LANE.user],
  assistant: [LANE.assistant],
  "tool-input": [LANE.input],
  "tool-output": [LANE.failure, LANE.output],
  thinking: [LANE.thinking],
  error: [LANE.failure],
  title: [],
};

/** The places that a query's words may be in. */
export type Reach = Readonly<{ title: boolean; lanes: readonly number[] }>;

export function reachOf(within: readonly Where[]): Reach {
  if (within.length > 0) return { title: within.includes("title"), lanes: within.flatMap((where) => LANES_OF[where]) };
  return { title: true, lanes: Object.values(LANE).filter((lane) => lane !== LANE.thinking) };
}
