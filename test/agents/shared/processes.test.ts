import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { isRunning } from "../../../src/agents/shared/processes.ts";

async function started(title) {
  const source = `process.title = ${JSON.stringify(title)}; console.log("ready"); process.stdin.resume()`;
  const child = spawn(process.execPath, ["-e", source], { env: {} });
  onTestFinished(() => void child.kill());
  await once(child.stdout, "data");
  return child;
}

test("a process runs until it ends", async () => {
  const child = await started("agent");
  expect(isRunning(child.pid)).toBe(true);
  child.stdin.end();
  await once(child, "exit");
  expect(isRunning(child.pid)).toBe(false);
});

test.each([0, -1, 1.5, Number.NaN, 2 ** 40])("%d is no process", (pid) => {
  expect(isRunning(pid)).toBe(false);
});

test.runIf(process.platform === "linux")("the start time tells processes apart, whatever their name", async () => {
  const { pid } = await started("a) Z (b");
  const ticks = readFileSync(`/proc/${pid}/stat`, "utf8").replace("(a) Z (b)", "name").split(" ")[21];
  expect([ticks, `${ticks}0`, "Sun Mar 1"].map((start) => isRunning(pid, start))).toEqual([true, false, true]);
});
