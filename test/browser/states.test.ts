import { spawn } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { browse, makeBrowserHistory } from "../support/browser.ts";
import { call, prompt, sessionId, writeSession } from "../support/claude-rows.ts";

test("the mark follows an agent through work, a prompt and its death, with no key pressed", async () => {
  const home = makeBrowserHistory();
  const agent = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
  onTestFinished(() => void agent.kill());
  const rows = [prompt("Deploy it"), call("c", "Bash", { command: "make" })];
  writeSession(home, rows, { id: sessionId(9), cwd: home.shop, at: "2026-03-09T10:00:00Z" });
  const says = (status) =>
    home.write(
      `.claude/sessions/${agent.pid}.json`,
      JSON.stringify({ pid: agent.pid, sessionId: sessionId(9), status }),
    );
  says("busy");

  const pty = await browse(home, { ready: "* working" });
  says("waiting");
  await pty.waitFor("? waiting for your approval");
  agent.kill("SIGKILL");
  await expect(pty.waitFor("! stopped with work left")).resolves.not.toThrow();
});
