const FIELDS = {
  input: "input_tokens",
  output: "output_tokens",
  cacheRead: "cache_read_tokens",
  cacheWrite: "cache_write_tokens",
};
const GROUPINGS = ["day", "week", "month", "agent", "model", "provider", "project", "session", "subagent"];

/** The summary and every grouping of `ah stats` add up to the tokens that were generated. */
export function measureTokens({ ah, dropIndex, truth }) {
  // The vault may still hold the sessions that another measure added.
  dropIndex();
  const isExact = (args) => {
    const rows = ah(["stats", "-a", "--json", ...args])
      .stdout.split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    const sum = (field) => rows.reduce((all, row) => all + row[field], 0);
    return Object.entries(FIELDS).every(([name, field]) => sum(field) === truth.tokens.total[name]);
  };
  const views = [[], ...GROUPINGS.map((by) => ["--by", by])];
  const exact = views.filter(isExact).length;
  return [
    {
      what: "Token totals exact, in each grouping",
      result: `${exact} of ${views.length}`,
      baseline: "the generator's counts",
      target: `${views.length}`,
      met: exact === views.length,
    },
  ];
}
