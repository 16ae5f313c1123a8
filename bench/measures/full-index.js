import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { peakMemoryOf } from "../processes.js";
import { judged, megabytes, memoryRow, ratioRow } from "../report.js";
import { sizeOf } from "../sizes.js";
import { interleave } from "../timing.js";
import { AH } from "../workspace.js";

const PARSE_ALL = fileURLToPath(new URL("../parse-all.js", import.meta.url));

/** This is a separate run, since watching memory would take CPU from a timed one. */
async function peakMemory({ home, noVault }, args) {
  const child = spawn(process.execPath, args, { cwd: home, env: noVault, stdio: "ignore" });
  const [peak, [status]] = await Promise.all([peakMemoryOf(child.pid), once(child, "exit")]);
  if (status !== 0) throw new Error(`node ${args.join(" ")} exited ${status}.`);
  return peak;
}

export async function fullIndex(workspace) {
  const { ah, cache, dropIndex, node, noVault, runs, sources, targets, truth } = workspace;
  dropIndex();
  const memory = await peakMemory(workspace, [AH, "sync"]);
  const parseMemory = await peakMemory(workspace, [PARSE_ALL, ...sources]);
  const { ours, parse } = await interleave(Math.ceil(runs / 3), {
    parse: () => node([PARSE_ALL, ...sources]).ms,
    ours: () => {
      dropIndex();
      return ah(["sync"], noVault).ms;
    },
  });
  const size = sizeOf(cache);
  return [
    ratioRow("Full index, wall time", ours, { name: "read and JSON.parse", times: parse }, targets.index),
    memoryRow("Full index, peak RSS", memory, `read and JSON.parse: ${megabytes(parseMemory)}`, targets.indexMemory),
    {
      what: "Full index, size on disk",
      result: `${megabytes(size)}, ${(size / truth.bytes).toFixed(2)}x`,
      baseline: `sources: ${megabytes(truth.bytes)}`,
      ...judged(size / truth.bytes, targets.indexSize, (most) => `${most.toFixed(2)}x`),
    },
  ];
}
