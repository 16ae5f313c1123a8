import fc from "fast-check";
import { expect, test } from "vitest";
import { normalize } from "../../src/model/normalize.ts";
import { compilePattern } from "../../src/search/pattern.ts";
import { buildQueryFromArgs, buildQueryFromPaste, formatQuery, parseQuery } from "../../src/search/query.ts";
import { RegexMatcher } from "../../src/search/regex-matcher.ts";

const brief = (term) =>
  `${term.negated ? "NOT " : ""}${{ exact: "EXACT ", pasted: "PASTED " }[term.mode] ?? ""}${term.key ?? term.type}(${term.values ?? term.text})`;
const meaning = (text) =>
  parseQuery(text)
    .clauses.map((clause) => clause.map(brief).join(" OR "))
    .join(" ");

test.each([
  ["login  expir", "text(login) text(expir)"],
  ['"connection refused', "EXACT text(connection refused)"],
  ['~"a !b | c" ~/x', "PASTED text(a !b | c) text(~/x)"],
  ['was it "a b"? no', "text(was) text(it) EXACT text(a b) text(no)"],
  ["!redis jwt | oauth 'exact", "NOT text(redis) text(jwt) OR text(oauth) EXACT text(exact)"],
  ["on:click is:inline", "text(on:click) text(is:inline)"],
  ["!== -rf !1", "text(!==) text(-rf) text(!1)"],
  ['"key":"value"', 'EXACT text(key":"value)'],
  ["Error: localhost:3000 file:///a.js Agent:x", "text(Error:) text(localhost:3000) text(file:///a.js) text(Agent:x)"],
  ['"agent:codex"', "EXACT text(agent:codex)"],
  ['!agent:claude,codex cmd:"git push"', "NOT agent(claude,codex) cmd(git push)"],
  ["re:timeout\\s+\\d+", "regex(timeout\\s+\\d+)"],
  ["a agent: re:( is:runn |", "text(a)"],
])("%s", (text, expected) => {
  expect(meaning(text)).toBe(expected);
});

test.each([
  [["login", "connection refused"], "text(login) PASTED text(connection refused)"],
  [["cmd:git push"], "cmd(git push)"],
  [["edited:auth.ts expir"], "edited(auth.ts) text(expir)"],
  [["jwt | oauth"], "text(jwt) OR text(oauth)"],
])("the arguments %j", (words, expected) => {
  expect(meaning(buildQueryFromArgs(words))).toBe(expected);
});

const typed = fc
  .array(fc.constantFrom(..."ab é認\"'!|:,\\(\n", "re:", "agent:", "in:user", "is:"), { maxLength: 14 })
  .map((parts) => parts.join(""));

test("no text is an error, tokens lie in order inside it, and a formatted query means the same", () => {
  const folded = (text) => normalize(meaning(text));
  fc.assert(
    fc.property(typed, (text) => {
      const query = parseQuery(text);
      const edges = [0, ...query.tokens.flatMap(({ start, end }) => [start, end]), text.length];
      expect(edges).toEqual(edges.toSorted((a, b) => a - b));
      const plain = query.clauses.flat().every((term) => term.type === "text");
      if (plain) expect(folded(formatQuery(query))).toBe(folded(text));
    }),
    { seed: 3, numRuns: 2000 },
  );
});

test("a paste of several words is one text, unless it starts with a filter", () => {
  expect(normalize(meaning(buildQueryFromPaste('Error: "x" is\r\nnot | defined\n')))).toBe(
    'pasted text(error: "x" is not | defined)',
  );
  expect(meaning(buildQueryFromPaste("agent:codex login"))).toBe("agent(codex) text(login)");
});

test.each([
  ["a\\-b", "A-B"],
  ['\\"x\\"', '"x"'],
  ["\\p{Han}+", "認証"],
  ["(?i)Oauth", "OAUTH"],
  ["[[:digit:]]{2}", "42"],
  ["\\<cart\\>", "cart"],
  ["(?x) a \\  b # why", "a b"],
  ["(?i:a)&&b", "A&&b"],
  ["(?P<n>a)}", "a}"],
  ["привет", "ПРИВЕТ"],
])("the pattern %s matches %s", (pattern, text) => {
  expect(text.match(compilePattern(pattern))).toEqual([text]);
});

test("a runaway regex is stopped", () => {
  expect(() => new RegexMatcher("(a+)+$").findRanges([`${"a".repeat(64)}!`])).toThrow("takes too long");
});
