import { setTimeout as pause } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { memoryOf } from "../processes.js";
import { duration, judged, megabytes, p95Row } from "../report.js";
import { interleave } from "../timing.js";
import { AH } from "../workspace.js";

const WARM_UP = 3;
const CALLS = 40;
// The server closes the history after a minute without a call.
const IDLE = 65_000;

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function mcp({ ah, env, home, targets, truth }) {
  ah(["sync"]);
  const words = truth.needles.filter((needle) => needle.shape === "word").map((needle) => needle.text);
  const transport = new StdioClientTransport({ command: process.execPath, args: [AH, "mcp", "-a"], cwd: home, env });
  const client = new Client({ name: "bench", version: "1" });
  const calling = (name, argument, rows) => (run) =>
    timed(async () => {
      const word = words[run % words.length];
      const result = await client.callTool({ name, arguments: { [argument]: word } });
      if (!result.structuredContent?.[rows]?.length) throw new Error(`${name} did not find ${word}.`);
    });
  const trials = {
    find: calling("find", "words", "sessions"),
    search: calling("search", "pattern", "hits"),
    ping: () => timed(() => client.ping()),
  };
  try {
    const handshake = await timed(() => client.connect(transport));
    await interleave(WARM_UP, trials);
    const { find, search, ping } = await interleave(CALLS, trials);
    const busy = memoryOf(transport.pid);
    await pause(IDLE);
    const idle = memoryOf(transport.pid);
    const waking = await trials.find(0);
    const baseline = { name: "ping", times: ping };
    return [
      { what: "MCP start to handshake", result: duration(handshake), baseline: "", target: "none" },
      p95Row("MCP find, warm", find, baseline, targets.mcp),
      p95Row("MCP search RARE, warm", search, baseline, targets.mcp),
      {
        what: "MCP server idle, all processes",
        result: megabytes(idle),
        baseline: `right after calls: ${megabytes(busy)}`,
        ...judged(idle, targets.mcpMemory, megabytes),
      },
      { what: "MCP find after idling", result: duration(waking), baseline: "", target: "none" },
    ];
  } finally {
    await client.close();
  }
}
