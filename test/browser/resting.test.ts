import { spawn } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, onTestFinished, test } from "vitest";
import { browse, makeBrowserHistory } from "../support/browser.ts";
import { prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { KEYS } from "../support/pty.ts";

/** Waits until the indexing process has come and gone. */
async function atRest(home) {
  const pty = await browse(home);
  const hasChild = () => readFileSync(`/proc/${pty.pid}/task/${pty.pid}/children`, "utf8") !== "";
  await pty.waitFor(hasChild);
  await pty.waitFor(() => !hasChild());
  return pty;
}

describe.runIf(existsSync("/proc/thread-self/children"))("once the indexer has ended for lack of work", () => {
  test("a new session is still listed", async () => {
    const home = makeBrowserHistory();
    const pty = await atRest(home);
    writeSession(home, [prompt("A zebra arrives"), reply("Done.")], { id: sessionId(50), cwd: home.folder("zoo") });
    await pty.waitFor("A zebra arrives");
  });

  test("a session that starts to run is still shown so, also if the folder that tells of it is new", async () => {
    const home = makeBrowserHistory();
    const pty = await atRest(home);
    pty.type("is:running ");
    await pty.waitFor("no matches");
    home.folder(".claude/sessions");
    await sleep(500);
    const agent = spawn(process.execPath, ["-e", "setTimeout(() => {}, 60_000)"], { env: home.env });
    onTestFinished(() => void agent.kill());
    home.write(".claude/sessions/1.json", JSON.stringify({ sessionId: sessionId(2), pid: agent.pid, status: "busy" }));
    await pty.waitFor("Login should expire");
  });

  test("text is still found after another process has read everything again", async () => {
    const home = makeBrowserHistory();
    const pty = await atRest(home);
    await home.run(["sync", "--full"]);
    pty.type("middleware");
    await pty.waitFor("match 1 of 1");
  });

  test("a project's folder that goes is still noticed", async () => {
    const home = makeBrowserHistory();
    const pty = await atRest(home);
    pty.type("is:gone ");
    await pty.waitFor("no matches");
    rmSync(home.web, { recursive: true });
    let pressed = 0;
    const keys = setInterval(() => pty.type(pressed++ % 2 === 0 ? " " : KEYS.backspace), 500);
    onTestFinished(() => clearInterval(keys));
    await pty.waitFor("Add dark mode");
  });
});
