import { describe, expect, test } from "vitest";
import { encodeRemoteMessage, PROTOCOL } from "../../src/features/remote/wire.ts";
import {
  browse,
  installFakeProgram,
  makeBrowserHistory,
  matchSelectedRow,
  readProgramCalls,
} from "../support/browser.ts";
import { bash, edit, prompt, reply, sessionId, thinking, writeSession } from "../support/claude-rows.ts";
import { KEYS } from "../support/pty.ts";
import { hasSshd, openSilentPort, setUpSsh, startMachine } from "../support/sshd.ts";

async function withDev() {
  const home = makeBrowserHistory();
  const ssh = await setUpSsh(home);
  const dev = await startMachine(ssh.key);
  dev.write("shop/.git/HEAD", "ref: refs/heads/main\n");
  const rows = [
    prompt("Feed the walrus"),
    thinking("hm"),
    bash("ls", "herring"),
    edit("/a.ts", "a", "b"),
    reply("It ate well."),
  ];
  writeSession(dev, rows, { id: sessionId(9), cwd: dev.folder("shop"), at: "2026-03-04T20:00:00Z" });
  installFakeProgram(dev, "claude");
  return { home, ssh, dev };
}

describe.skipIf(!hasSshd)("the browser with other machines", { timeout: 120_000 }, () => {
  test("folds and unfolds their threads, among this machine's projects", async () => {
    const { home, ssh, dev } = await withDev();
    const copied = { ...prompt("Feed the walrus"), forkedFrom: { sessionId: sessionId(9) } };
    const fork = { id: sessionId(10), cwd: dev.folder("shop"), at: "2026-03-04T21:00:00Z" };
    writeSession(dev, [copied, prompt("Try clams"), reply("It spat them out.")], fork);
    ssh.add("dev", dev);
    const pty = await browse(home, { args: ["-A"], ready: "4 here, 1 elsewhere" });
    pty.type(`${KEYS.ctrl("x")}g`);
    await pty.waitFor(/── shop .*Fix red tests.*▸ dev [^\n]*\+1.*Login should expire.*── web /s);
    pty.type(KEYS.down + KEYS.right + KEYS.down);
    await pty.waitFor(matchSelectedRow("└ origin: Feed the walrus"));
    await pty.waitFor(/It ate well/);
  });

  test("lists, searches, previews, pages and resumes their sessions", async () => {
    const { home, ssh, dev } = await withDev();
    ssh.add("dev", dev);
    installFakeProgram(home, "less", { reads: true });
    const pty = await browse(home, { args: ["-A"], ready: "3 here, 1 elsewhere" });
    expect(pty.screen()).toMatch(/Fix red tests.*dev Feed the walrus.*Login should expire/s);
    pty.type("herring");
    await pty.waitFor(matchSelectedRow("dev Feed the walrus"));
    await pty.waitFor("It ate well.");
    pty.type(`${KEYS.ctrl("x")}o`);
    await pty.waitFor(() => readProgramCalls(home).length > 0);
    expect(readProgramCalls(home)[0].input).toContain("It ate well.");
    await pty.waitFor("Enter resumes it on dev");
    pty.type(`${KEYS.ctrl("x")}l`);
    await pty.waitFor(/1 file changed.*│ -a.*│ \+b/s);
    pty.type("5");
    await pty.waitFor(/1 prompt · 2 tool calls.*Concluded/s);
    pty.type("3o");
    await pty.waitFor(/▌ +run +ls.*herring/s);
    pty.type(KEYS.enter);
    expect((await pty.exited).exitCode).toBe(0);
    expect(readProgramCalls(dev)).toMatchObject([{ args: ["--resume", sessionId(9)], cwd: dev.folder("shop") }]);
  });

  test("a machine that never answers holds up neither typing nor Enter", async () => {
    const home = makeBrowserHistory();
    (await setUpSsh(home)).add("slow", await openSilentPort());
    const pty = await browse(home, { args: ["--remote", "slow"] });
    pty.type("login");
    await pty.waitFor(matchSelectedRow("Login should expire"));
    await pty.waitFor("Waiting for slow");
    pty.type(KEYS.enter);
    expect((await pty.exited).exitCode).toBe(0);
    expect(readProgramCalls(home)).toMatchObject([{ args: ["--resume", sessionId(2)] }]);
  });

  test("an unknown host key is a notice, and no question on the screen", async () => {
    const { home, ssh, dev } = await withDev();
    ssh.add("dev", { port: dev.port });
    const pty = await browse(home, { args: ["-A"], ready: "Remote 'dev': Host key verification failed" });
    expect(pty.output()).not.toContain("fingerprint");
  });

  test("a message of the wrong shape is a notice, and the browser goes on", async () => {
    const { home, ssh, dev } = await withDev();
    const sent = [{ type: "hello", protocol: PROTOCOL }, { message: { type: "listing", listing: { rows: [null] } } }];
    dev.program(
      "ah",
      `process.stdout.write(${JSON.stringify(sent.map(encodeRemoteMessage).join(""))}); process.stdin.resume();`,
    );
    ssh.add("dev", dev);
    const pty = await browse(home, { args: ["-A"], ready: "Remote 'dev': its answer makes no sense" });
    pty.type("login");
    await pty.waitFor(matchSelectedRow("Login should expire"));
    expect(readProgramCalls(dev)).toEqual([]);
  });
});
