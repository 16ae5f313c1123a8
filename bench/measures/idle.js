import { setTimeout as pause } from "node:timers/promises";
import { hasRows, withBrowser, withTerminal } from "../browser.js";
import { cpuMsOf, TICK_MS } from "../processes.js";

// V8 tidies its heap for about half a minute after a program goes quiet.
const SETTLING = 35_000;
// Long enough to hold whatever the browser does once a minute.
const WINDOW = 60_000;

async function idleCpu(terminal) {
  await pause(SETTLING);
  const before = cpuMsOf(terminal.pid);
  await pause(WINDOW);
  return cpuMsOf(terminal.pid) - before;
}

export async function idle(workspace) {
  workspace.ah(["sync"]);
  const [ours, bare] = await Promise.all([
    withBrowser(workspace, [], async (browser) => {
      await browser.until(hasRows);
      const used = await idleCpu(browser);
      if (browser.hasEnded) throw new Error("The browser ended while idle.");
      return used;
    }),
    withTerminal(workspace, ["-e", "process.stdin.resume()"], idleCpu),
  ]);
  return [
    {
      what: `Idle CPU in ${WINDOW / 1000} s, all processes`,
      result: `${ours} ms`,
      baseline: `waiting node: ${bare} ms`,
      target: `one tick, ${TICK_MS} ms`,
      met: ours <= TICK_MS,
    },
  ];
}
