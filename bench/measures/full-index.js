import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { watchPeakMemory } from "../processes.js";
import { checkTarget, formatMegabytes, reportMemory, reportRatio } from "../report.js";
import { measureFolderSize } from "../sizes.js";
import { interleave } from "../timing.js";
import { AH } from "../workspace.js";

const PARSE_ALL = fileURLToPath(new URL("../parse-all.js", import.meta.url));

/** This is a separate run, since watching memory would take CPU from a timed one. */
async function measurePeakMemory({ home, noVault }, args) {
  const child = spawn(process.execPath, args, { cwd: home, env: noVault, stdio: "ignore" });
  const [peak, [status]] = await Promise.all([watchPeakMemory(child.pid), once(child, "exit")]);
  if (status !== 0) throw new Error(`node ${args.join(" ")} exited ${status}.`);
  return peak;
}

export async function measureFullIndex(workspace) {
  const { ah, cache, dropIndex, node, noVault, runs, sources, targets, truth } = workspace;
  dropIndex();
  const memory = await measurePeakMemory(workspace, [AH, "sync"]);
  const parseMemory = await measurePeakMemory(workspace, [PARSE_ALL, ...sources]);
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
