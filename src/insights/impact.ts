/** Compares the sessions before a point in time with those after it. */

/** A session with its subagents. `tokens` is null where the agent records none. */
export type SessionEffort = Readonly<{
  agent: string;
  start: number;
  end: number;
  prompts: number;
  calls: number;
  errors: number;
  tokens: number | null;
}>;

/** The minimum sample on each side for a change to be reported. */
export const MIN_SAMPLE = { sessions: 5, calls: 50 } as const;

/** Agents join the server's name to the tool's in their own ways: mcp__ah__find, mcp_ah_find, ah_find, ah-find, @ah/find. */
export function isOwnTool(name: string): boolean {
  return /^(mcp[_:.-]+|@)?ah[_:./-]+[a-z]/.test(name);
}

const divide = (part: number, whole: number) => (whole > 0 ? part / whole : null);

/** Unlike a mean, the median is not skewed by one huge session. */
function computeMedian(values: number[]): number | null {
  const middle = values.sort((a, b) => a - b).slice((values.length - 1) >> 1, (values.length >> 1) + 1);
  const total = middle.reduce((sum, value) => sum + value, 0);
  return divide(total, middle.length);
}

function summarizeEfforts(efforts: readonly SessionEffort[]) {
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
    calls_per_session: divide(sum("calls"), efforts.length),
    calls_per_prompt: divide(sum("calls"), sum("prompts")),
    tokens_per_session: divide(sum("tokens"), withTokens),
    median_calls_per_session: computeMedian(efforts.map(({ calls }) => calls)),
    median_tokens_per_session: computeMedian(efforts.flatMap(({ tokens }) => tokens ?? [])),
    errors_per_session: divide(sum("errors"), efforts.length),
    error_rate: divide(sum("errors"), sum("calls")),
  };
}

/** A session that was going on at the cutover belongs to neither side. A change is relative: -0.25 is a quarter less. */
export function measureImpact(efforts: readonly SessionEffort[], cutover: number) {
  const before = summarizeEfforts(efforts.filter(({ start, end }) => start < cutover && end < cutover));
  const after = summarizeEfforts(efforts.filter(({ start }) => start >= cutover));
  const enough = [before, after].every(
    (side) => side.sessions >= MIN_SAMPLE.sessions && side.tool_calls >= MIN_SAMPLE.calls,
  );
  const enoughTokens = [before, after].every((side) => side.sessions_with_tokens >= MIN_SAMPLE.sessions);
  const computeChange = (name: keyof typeof before & (`${string}_per_${string}` | "error_rate")) => {
    const [from, to] = [before[name], after[name]];
    if (!enough || from === null || to === null) return null;
    return from === to ? 0 : divide(to - from, from);
  };
  return {
    enough_data: enough,
    spanning_sessions: efforts.length - before.sessions - after.sessions,
    before,
    after,
    change: {
      calls_per_session: computeChange("calls_per_session"),
      calls_per_prompt: computeChange("calls_per_prompt"),
      tokens_per_session: enoughTokens ? computeChange("tokens_per_session") : null,
      median_calls_per_session: computeChange("median_calls_per_session"),
      median_tokens_per_session: enoughTokens ? computeChange("median_tokens_per_session") : null,
      errors_per_session: computeChange("errors_per_session"),
      error_rate: computeChange("error_rate"),
    },
  };
}

export type Impact = ReturnType<typeof measureImpact>;
