/** Compares the sessions before a point in time with those after it. */

/** A session with its subagents. `tokens` is null where the agent records none. */
export type Effort = Readonly<{
  agent: string;
  start: number;
  end: number;
  prompts: number;
  calls: number;
  errors: number;
  tokens: number | null;
}>;

/** The minimum sample on each side for a change to be reported. */
export const ENOUGH = { sessions: 5, calls: 50 } as const;

/** Agents join the server's name to the tool's in their own ways: mcp__ah__find, mcp_ah_find, ah_find, ah-find, @ah/find. */
export function isOwnTool(name: string): boolean {
  return /^(mcp[_:.-]+|@)?ah[_:./-]+[a-z]/.test(name);
}

const ratio = (part: number, whole: number) => (whole > 0 ? part / whole : null);

/** Unlike a mean, the median is not skewed by one huge session. */
function median(values: number[]): number | null {
  const middle = values.sort((a, b) => a - b).slice((values.length - 1) >> 1, (values.length >> 1) + 1);
  return ratio(
    middle.reduce((sum, value) => sum + value, 0),
    middle.length,
  );
}

function sideOf(efforts: readonly Effort[]) {
  const sum = (name: "prompts" | "calls" | "errors" | "tokens") =>
    efforts.reduce((total, effort) => total + (effort[name] ?? 0), 0);
  const withTokens = efforts.filter(({ tokens }) => tokens !== null).length;
  return {
    sessions: efforts.length,
    sessions_with_tokens: withTokens,
    agents: [...new Set(efforts.map(({ agent }) => agent))].sort(),
    tool_calls: sum("calls"),
    tool_errors: sum("errors"),
    total_tokens: withTokens > 0 ? sum("tokens") : null,
    calls_per_session: ratio(sum("calls"), efforts.length),
    calls_per_prompt: ratio(sum("calls"), sum("prompts")),
    tokens_per_session: ratio(sum("tokens"), withTokens),
    median_calls_per_session: median(efforts.map(({ calls }) => calls)),
    median_tokens_per_session: median(efforts.flatMap(({ tokens }) => tokens ?? [])),
    errors_per_session: ratio(sum("errors"), efforts.length),
    error_rate: ratio(sum("errors"), sum("calls")),
  };
}

/** A session that was going on at the cutover belongs to neither side. A change is relative: -0.25 is a quarter less. */
export function impactOf(efforts: readonly Effort[], cutover: number) {
  const before = sideOf(efforts.filter(({ start, end }) => start < cutover && end < cutover));
  const after = sideOf(efforts.filter(({ start }) => start >= cutover));
  const enough = [before, after].every((side) => side.sessions >= ENOUGH.sessions && side.tool_calls >= ENOUGH.calls);
  const enoughTokens = [before, after].every((side) => side.sessions_with_tokens >= ENOUGH.sessions);
  const changeOf = (name: keyof typeof before & (`${string}_per_${string}` | "error_rate")) => {
    const [from, to] = [before[name], after[name]];
    if (!enough || from === null || to === null) return null;
    return from === to ? 0 : ratio(to - from, from);
  };
  return {
    enough_data: enough,
    spanning_sessions: efforts.length - before.sessions - after.sessions,
    before,
    after,
    change: {
      calls_per_session: changeOf("calls_per_session"),
      calls_per_prompt: changeOf("calls_per_prompt"),
      tokens_per_session: enoughTokens ? changeOf("tokens_per_session") : null,
      median_calls_per_session: changeOf("median_calls_per_session"),
      median_tokens_per_session: enoughTokens ? changeOf("median_tokens_per_session") : null,
      errors_per_session: changeOf("errors_per_session"),
      error_rate: changeOf("error_rate"),
    },
  };
}

export type Impact = ReturnType<typeof impactOf>;
