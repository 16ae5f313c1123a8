import { LANE } from "../store/chunk.ts";
import type { Where } from "./query.ts";

const LANES_OF: Readonly<Record<Where, readonly number[]>> = {
  user: [LANE.user],
  assistant: [LANE.assistant],
  "tool-input": [LANE.input],
  "tool-output": [LANE.failure, LANE.output],
  thinking: [LANE.thinking],
  error: [LANE.failure],
  title: [],
};

/** The parts of a session in which a query's words are searched for. */
export type Reach = Readonly<{ title: boolean; lanes: readonly number[] }>;

export function getReach(within: readonly Where[]): Reach {
  if (within.length > 0) return { title: within.includes("title"), lanes: within.flatMap((where) => LANES_OF[where]) };
  return { title: true, lanes: Object.values(LANE).filter((lane) => lane !== LANE.thinking) };
}
