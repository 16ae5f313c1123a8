import fc from "fast-check";
import { expect, test } from "vitest";
import { listFragments } from "../../src/model/event.ts";
import { splitWords } from "../../src/model/words.ts";
import { History } from "../../src/search/history.ts";
import { TEXT_KIND } from "../../src/store/text-kinds.ts";
import { COLUMN_COUNTS, countWords } from "../../src/store/word-counter.ts";
import { FIELD, FIELD_COUNT } from "../../src/store/word-documents.ts";
import { prompt, reply } from "../support/claude-rows.ts";
import { openTestHistory, runTestQuery, writeSessions } from "../support/history.ts";
import { makeHome } from "../support/home.ts";

const listWords = (text) => splitWords(text).map(({ word }) => word);
const PIECES = [
  ..."cache Cache readCSVFile e2e x 42 École straße Привет 認証エラー 한국어 ｶﾞｽ ½ 🚀 a_b".split(" "),
  " ",
  " ",
  "\n",
  "—",
];
const anyText = fc
  .array(fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: "grapheme", maxLength: 4 })), { maxLength: 40 })
  .map((pieces) => pieces.join(""));

test.each([
  ["readCSVFile2", "readcsvfile2 read csv file"],
  ["snake_case.ts URLs", "snake case ts urls"],
  ["École’s STRASSE straße", "ecole s strasse strasse"],
  ["9c1d44e07ab2 web3auth", "9c1d44e07ab2 web3auth web auth"],
  ["用getUser查数据库", "getuser get user 查数 数据 据库"],
])("the words of %s", (text, words) => expect(listWords(text).join(" ")).toBe(words));

test("counting puts each word in the column of its number of occurrences", () => {
  fc.assert(
    fc.property(anyText, fc.integer({ min: 1, max: 30 }), (part, times) => {
      const text = `${part} `.repeat(times);
      const words = listWords(text);
      const getColumn = (word) =>
        COLUMN_COUNTS.findLastIndex((least) => least <= words.filter((each) => each === word).length);
      const columns = COLUMN_COUNTS.map((_, column) =>
        [...new Set(words)].filter((word) => getColumn(word) === column),
      );
      expect(countWords(Buffer.from(text))).toEqual({
        length: words.length,
        columns: columns.map((each) => each.map((word) => `${word} `).join("")),
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("after appends and rewrites, the index has just the words of each session's replies", async () => {
  const home = makeHome();
  const texts = fc.sample(anyText, { seed: 2, numRuns: 24 }).map((text) => `said ${text}`);
  const at = new Date().toISOString();
  const write = (turns, offset) =>
    writeSessions(
      home,
      [0, 1, 2].map((n) => ({
        at,
        rows: [
          prompt("go"),
          ...texts
            .slice(8 * n + (n === 2 ? offset : 0))
            .slice(0, turns)
            .map((text) => reply(text)),
        ],
      })),
    );
  write(2, 0);
  const history = await openTestHistory(home);
  for (const [turns, offset] of [
    [3, 0],
    [5, 3],
  ]) {
    history.texts.words.slots;
    write(turns, offset);
    await openTestHistory(home);
    history.catalog.update();
    history.texts.invalidate();
    const { words } = history.texts;
    for (const { row } of history.catalog.sessions) {
      const said = [...history.texts.streamEntries(row, [TEXT_KIND.assistant])]
        .flatMap(({ entry }) => listFragments(entry))
        .flatMap(listWords);
      const slot = row * FIELD_COUNT + FIELD.reply;
      const isIndexed = ([word]) => {
        const postings = words.readPostings(word);
        return Array.from({ length: postings.length }, (_, i) => words.slots[postings.getDocument(i)]).includes(slot);
      };
      expect(
        new Set(
          words
            .listWordsStartingWith("")
            .filter(isIndexed)
            .map(([word]) => word),
        ),
      ).toEqual(new Set(said));
      expect(words.lengths[slot]).toBe(said.length);
    }
  }
});

test("a masked history finds no secret by its words, its start or a near spelling", async () => {
  const home = makeHome();
  writeSessions(home, [[prompt("set it up"), reply("use DB_PASSWORD=Vermilion7Otter now")]]);
  const open = await openTestHistory(home);
  const masked = new History(open.context, open.index, { masked: true });
  for (const query of ["vermilion7otter", "vermilion", "vermilions", "vermi", "vermilino", "otter"]) {
    expect([query, runTestQuery(open, query).numbers]).toEqual([query, [1]]);
    expect([query, runTestQuery(masked, query, { loose: true })]).toMatchObject([
      query,
      { numbers: [], understood: [] },
    ]);
  }
});
