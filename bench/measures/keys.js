import { setTimeout as pause } from "node:timers/promises";
import { enterLine, hasRows, isIndexing, KEYS, listMarks, searchBox, withBrowser, withTerminal } from "../browser.js";
import { noneRow, p95Row } from "../report.js";

/** Between the keys of a fast typist. */
const KEY_GAP = 70;
const ECHO = `let count = 0;
  process.stdin.setRawMode(true).on("data", () => process.stdout.write("\\r" + ++count));
  process.stdout.write("0");`;
const FULL_CLEAR = /\x1b\[[23]J|\x1bc|\x1b\[(?:1;1)?H\x1b\[0?J/g;

/** The floor under every key: a program that only answers. */
function echoBaseline(workspace) {
  return withTerminal(workspace, ["-e", ECHO], async (echo) => {
    await echo.until(() => echo.line(0) === "0");
    const times = [];
    for (let count = 1; count <= 40; count++) {
      await pause(KEY_GAP);
      times.push(await echo.time("x", () => echo.line(0) === String(count)));
    }
    return { name: "node echo", times };
  });
}

/** Types a word and clears it again. Gives the time of each key until `shows(the text so far)`. */
async function* typeWord(browser, word, shows) {
  let typed = "";
  for (const letter of word) {
    typed += letter;
    yield await browser.time(letter, () => shows(typed));
    await pause(KEY_GAP);
  }
  browser.type(KEYS.clear);
  await browser.until(() => searchBox(browser) === "" && hasRows(browser) && !listMarks(browser, ""));
  await pause(KEY_GAP);
}

/** Moves the selection, which redraws the preview, and types, by turns. */
async function* browse(browser, rounds) {
  for (let round = 0; round < rounds; round++) {
    for (const key of [KEYS.down, KEYS.down, KEYS.down, KEYS.down, KEYS.up]) {
      const before = enterLine(browser);
      yield await browser.time(key, () => enterLine(browser) !== before);
      await pause(KEY_GAP);
    }
    const word = ["timeout", "認証", "migration"][round % 3];
    yield* typeWord(browser, word, (typed) => searchBox(browser) === typed);
  }
}

/** Times keys for as long as `goesOn`, and counts the full clears after the first frame. */
function timePaints(workspace, isReady, goesOn) {
  return withBrowser(workspace, [], async (browser) => {
    await browser.until(isReady);
    const [times, start] = [[], browser.output.length];
    for await (const time of browse(browser, workspace.runs * 2)) {
      times.push(time);
      if (!goesOn(browser)) break;
    }
    return { times, clears: browser.output.slice(start).match(FULL_CLEAR)?.length ?? 0 };
  });
}

export async function keyToPaint(workspace) {
  workspace.dropIndex();
  const busy = await timePaints(workspace, (browser) => hasRows(browser, 10) && isIndexing(browser), isIndexing);
  workspace.ah(["sync"]);
  const echo = await echoBaseline(workspace);
  const calm = await timePaints(workspace, hasRows, () => true);
  return [
    p95Row("Key to paint at 120x40", calm.times, echo, 25),
    p95Row("Key to paint while indexing", busy.times, echo, 25),
    noneRow("Full-screen clears", calm.clears + busy.clears, `in ${calm.times.length + busy.times.length} keys`),
  ];
}

/** Words that are everywhere, words that are in one place, and CJK. Each prefix has a match to wait for. */
function wordsToFind({ needles }, count) {
  const planted = (shape) => needles.filter((needle) => needle.shape === shape).map((needle) => needle.text);
  const [common, rare, cjk] = [["timeout", "kubernetes", "deadlock", "webhook"], planted("word"), planted("cjk4")];
  return Array.from({ length: count }, (_, n) => [common, rare, cjk].map((words) => words[n % words.length])).flat();
}

export async function keyToResults(workspace) {
  workspace.ah(["sync"]);
  const echo = await echoBaseline(workspace);
  const times = [];
  await withBrowser(workspace, [], async (browser) => {
    await browser.until(hasRows);
    for (const word of wordsToFind(workspace.truth, workspace.runs)) {
      for await (const time of typeWord(browser, word, (typed) => listMarks(browser, typed))) times.push(time);
    }
  });
  return [p95Row("Key to first results", times, echo, 50)];
}

const BURST = "thequickbrownfox認証jumpsoverthelazydog0123456789";

/** How many keys of the burst are missing from the search box or out of place. */
function lostIn(workspace, type) {
  return withBrowser(workspace, [], async (browser) => {
    await type(browser);
    await browser.until(() => searchBox(browser) === BURST, 10_000).catch((error) => console.error(error.message));
    return [...BURST].filter((key, index) => searchBox(browser)[index] !== key).length;
  });
}

/** Keys typed before the first frame, all in one read, and a millisecond apart; with an index and while building it. */
export async function lostKeys(workspace) {
  const ways = [
    (browser) => browser.type(BURST),
    (browser) => browser.until(hasRows).then(() => browser.type(BURST)),
    async (browser) => {
      await browser.until(hasRows);
      for (const key of BURST) await pause(1).then(() => browser.type(key));
    },
  ];
  let lost = 0;
  for (const prepare of [workspace.dropIndex, () => workspace.ah(["sync"])]) {
    for (const type of ways) {
      prepare();
      lost += await lostIn(workspace, type);
    }
  }
  return [noneRow("Lost keys", lost, `of ${2 * ways.length * BURST.length}`)];
}
