import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { hasRows, isIndexing, withBrowser } from "../browser.js";
import { measurePeakMemory } from "../processes.js";
import { checkTarget, formatMegabytes, reportMemory, reportRatio } from "../report.js";
import { measureFolderSize } from "../sizes.js";
import { interleave } from "../timing.js";
import { AH } from "../workspace.js";

const PARSE_ALL = fileURLToPath(new URL("../parse-all.js", import.meta.url));

export async function measureFullIndex(workspace) {
  const { ah, cache, dropIndex, home, node, noVault, runs, sources, targets, truth } = workspace;
  dropIndex();
  const memory = await measurePeakMemory([AH, "sync"], { cwd: home, env: noVault });
  const parseMemory = await measurePeakMemory([PARSE_ALL, ...sources], { env: noVault });
  const { ours, parse } = await interleave(Math.ceil(runs / 3), {
    parse: () => node([PARSE_ALL, ...sources]).ms,
    ours: () => {
      dropIndex();
      return ah(["sync"], noVault).ms;
    },
  });
  const size = measureFolderSize(cache);
  return [
    reportRatio("Full index, wall time", ours, { name: "read and JSON.parse", times: parse }, targets.index),
    reportMemory(
      "Full index, peak RSS",
      memory,
      `read and JSON.parse: ${formatMegabytes(parseMemory)}`,
      targets.indexMemory,
    ),
    {
      what: "Full index, size on disk",
      result: `${formatMegabytes(size)}, ${(size / truth.bytes).toFixed(2)}x`,
      baseline: `sources: ${formatMegabytes(truth.bytes)}`,
      ...checkTarget(size / truth.bytes, targets.indexSize, (most) => `${most.toFixed(2)}x`),
    },
  ];
}

/** The browser's first index against `ah sync`, both while another program keeps every core busy. */
export async function measureBusyIndex(workspace) {
  const { ah, dropIndex, noVault, runs, targets } = workspace;
  const indexInBrowser = () =>
    withBrowser({ ...workspace, env: noVault }, [], async (browser) => {
      await browser.until(isIndexing);
      return (await browser.until(() => hasRows(browser) && !isIndexing(browser), 600_000)) - browser.startedAt;
    });
  const fromNothing = (index) => () => {
    dropIndex();
    return index();
  };
  const startLoop = () => spawn(process.execPath, ["-e", "for (;;);"], { stdio: "ignore" });
  const loops = Array.from({ length: availableParallelism() }, startLoop);
  try {
    const { ours, sync } = await interleave(Math.ceil(runs / 9), {
      ours: fromNothing(indexInBrowser),
      sync: fromNothing(() => ah(["sync"], noVault).ms),
    });
    const baseline = { name: "ah sync", times: sync };
    return [reportRatio("First index in the browser, on a busy machine", ours, baseline, targets.busyIndex)];
  } finally {
    for (const loop of loops) loop.kill();
  }
}
