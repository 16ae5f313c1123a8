import fc from "fast-check";
import { expect, test } from "vitest";
import { ConversationAccumulator } from "../../src/features/wrapped/story/accumulator.ts";
import { selectNotableFacts } from "../../src/features/wrapped/story/facts.ts";
import { parseSlides } from "../../src/features/wrapped/story/slides.ts";
import { classifyWorkingStyle } from "../../src/features/wrapped/story/style.ts";
import { segmentWords } from "../../src/features/wrapped/story/words.ts";
import { UserError } from "../../src/model/user-error.ts";

const said = (type, text, times = 1, at = null) => Array(times).fill({ type, text, at });

function tallyOf(...conversations) {
  const tally = new ConversationAccumulator();
  for (const each of conversations) tally.add({ title: "T", project: "p", calls: 0, edited: [], ...each });
  return tally;
}

test("a phrase counts once in a message, and not in code or quotations", () => {
  const tally = tallyOf({
    entries: [
      ...said("reply", "You’re absolutely right. You are right! Sorry."),
      ...said("reply", "```\nyou're right\n```\n> sorry\nUse `sorry`."),
      ...said("prompt", "Please, please scrap the shiitake"),
    ],
  });
  expect(tally).toMatchObject({ agreements: 1, agentApologies: 1, ownApologies: 0, courtesies: 1, swearing: 0 });
});

test("the word of the year is no common word, path, identifier or masked secret", () => {
  const text = "this should [redacted] src/app.ts useState snake_case 12345";
  const tally = tallyOf({ entries: [...said("prompt", text, 9), ...said("prompt", "Größe, größe!", 3)] });
  expect([...tally.words]).toEqual([["größe", 3]]);
  expect(segmentWords("修复登录错误").length).toBeGreaterThan(1);
});

test("only what stands out is told, the most notable first", () => {
  const at = (hour) => new Date(2026, 2, 4, hour).getTime();
  const day = Array.from({ length: 20 }, (_, i) => said("prompt", `do ${i}`, 1, at(14))).flat();
  expect(selectNotableFacts(tallyOf({ entries: day }))).toEqual([]);
  const night = [...said("prompt", "Go on.", 4, at(3)), ...said("reply", "You're right", 9)];
  expect(selectNotableFacts(tallyOf({ entries: day }, { entries: night })).map(({ id, count }) => [id, count])).toEqual(
    [
      ["agreements", 9],
      ["small_hours", 4],
      ["catchphrase", 4],
    ],
  );
});

test("each combination of traits has a name of its own, and few prompts have none", () => {
  const styleOf = (words, calls, projects) =>
    classifyWorkingStyle(
      tallyOf(...[...projects].map((project) => ({ project, calls, entries: said("prompt", "a ".repeat(words), 3) }))),
    );
  const styles = [24, 25].flatMap((words) =>
    [29, 30].flatMap((calls) => ["abcd", "aacd"].map((projects) => styleOf(words, calls, projects))),
  );
  expect(new Set(styles.map(({ name }) => name)).size).toBe(8);
  expect(styles[0].axes.map(({ trait, value }) => `${trait} ${value}`)).toEqual([
    "Brief 24",
    "Hands-on 9.6",
    "Roaming 25",
  ]);
  expect(styles[7].axes.map(({ trait }) => trait)).toEqual(["Detailed", "Hands-off", "Focused"]);
  expect(styleOf(5, 5, "abc")).toBeNull();
});

test("any JSON gives slides with headlines, or an error for the user", () => {
  const slide = fc.dictionary(fc.constantFrom("headline", "Title", "slides", "__proto__"), fc.jsonValue());
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), slide, fc.array(slide)), (value) => {
      try {
        return parseSlides(value).every(({ headline }) => headline.trim() !== "");
      } catch (error) {
        return error instanceof UserError;
      }
    }),
    { seed: 7 },
  );
});
