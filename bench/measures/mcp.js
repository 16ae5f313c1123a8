import { setTimeout as pause } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { readMemory } from "../processes.js";
import { checkTarget, formatMegabytes, formatMilliseconds, reportP95 } from "../report.js";
import { interleave, timeWork } from "../timing.js";
import { AH } from "../workspace.js";

const WARM_UP = 3;
const CALLS = 40;
// The server closes the history after a minute without a call.
const IDLE = 65_000;

export async function measureMcp({ ah, env, home, targets, truth }) {
  ah(["sync"]);
  const words = truth.needles.filter((needle) => needle.shape === "word").map((needle) => needle.text);
  const transport = new StdioClientTransport({ command: process.execPath, args: [AH, "mcp", "-a"], cwd: home, env });
  const client = new Client({ name: "bench", version: "1" });
  const createTrial = (name, argument, rows) => (run) =>
    timeWork(async () => {
      const word = words[run % words.length];
      const result = await client.callTool({ name, arguments: { [argument]: word } });
      if (!result.structuredContent?.[rows]?.length) throw new Error(`${name} did not find ${word}.`);
    });
  const trials = {
    find: createTrial("find", "words", "sessions"),
    search: createTrial("search", "pattern", "hits"),
    ping: () => timeWork(() => client.ping()),
  };
  try {
    const handshake = await timeWork(() => client.connect(transport));
    await interleave(WARM_UP, trials);
    const { find, search, ping } = await interleave(CALLS, trials);
    const busy = readMemory(transport.pid);
    await pause(IDLE);
    const idle = readMemory(transport.pid);
    const waking = await trials.find(0);
    const baseline = { name: "ping", times: ping };
    return [
      { what: "MCP start to handshake", result: formatMilliseconds(handshake), baseline: "", target: "none" },
      reportP95("MCP find, warm", find, baseline, targets.mcp),
      reportP95("MCP search RARE, warm", search, baseline, targets.mcp),
      {
        what: "MCP server idle, all processes",
        result: formatMegabytes(idle),
        baseline: `right after calls: ${formatMegabytes(busy)}`,
        ...checkTarget(idle, targets.mcpMemory, formatMegabytes),
      },
      { what: "MCP find after idling", result: formatMilliseconds(waking), baseline: "", target: "none" },
    ];
  } finally {
    await client.close();
  }
}
