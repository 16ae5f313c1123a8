// Usage: node bench/large.js [MEGABYTES]. Peak memory on one very large transcript that also has two very long lines. Needs Linux.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { watchPeakMemory } from "./processes.js";
import { formatMegabytes, formatReport } from "./report.js";
import { AH } from "./workspace.js";

const ID = "00000001-0000-4000-8000-000000000000";
const LINE_BYTES = 50e6;
const TARGET_BYTES = 500e6;

let serial = 0;
const formatUuid = (n) => `${n.toString(16).padStart(8, "0")}-0000-4000-8000-000000000000`;

function row(type, message) {
  const parentUuid = serial === 0 ? null : formatUuid(serial);
  const timestamp = new Date(Date.UTC(2026, 0) + 1000 * serial++).toISOString();
  const common = {
    uuid: formatUuid(serial),
    parentUuid,
    timestamp,
    sessionId: ID,
    cwd: "/work/app",
    isSidechain: false,
  };
  return `${JSON.stringify({ type, ...common, message: { role: type, ...message } })}\n`;
}

function response(block) {
  const usage = { input_tokens: 10, output_tokens: 5 };
  return row("assistant", { id: `msg_${serial}`, model: "claude-sonnet-4-5", content: [block], usage });
}

function buildLog(bytes) {
  let text = "";
  for (let n = serial; text.length < bytes; n = (Math.imul(n, 1664525) + 1013904223) >>> 0)
    text += `✓ compiled src/module-${n % 9973}/part-${n.toString(36)}.ts in ${n % 997} ms\n`;
  return text;
}

function turn(output) {
  const id = `toolu_${serial}`;
  return [
    row("user", { content: `Build step ${serial} again` }),
    response({ type: "tool_use", id, name: "Bash", input: { command: `make step-${serial}` } }),
    row("user", { content: [{ type: "tool_result", tool_use_id: id, content: output }] }),
    response({ type: "text", text: `Step ${serial} is built.` }),
  ].join("");
}

function writeTranscript(path, bytes) {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, turn(buildLog(LINE_BYTES)));
  for (let written = 0; written < bytes; ) {
    const part = Buffer.from(Array.from({ length: 100 }, () => turn(buildLog(8000))).join(""));
    appendFileSync(path, part);
    written += part.length;
  }
  appendFileSync(path, turn(`${buildLog(LINE_BYTES)}the last needle`));
}

async function measure(home, what, args) {
  const start = performance.now();
  const env = { HOME: home, PATH: join(home, "bin"), LANG: "C.UTF-8", AH_BACKGROUND_BACKUP: "0" };
  const child = spawn(process.execPath, [AH, ...args], { cwd: home, env, stdio: "ignore" });
  const [peak, [status]] = await Promise.all([watchPeakMemory(child.pid), once(child, "exit")]);
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.error(`Measured: ${what}, ${formatMegabytes(peak)}`);
  const result = status === 0 ? `${formatMegabytes(peak)}, ${seconds} s` : `exited ${status}`;
  return {
    what,
    result,
    baseline: "",
    target: formatMegabytes(TARGET_BYTES),
    met: status === 0 && peak <= TARGET_BYTES,
  };
}

const size = Number(process.argv[2] ?? 2000);
if (!(size >= 0)) throw new Error("Give the transcript's size in megabytes.");
const home = mkdtempSync(join(tmpdir(), "ah-bench-"));
process.on("exit", () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const path = join(home, `.claude/projects/-work-app/${ID}.jsonl`);
writeTranscript(path, size * 1e6);
const rows = [
  await measure(home, "Index and keep", ["sync"]),
  await measure(home, "Search", ["search", "-a", "last needle"]),
  await measure(home, "Show with tools", ["show", ID, "--with", "tools"]),
  await measure(home, "Show as JSON", ["show", ID, "--with", "tools", "--json"]),
];
rmSync(path);
rows.push(await measure(home, "Index the kept copy", ["sync"]));
rows.push(await measure(home, "Restore", ["vault", "restore", ID]));
console.log(formatReport(rows));
process.exitCode = rows.every(({ met }) => met) ? 0 : 1;
