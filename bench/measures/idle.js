import { setTimeout as pause } from "node:timers/promises";
import { hasRows, warmUp, withBrowser, withTerminal } from "../browser.js";
import { readCpuMs, TICK_MS } from "../processes.js";

// V8 tidies its heap for about half a minute after a program goes quiet.
const SETTLING = 35_000;
// Long enough to hold whatever the browser does once a minute.
const WINDOW = 60_000;

async function measureIdleCpu(terminal) {
  await pause(SETTLING);
  const before = readCpuMs(terminal.pid);
  await pause(WINDOW);
  return readCpuMs(terminal.pid) - before;
}

export async function measureIdle(workspace) {
  await warmUp(workspace);
  const [ours, bare] = await Promise.all([
    withBrowser(workspace, [], async (browser) => {
      await browser.until(hasRows);
      const used = await measureIdleCpu(browser);
      if (browser.hasEnded) throw new Error("The browser ended while idle.");
      return used;
    }),
    withTerminal(workspace, ["-e", "process.stdin.resume()"], measureIdleCpu),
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
