import { setTimeout as pause } from "node:timers/promises";
import { hasRows, isSearching, listMarks, readFirstPage, warmUp, withBrowser } from "../browser.js";
import { reportP95 } from "../report.js";
import { clearQuery, KEY_GAP, measureEchoBaseline, typeText } from "../typing.js";

const COMMON = ["timeout", "kubernetes", "deadlock", "webhook", "error", "migration"];
/** A misspelling, and the word that it should find. */
const TYPOS = [
  ["kuberntes", "kubernetes"],
  ["deadlokc", "deadlock"],
  ["migartion", "migration"],
];

export const SENTENCES = [
  "where did I fix the webhook timeout in the billing queue?",
  "the migartion that locked the user table last week",
  "why does the kuberntes deploy retry forever",
  "deadlock in the worker pool after an upgrade",
  "rename the session token cache",
];
/** A page that has been still for this long is taken to be settled. A slower search says that it is searching. */
const STILL_MS = 350;

const pickCyclic = (list, n) => list[n % list.length];

/** Words that are everywhere, that are in one place, that are inside another word, and CJK. Every prefix has a match. */
function listRoundWords({ needles }, round) {
  const listPlanted = (shape) => needles.filter((needle) => needle.shape === shape).map((needle) => needle.text);
  return [COMMON, listPlanted("word"), listPlanted("mid-word"), listPlanted("cjk4")].map((words) =>
    pickCyclic(words, round),
  );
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

export async function measureKeyToResults(workspace) {
  await warmUp(workspace);
  const echo = await measureEchoBaseline(workspace);
  const [first, typos] = [[], []];
  await withBrowser(workspace, [], async (browser) => {
    await browser.until(hasRows);
    for (let round = 0; round < workspace.runs; round++) {
      for (const word of listRoundWords(workspace.truth, round)) {
        first.push(...(await timeWord(browser, word)));
        await clearQuery(browser);
      }
      typos.push(await timeTypo(browser, pickCyclic(TYPOS, round)));
      await clearQuery(browser);
    }
  });
  return [
    reportP95("Key to first results", first, echo, workspace.targets.results),
    reportP95("Misspelt word to corrected results", typos, echo),
  ];
}

/** A key that leaves the first page as it was, such as a space, is not counted. */
export async function measureKeyToSettledPage(workspace) {
  await warmUp(workspace);
  const echo = await measureEchoBaseline(workspace);
  const times = [];
  const read = (browser) => (isSearching(browser) ? String(performance.now()) : readFirstPage(browser));
  await withBrowser(workspace, [], async (browser) => {
    await browser.until(hasRows);
    await pause(1000);
    for (const sentence of SENTENCES) {
      for (const key of sentence) times.push((await browser.timeLastChange(key, read, STILL_MS)) ?? []);
      await clearQuery(browser);
    }
  });
  return [
    reportP95("Key to the settled first page, typing sentences", times.flat(), echo, workspace.targets.settledPage),
  ];
}
