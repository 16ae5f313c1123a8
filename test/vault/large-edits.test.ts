import { readFileSync, rmSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { getSessionFile, linkRows, prompt, sessionId } from "../support/claude-rows.ts";
import { overwrite, readBackups } from "../support/faults.ts";
import { makeHome } from "../support/home.ts";
import { connectMcp } from "../support/mcp.ts";
import { openPty } from "../support/pty.ts";
import { dropIndex } from "../support/vault.ts";

test.each([
  { name: "a large file is noticed by any command", megabytes: 3, atOnce: true },
  { name: "a huge file is noticed by sync, also after a command took in the append", megabytes: 17, atOnce: false },
])("an edit in the middle of $name", async ({ megabytes, atOnce }) => {
  const home = makeHome();
  const filler = Array(megabytes).fill({ type: "progress", data: "x".repeat(1 << 20) });
  const [first, secret, later] = linkRows([prompt("start"), prompt("my key is zebrasecret"), prompt("go on")]);
  const path = home.write(getSessionFile(), [first, ...filler, secret, ...filler]);
  const finds = async (text) => (await home.run(["search", "-a", text])).stdout !== "";
  await home.run(["sync"]);
  overwrite(path, readFileSync(path).indexOf("zebrasecret"), Buffer.from("XXXXXXXXXXX"));
  home.append(getSessionFile(), [later]);
  expect(await finds("zebrasecret")).toBe(!atOnce);
  await home.run(["sync"]);
  expect([await finds("zebrasecret"), await finds("go on")]).toEqual([false, true]);
  expect((await home.run(["sync"])).stdout).not.toContain("Kept");
  const bytes = readFileSync(path);
  rmSync(path);
  await home.json(["vault", "restore", sessionId(1)]);
  expect(readFileSync(path).equals(bytes)).toBe(true);
});

const runStopHook = (home) =>
  home.run(["hook"], { input: JSON.stringify({ hook_event_name: "Stop", session_id: sessionId(1), cwd: home.path }) });

test.each([
  ["the browser", (home) => void openPty(home, [])],
  ["the MCP server", (home) => connectMcp(home)],
  ["the stop hook", runStopHook],
  [
    "the stop hook, with a new index,",
    (home) => {
      dropIndex(home);
      return runStopHook(home);
    },
  ],
])("%s notices an edit in the middle of a huge file that also grew", async (_, start) => {
  const home = makeHome();
  const filler = Array(17).fill({ type: "progress", data: "x".repeat(1 << 20) });
  const [first, secret, later] = linkRows([prompt("start"), prompt("my key is zebrasecret"), prompt("go on")]);
  const path = home.write(getSessionFile(), [first, ...filler, secret, ...filler]);
  await home.run(["sync"]);
  overwrite(path, readFileSync(path).indexOf("zebrasecret"), Buffer.from("XXXXXXXXXXX"));
  home.append(getSessionFile(), [later]);
  await start(home);
  const listSecrets = () =>
    readBackups(home)
      .kept.get(path)
      .copies.map((bytes) => bytes.includes("zebrasecret"));
  await vi.waitFor(() => expect(listSecrets()).toEqual([true, false]), { timeout: 50_000, interval: 500 });
  expect((await home.run(["search", "-a", "zebrasecret"])).stdout).toBe("");
});
