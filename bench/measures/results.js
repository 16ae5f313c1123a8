import { setTimeout as pause } from "node:timers/promises";
import { hasRows, listMarks, withBrowser } from "../browser.js";
import { p95Row } from "../report.js";
import { clearQuery, echoBaseline, KEY_GAP, typeText } from "../typing.js";

const COMMON = ["timeout", "kubernetes", "deadlock", "webhook", "error", "migration"];
/** A misspelling, and the word that it should find. */
const TYPOS = [
  ["kuberntes", "kubernetes"],
  ["deadlokc", "deadlock"],
  ["migartion", "migration"],
];

const nth = (list, n) => list[n % list.length];

/** Words that are everywhere, that are in one place, that are inside another word, and CJK. Every prefix has a match. */
function wordsOf({ needles }, round) {
  const planted = (shape) => needles.filter((needle) => needle.shape === shape).map((needle) => needle.text);
  return [COMMON, planted("word"), planted("mid-word"), planted("cjk4")].map((words) => nth(words, round));
}

async function timeWord(browser, word) {
  const keys = [];
  for await (const time of typeText(browser, word, (typed) => listMarks(browser).includes(typed))) keys.push(time);
  return keys;
}

/** Typed whole, since key by key an earlier prefix would already have brought the correction. */
async function timeTypo(browser, [typo, meant]) {
  await pause(KEY_GAP);
  return browser.time(typo, () => listMarks(browser).includes(meant));
}

export async function keyToResults(workspace) {
  workspace.ah(["sync"]);
  const echo = await echoBaseline(workspace);
  const [first, typos] = [[], []];
  await withBrowser(workspace, [], async (browser) => {
    await browser.until(hasRows);
    for (let round = 0; round < workspace.runs; round++) {
      for (const word of wordsOf(workspace.truth, round)) {
        first.push(...(await timeWord(browser, word)));
        await clearQuery(browser);
      }
      typos.push(await timeTypo(browser, nth(TYPOS, round)));
      await clearQuery(browser);
    }
  });
  return [
    p95Row("Key to first results", first, echo, workspace.targets.results),
    p95Row("Misspelt word to corrected results", typos, echo),
  ];
}
