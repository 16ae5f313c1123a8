import { setTimeout as pause } from "node:timers/promises";
import { hasList, hasRows, isIndexing, readSearchBox, warmUp, withBrowser } from "../browser.js";
import { reportCount, reportP95 } from "../report.js";
import { browse, measureEchoBaseline } from "../typing.js";

const FULL_CLEAR = /\x1b\[[23]J|\x1bc|\x1b\[(?:1;1)?H\x1b\[0?J/g;

/** Times keys while `shouldContinue` returns true, and counts the full-screen clears after the first frame. */
function timePaints(workspace, rounds, isReady, shouldContinue) {
  return withBrowser(workspace, [], async (browser) => {
    await browser.until(isReady);
    const [times, start] = [[], browser.output.length];
    for await (const time of browse(browser, rounds)) {
      times.push(time);
      if (!shouldContinue(browser)) break;
    }
    return { times, clears: browser.output.slice(start).match(FULL_CLEAR)?.length ?? 0 };
  });
}

export async function measureKeyToPaint(workspace) {
  workspace.dropIndex();
  const busy = await timePaints(workspace, Infinity, (browser) => hasList(browser) && isIndexing(browser), isIndexing);
  await warmUp(workspace);
  const echo = await measureEchoBaseline(workspace);
  const calm = await timePaints(workspace, workspace.runs * 2, hasList, () => true);
  return [
    reportP95("Key to paint at 120x40", calm.times, echo, workspace.targets.paint),
    reportP95("Key to paint while indexing", busy.times, echo, workspace.targets.paint),
    reportCount("Full-screen clears", calm.clears + busy.clears, `in ${calm.times.length + busy.times.length} keys`),
  ];
}

const BURST = "thequickbrownfox認証jumpsoverthelazydog0123456789";

/** How many keys of the burst are missing from the search box or out of place. */
function countLostKeys(workspace, type) {
  return withBrowser(workspace, [], async (browser) => {
    await type(browser);
    await browser.until(() => readSearchBox(browser) === BURST, 10_000).catch((error) => console.error(error.message));
    return [...BURST].filter((key, index) => readSearchBox(browser)[index] !== key).length;
  });
}

/** Keys typed before the first frame, all in one read, and a millisecond apart; with an index and while building it. */
export async function measureLostKeys(workspace) {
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
      lost += await countLostKeys(workspace, type);
    }
  }
  return [reportCount("Lost keys", lost, `of ${2 * ways.length * BURST.length}`)];
}
