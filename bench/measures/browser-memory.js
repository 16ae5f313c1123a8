import { hasList, warmUp, withBrowser, withTerminal } from "../browser.js";
import { readMemory } from "../processes.js";
import { formatMegabytes, reportMemory } from "../report.js";
import { browse } from "../typing.js";

const KEY_COUNT = 1000;
const WAIT = 'process.stdin.resume(); console.log("ready")';

export async function measureBrowserMemory(workspace) {
  await warmUp(workspace);
  const bare = await withTerminal(workspace, ["-e", WAIT], async (node) => {
    await node.until(() => node.line(0) === "ready");
    return readMemory(node.pid);
  });
  const ours = await withBrowser(workspace, [], async (browser) => {
    await browser.until(hasList);
    const keys = browse(browser, Infinity);
    for (let count = 0; count < KEY_COUNT; count++) await keys.next();
    return readMemory(browser.pid);
  });
  const what = `Browser RSS after ${KEY_COUNT.toLocaleString("en")} keys, all processes`;
  return [reportMemory(what, ours, `waiting node: ${formatMegabytes(bare)}`, workspace.targets.measureBrowserMemory)];
}
