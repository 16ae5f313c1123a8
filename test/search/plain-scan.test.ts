import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createRawSearch } from "../../src/history/raw-match.ts";
import { makeExample } from "../../src/insights/masking/tokens.ts";
import { getEntryKind, listFragments } from "../../src/model/event.ts";
import { containsNormalized, normalize, normalizeToBytes } from "../../src/model/normalize.ts";
import { Occurrences } from "../../src/search/occurrences.ts";
import { compilePattern } from "../../src/search/pattern.ts";
import { quotePhrase } from "../../src/search/query.ts";
import { RegexMatcher } from "../../src/search/regex-matcher.ts";
import { requireText } from "../../src/store/bloom-filter.ts";
import { ChunkPrefilter } from "../../src/store/prefilter.ts";
import { addBloomFilters, compactBloomFilters } from "../../src/store/segments.ts";
import { bash, prompt, reply, thinking } from "../support/claude-rows.ts";
import { getSessionNumber, openTestHistory, runTestQuery, writeSessions } from "../support/history.ts";
import { makeHome } from "../support/home.ts";

const PIECES = [
  ..."alpha Beta GAMMA delta std::vector useEffect( --no-verify don't a.b[0] 127.0.0.1:5432 db x 42".split(" "),
  ..."Straße STRASSE École école ΟΔΟΣ οδός Привет ПРИВЕТ İstanbul ǅ ſet Kelvin ＡＢＣ ｶﾞ 認証 エラー が か 한국 🚀".split(
    " ",
  ),
  ...[" ", " ", " ", "\n", "\t", "  ", '"', "\\", "e\u0301"],
];
const sentence = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 12 })
  .map((pieces) => `q${pieces.join("")}z`);
const quoted = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Sealed and fresh signatures, chunks that are full, and a chunk that was taken up again. */
async function someHistory() {
  const home = makeHome();
  const texts = fc.sample(sentence, { seed: 7, numRuns: 30 * 6 });
  const sessions = Array.from({ length: 30 }, (_, i) => {
    const [a, b, c, d, e, f] = texts.slice(6 * i);
    const filler = i % 5 === 0 ? "filler line\n".repeat(1500) : "";
    return [prompt(a), thinking(b), bash(c, filler + d, { exitCode: i % 3 }), bash("ls", e + filler), reply(f)];
  });
  writeSessions(home, sessions.slice(0, 20));
  const { index } = await openTestHistory(home);
  index.write(() => addBloomFilters(index, [], 1));
  writeSessions(home, sessions);
  const history = await openTestHistory(home);
  const fragments = history.catalog.sessions.map((session) => ({
    session,
    all: [...history.texts.streamEntries(session.row)]
      .filter(({ entry }) => entry.type !== "thinking")
      .flatMap(({ entry }) => listFragments(entry).map((text) => ({ kind: getEntryKind(entry), text }))),
  }));
  expect(fragments.flatMap(({ all }) => all.map(({ text }) => text)).join()).toContain(texts[0]);
  return { history, fragments, texts };
}

/** Part of a text that is there, in some case; or pieces that may be nowhere. */
function literals(texts) {
  const cases = [(text) => text, (text) => text.toUpperCase(), (text) => text.toLowerCase()];
  const part = fc
    .tuple(fc.constantFrom(...texts), fc.nat(30), fc.integer({ min: 1, max: 14 }), fc.constantFrom(...cases))
    .map(([text, from, length, recase]) =>
      recase(
        [...text]
          .slice(from % [...text].length)
          .slice(0, length)
          .join(""),
      ),
    );
  return fc.oneof(
    part,
    part,
    fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 2 }).map((all) => all.join("")),
  );
}

function patterns(texts) {
  const literal = literals(texts).map(quoted);
  const atom = fc.oneof(
    { arbitrary: literal, weight: 4 },
    {
      arbitrary: fc.constantFrom(".", "\\w", "\\s+", "\\d{2}", "[a-e]", "[^x]", "\\b", ".{0,9}", "\\p{Han}", "[é]"),
      weight: 2,
    },
    { arbitrary: fc.tuple(literal, literal).map(([a, b]) => `(${a}|${b})`), weight: 1 },
    {
      arbitrary: fc.tuple(literal, fc.constantFrom("?", "+", "{1,2}", "{0}")).map(([a, n]) => `(?:${a})${n}`),
      weight: 1,
    },
    { arbitrary: fc.tuple(fc.constantFrom("?!", "?=", "?<!"), literal).map(([sign, a]) => `(${sign}${a})`), weight: 1 },
  );
  const pattern = fc
    .tuple(fc.array(atom, { maxLength: 1 }), literal, fc.array(atom, { maxLength: 1 }))
    .map((parts) => parts.flat().join(""));
  return fc.array(pattern, { minLength: 1, maxLength: 2 }).map((choices) => choices.join("|"));
}

test("a raw search finds just the line that a plain scan finds", async () => {
  const { history, texts } = await someHistory();
  const lines = new Map(
    history.catalog.sessions.map((each) => [each, readFileSync(each.path, "utf8").trimEnd().split("\n")]),
  );
  let found = 0;
  fc.assert(
    fc.property(fc.oneof(patterns(texts), fc.constantFrom("set", "kelvin")), (source) => {
      const search = createRawSearch(history, new RegexMatcher(source));
      for (const [session, all] of lines) {
        const plain = all.find((line) => line.search(compilePattern(source)) >= 0);
        expect(search(session)?.text).toBe(plain);
        if (plain) found += 1;
      }
    }),
    { seed: 2, numRuns: 200 },
  );
  expect(found).toBeGreaterThan(500);
});

test("a raw search finds a word that two blocks of the file share", async () => {
  const home = makeHome();
  writeSessions(home, [[prompt("PADDING boundary")]]);
  const [{ path }] = (await openTestHistory(home)).catalog.sessions;
  const text = readFileSync(path, "utf8");
  writeFileSync(path, text.replace("PADDING", "x".repeat(96 * 1024 - text.indexOf("PADDING") - 4)));
  const history = await openTestHistory(home);
  expect(createRawSearch(history, new RegexMatcher("BOUNDARY"))(history.catalog.sessions[0])).toBeDefined();
});

test.each([[[]], [["--raw-search"]]])("a masked search does not tell a right guess at a secret: %j", async (flags) => {
  const home = makeHome();
  const secret = `ghp_${makeExample(36)}`;
  writeSessions(home, [[prompt(`use ${secret}`)]]);
  for (const pattern of [`redacted|${secret.slice(0, 9)}`, "redacted|ghp_wrong", "use \\[r"]) {
    const { stdout } = await home.run(["log", "-a", ...flags, "--redact", "-q", pattern, "-o", "matched"]);
    expect(stdout).toContain("use [redacted]");
  }
});

test("a regex finds through the index just what a plain scan finds", async () => {
  const { history, fragments, texts } = await someHistory();
  let found = 0;
  fc.assert(
    fc.property(patterns(texts), (source) => {
      const occurrences = new Occurrences(history.texts, new RegexMatcher(source));
      for (const { session, all } of fragments) {
        const plain = all.flatMap(({ kind, text }, index) =>
          [...text.matchAll(compilePattern(source))].slice(0, 40).map((match) => {
            const start = Buffer.byteLength(text.slice(0, match.index));
            return `${kind} ${index} ${start} ${start + Buffer.byteLength(match[0])}`;
          }),
        );
        const indexed = [...occurrences.findAll(session, 40)].map(
          (hit) => `${hit.kind} ${hit.stored.textIndex + hit.fragment} ${hit.bytes.join(" ")}`,
        );
        expect(indexed).toEqual(plain.slice(0, 40));
        found += indexed.length;
      }
    }),
    { seed: 1, numRuns: 200 },
  );
  expect(found).toBeGreaterThan(2000);
});

test("a typed query finds just the sessions that a plain scan finds", async () => {
  const { history, fragments, texts } = await someHistory();
  const term = fc.record({
    text: literals(texts).filter((text) => normalize(text).trim() !== ""),
    negated: fc.constantFrom(false, false, true),
  });
  const clauses = fc.array(fc.array(term, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 3 });
  let found = 0;
  fc.assert(
    fc.property(clauses, (query) => {
      const typed = query
        .map((terms) => terms.map(({ text, negated }) => (negated ? "!" : "") + quotePhrase(text)).join(" | "))
        .join(" ");
      const holds = (all) => (each) => all.some(({ text }) => containsNormalized(text, each.text)) !== each.negated;
      const plain = fragments.filter(({ all }) => query.every((terms) => terms.some(holds(all)))).map(getSessionNumber);
      expect(runTestQuery(history, typed, { sort: "newest" }).numbers).toEqual(plain);
      found += plain.length;
    }),
    { seed: 2, numRuns: 120 },
  );
  expect(found).toBeGreaterThan(300);
});

test("plain words find every session that has them all, and with exact just those", async () => {
  const { history, fragments, texts } = await someHistory();
  const word = literals(texts).filter((text) => /^[^\s"'!|~]+$/.test(normalize(text)) && !/\s/.test(text));
  let found = 0;
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 3 }), (words) => {
      const holds = ({ all }) => words.every((each) => all.some(({ text }) => containsNormalized(text, each)));
      const plain = fragments.filter(holds).map(getSessionNumber);
      expect(runTestQuery(history, words.join(" "), { sort: "newest", exact: true }).numbers).toEqual(plain);
      const { numbers, missing } = runTestQuery(history, words.join(" "));
      expect(numbers.filter((_, i) => missing[i].length === 0)).toEqual(expect.arrayContaining(plain));
      found += plain.length;
    }),
    { seed: 3, numRuns: 200 },
  );
  expect(found).toBeGreaterThan(300);
});

const listed = (candidates) => candidates.sources.map((source) => [source, candidates.get(source)]);

test("a word typed key by key has the candidates that it has when asked for afresh, also across a compaction", async () => {
  const home = makeHome();
  const sessions = ["std::vector", "std::map", "a vector", "認証", "std::vector again"].map((text) => [
    prompt("a"),
    reply(text),
  ]);
  writeSessions(home, sessions);
  const { index } = await openTestHistory(home);
  index.write(() => addBloomFilters(index, [], 1));
  const sifter = new ChunkPrefilter(index);
  const type = (...keys) => {
    for (const need of keys.map((text) => requireText(normalizeToBytes(text))))
      expect(listed(sifter.findCandidates(need))).toEqual(listed(new ChunkPrefilter(index).findCandidates(need)));
  };
  type("s", "st", "std", "std:", "std::v", "std::", "vec", "認", "認証", "std");
  writeSessions(home, sessions.with(1, [prompt("b"), reply("gone")]));
  await openTestHistory(home);
  index.write(() => compactBloomFilters(index));
  type("std:", "std::v");
});

test("letters that a regex takes for the same fold to the same text", () => {
  const differing = [];
  for (let point = 0x41; point < 0x1f000; point++) {
    const letter = String.fromCodePoint(point);
    for (const other of [letter.toLowerCase(), letter.toUpperCase()]) {
      if (other !== letter && new RegExp(`^${letter}$`, "iu").test(other) && normalize(letter) !== normalize(other))
        differing.push(letter);
    }
  }
  expect(differing).toEqual([]);
});
