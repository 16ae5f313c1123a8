import { readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { prompt, sessionId } from "../support/claude-rows.ts";
import { writeSessions } from "../support/history.ts";
import { makeHome } from "../support/home.ts";
import { connectMcp } from "../support/mcp.ts";
import { openPty } from "../support/pty.ts";

/** Its cache is a file, so the index has to be temporary. */
function homeWithoutCache() {
  const home = makeHome();
  writeSessions(home, [[prompt("a walrus")]]);
  const env = { XDG_CACHE_HOME: home.write("file", ""), TMPDIR: home.folder("tmp") };
  const left = () => readdirSync(env.TMPDIR);
  return { home, env, left, swept: () => vi.waitFor(() => expect(left()).toEqual([]), 10_000) };
}

test.each([
  { args: ["show", sessionId(1), "--follow"], shows: "walrus", signal: "SIGTERM" },
  { args: ["show", sessionId(1), "--follow"], shows: "walrus", signal: "SIGHUP" },
  { args: ["log", "-a", "-i"], shows: "walrus", signal: "SIGKILL" },
  { args: ["--demo"], shows: "tidewatch", signal: "SIGKILL" },
])("ah $args.0 leaves no temporary folder after $signal", async ({ args, shows, signal }) => {
  const { home, env, left, swept } = homeWithoutCache();
  const pty = openPty(home, args, { env });
  await pty.waitFor(shows);
  expect(left()).not.toEqual([]);
  process.kill(-pty.pid, signal);
  await swept();
});

test("the MCP server, which kills its children, leaves no temporary index", async () => {
  const { home, env, left, swept } = homeWithoutCache();
  const { client, call } = await connectMcp(home, ["-a"], { env });
  expect(JSON.stringify(await call("log"))).toContain("walrus");
  expect(left()).not.toEqual([]);
  await client.close();
  await swept();
});
