import { describe, expect, test } from "vitest";
import { browse, makeBrowserHistory } from "../../support/browser.ts";
import { prompt, reply, sessionId, writeSession } from "../../support/claude-rows.ts";
import { KEYS } from "../../support/pty.ts";
import { hasSshd, setUpSsh, startMachine } from "../../support/sshd.ts";

describe.skipIf(!hasSshd)("a row of another machine", { timeout: 120_000 }, () => {
  test.each([
    { line: "show -i -A", preview: "It ate well.", prints: ">>> Feed the walrus" },
    { line: "search -i -A walrus|login", preview: "It ate well.", prints: "> user" },
    { line: "resume -i -A --print", preview: "It ate well.", prints: "ssh" },
    { line: "project -i -A", preview: "Feed the walrus", prints: "/zoo" },
  ])("is previewed and picked by ah $line", async ({ line, preview, prints }) => {
    const home = makeBrowserHistory();
    const ssh = await setUpSsh(home);
    const dev = await startMachine(ssh.key);
    writeSession(dev, [prompt("Feed the walrus"), reply("It ate well.")], { id: sessionId(9), cwd: dev.folder("zoo") });
    ssh.add("dev", dev);
    const pty = await browse(home, { args: line.split(" "), ready: "> filter" });
    pty.type("dev zoo");
    await pty.waitFor(/^❯ dev /m);
    await pty.waitFor(preview);
    pty.type(KEYS.enter);
    expect((await pty.exited).exitCode, pty.screen()).toBe(0);
    expect(pty.screen()).toContain(prints);
  });
});
