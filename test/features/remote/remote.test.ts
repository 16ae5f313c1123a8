import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { encodeRemoteMessage, PROTOCOL } from "../../../src/features/remote/wire.ts";
import { installFakeProgram, readProgramCalls } from "../../support/browser.ts";
import { customTitle, linkRows, prompt, reply, sessionId, writeSession } from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";
import { openPty } from "../../support/pty.ts";
import { hasSshd, openSilentPort, setUpSsh, startMachine } from "../../support/sshd.ts";

const NASTY = `it's "$(touch owned)" \`x\` \\ %41 ; é\n!`;

const write = (home, n, rows, folder = "shop") =>
  writeSession(home, rows, { id: sessionId(n), cwd: home.folder(folder), at: `2026-03-0${n}T10:00:00Z` });

/** Sessions 1 and 3 are here, 2 and 4 on dev. A higher number is newer. */
async function twoMachines({ shell = "/bin/sh", more = () => "" } = {}) {
  const home = makeHome();
  const ssh = await setUpSsh(home);
  const dev = await startMachine(ssh.key, shell);
  ssh.add("dev", dev, more(dev));
  write(home, 1, [prompt("one"), reply("walrus"), prompt("more"), prompt("and more")]);
  write(dev, 2, [prompt("two"), customTitle("walrus title")]);
  write(home, 3, [prompt("three"), reply("a walrus and a walrus")]);
  const path = write(dev, 4, [prompt("four"), reply(`walrus ${NASTY}`), prompt("narwhal")], "web");
  installFakeProgram(dev, "claude", { status: 7 });
  const numbers = async (args, options = {}) =>
    (await home.json(args, options)).map(({ id }) => Number.parseInt(id, 10));
  return { home, dev, ssh, path, numbers };
}

/** Makes dev's `ah` one that sends these messages. */
const answering = (dev, messages) =>
  dev.program(
    "ah",
    `process.stdout.write(${JSON.stringify(messages.map(encodeRemoteMessage).join(""))}); process.stdin.resume();`,
  );
const HELLO = { type: "hello", protocol: PROTOCOL };

describe.skipIf(!hasSshd)("other machines", { timeout: 120_000 }, () => {
  test("log connects only when asked, and merges under its own order and limit", async () => {
    const { home, ssh, path, numbers } = await twoMachines();
    expect(await numbers(["log", "-a"])).toEqual([3, 1]);
    expect(ssh.calls()).toBe(0);
    const rows = await home.json(["log", "-A", "-O", "path"]);
    expect(rows.map(({ remote }) => remote)).toEqual(["dev", null, "dev", null]);
    expect(rows[0]).toMatchObject({ path: `dev:${path}`, modified_at: expect.stringMatching(/^2026-03-04T10/) });
    expect(await numbers(["log", "-A", "-S", "turns", "--asc", "-o", "id"])).toEqual([3, 2, 4, 1]);
    expect(await numbers(["log", "-A", "-n", "3"])).toEqual([4, 3, 2]);
    expect(await numbers(["log", "-A", "-n", "2", "--where", "walrus !narwhal"])).toEqual([3, 2]);
    expect(await numbers(["log", "-A", "-n", "3", "-q", "one|two"])).toEqual([2]);
    expect(await numbers(["-A", "log", "-n", "1"])).toEqual([4]);
  });

  test("the current folder narrows only this machine; -d and the time zone hold on both", async () => {
    const { home, numbers } = await twoMachines();
    expect(await numbers(["log", "--remote", "dev"])).toEqual([4, 2]);
    expect(await numbers(["log", "--remote", "dev,dev", "-d", "shop"])).toEqual([3, 2, 1]);
    expect(await numbers(["log", "-A", "--here"], { cwd: home.folder("shop") })).toEqual([3, 2, 1]);
    expect(await numbers(["log", "-A", "--since", "2026-03-04 18:00"], { env: { TZ: "Asia/Tokyo" } })).toEqual([4]);
  });

  test("what is kept from an agent is kept from it on the other machine too", async () => {
    const { home, dev, numbers } = await twoMachines();
    const asAgent = { env: { CLAUDECODE: "1" } };
    write(dev, 6, [prompt(`use ghp_${"a1B2c3".repeat(6)}`)]);
    await dev.run(["mark", sessionId(4), "--hide"]);
    expect(await numbers(["log", "-A"], asAgent)).toEqual([6, 3, 2, 1]);
    const show = async (...flags) => (await home.run(["show", `dev:${sessionId(6)}`, ...flags], asAgent)).stdout;
    expect(await show()).toContain("use [redacted]");
    expect(await show("--no-redact")).toContain("a1B2c3");
  });

  test("search, find and project merge", async () => {
    const { home, numbers } = await twoMachines();
    expect(await numbers(["search", "-A", "walrus", "--max-matches", "3"])).toEqual([4, 3, 3]);
    const [hit] = await home.json(["search", "-A", "narwhal"]);
    const around = await home.json(["show", hit.path, "--at", hit.position, "-C", "0"]);
    expect(around).toMatchObject([{ text: "narwhal", selected: true }]);
    const found = await home.run(["find", "-A", "walrus", "--max-results", "3", "-o", "id"]);
    expect(found.stdout.split("\n").slice(0, 2)).toEqual([2, 3].map(sessionId));
    expect(found.stderr).toBe("Showing the best 3 of 4 sessions. --max-results 0 gives all.");
    write(home, 5, [prompt("narwhale"), reply("narwhol")]);
    expect(await numbers(["find", "-A", "narwhol"])).toEqual([5, 4]);
    expect(await numbers(["find", "-A", "--exact", "narwhol"])).toEqual([5]);
    const projects = await home.json(["project", "-A", "-S", "session_count"]);
    expect(projects.map(({ project, remote }) => [project, remote])).toEqual([
      ["shop", null],
      ["web", "dev"],
      ["shop", "dev"],
    ]);
  });

  test("show finds the machine from a path, an id or a line of log", async () => {
    const { home, dev, path } = await twoMachines();
    for (const format of [["-o", "path"], ["-o", "path,title"], ["--json"], ["--ltsv", "-O", "remote"]]) {
      const { stdout } = await home.run(["log", "-A", ...format]);
      expect((await home.run(["show"], { input: stdout })).stdout).toContain("narwhal");
    }
    expect((await home.run(["show", "-A", "00000002", "-o", "title,remote"])).stdout).toBe("walrus title\tdev");
    expect((await home.run(["show", "-A", "-q", "three", "-o", "id"])).stdout).toBe(sessionId(3));
    expect((await home.run(["show", "dev:00000004", "--raw"], { stripFinalNewline: false })).stdout).toBe(
      readFileSync(path, "utf8"),
    );
    write(dev, 3, [prompt("a copy")]);
    expect((await home.run(["show", "-A", "00000003"])).stderr).toMatch(/names 2 sessions.*\n {2}dev:\//s);
    expect((await home.run(["show", "-A", "nope"])).stderr).toContain("No session is named 'nope' here or on dev.");
  });

  test("show --follow goes on as the session grows there", async () => {
    const { home, dev, path } = await twoMachines();
    const pty = openPty(home, ["show", "-f", `dev:${path}`]);
    await pty.waitFor("narwhal", 30_000);
    const { uuid } = JSON.parse(readFileSync(path, "utf8").trim().split("\n").at(-1));
    const [row] = linkRows([reply("a late answer")], { id: sessionId(4), at: "2026-03-05T10:00:00Z" });
    dev.append(path.slice(dev.path.length), [{ ...row, uuid: "late", parentUuid: uuid }]);
    await pty.waitFor("a late answer", 30_000);
    pty.type("\x03");
    expect((await pty.exited).signal).toBe(2);
  });

  const shells = ["/bin/sh", "/bin/bash", "/usr/bin/zsh", "/usr/bin/fish"].filter((shell) => existsSync(shell));
  test.each(shells)("patterns, arguments and an odd ah_path survive a noisy %s", async (shell) => {
    const odd = (dev) => join(dev.path, `a h's "$x" \\ (1)`);
    const { home, dev, numbers } = await twoMachines({ shell, more: (dev) => `ah_path = ${JSON.stringify(odd(dev))}` });
    const noise = `echo '{"type":"end"}'; echo oops >&2; printf welcome`;
    for (const file of [".zshenv", ".config/fish/config.fish"]) dev.write(file, noise);
    dev.write("bin/ah", readFileSync(join(dev.path, "bin/ah"), "utf8").replace("\n", `\n${noise}\n`));
    renameSync(join(dev.path, "bin/ah"), odd(dev));
    expect(await numbers(["search", "-A", `it's "\\$\\(touch owned\\)" \`x\` \\\\ %41`])).toEqual([4]);
    const pty = openPty(home, ["resume", "--remote", "dev", "--prompt", NASTY, "--", "", "=ls", "~", NASTY]);
    expect((await pty.exited).exitCode, pty.screen()).toBe(7);
    const args = ["--resume", sessionId(4), NASTY, "", "=ls", "~", NASTY];
    expect(readProgramCalls(dev)).toMatchObject([{ args, cwd: dev.folder("web") }]);
  });

  test("a piped path resumes there with a terminal, and resume_cmd works from here", async () => {
    const { home, dev, path } = await twoMachines();
    dev.program("claude", "console.log('terminal', process.stdin.isTTY, process.argv[3])");
    const pty = openPty(home, [], { shell: '"$@" log -A -o path | head -1 | "$@" resume' });
    await pty.exited;
    expect(pty.screen()).toContain(`terminal true ${sessionId(4)}`);
    const [{ resume_cmd }] = await home.json(["log", "-A", "-o", "resume_cmd"]);
    expect(resume_cmd).toBe(`'ssh' '-t' '--' 'dev-host' 'ah resume ${path}'`);
    expect((await home.run(["resume", "-A", "--print"])).stdout).toBe(resume_cmd);
    const { stdout } = await execa("/bin/sh", ["-c", resume_cmd], { env: home.env, extendEnv: false, stdin: "ignore" });
    expect(stdout).toContain(sessionId(4));
  });

  test("-i previews a session there and resumes it", async () => {
    const { home, dev } = await twoMachines();
    const pty = openPty(home, ["resume", "-i", "-A"]);
    await pty.waitFor("narwhal", 30_000);
    pty.type("\r");
    expect((await pty.exited).exitCode, pty.screen()).toBe(7);
    expect(readProgramCalls(dev)).toMatchObject([{ args: ["--resume", sessionId(4)] }]);
  });

  test("every machine that fails is named, and nothing is listed", async () => {
    const { home, dev, ssh } = await twoMachines();
    const closed = await openSilentPort();
    await closed.close();
    ssh.add("down", closed);
    ssh.add("bare", dev, 'ah_path = "/nowhere/ah"');
    const { stdout, stderr, exitCode } = await home.run(["log", "-A"]);
    expect([stdout, exitCode]).toEqual(["", 1]);
    expect(stderr).toMatch(/^Remote 'down': .*refused.*\nRemote 'bare': cannot start \/nowhere\/ah .*ah_path.*$/);
    expect((await home.run(["log", "--remote", "dve"])).stderr).toContain("Unknown remote 'dve'.");
    expect((await home.run(["log", "-A", "-q", "("])).stderr).toMatch(/^Invalid regex.*$/);
    dev.write(".ahrc", "[broken");
    expect((await home.run(["log", "--remote", "dev"])).stderr).toMatch(/^Remote 'dev': .*\.ahrc, line 1/);
  });

  test("another version, or an answer that makes no sense, is an error; a command that is sent is not used", async () => {
    const { home, dev } = await twoMachines();
    const log = () => home.run(["log", "--remote", "dev", "-o", "title,resume_cmd,modified_at"]);
    dev.program("ah", "console.error('Unknown option', process.argv[2]); process.exit(2)");
    expect((await log()).stderr).toMatch(/^Remote 'dev': .*older.*Install the same version/);
    answering(dev, [{ type: "hello", protocol: PROTOCOL + 1, version: "9.0" }]);
    expect((await log()).stderr).toMatch(/^Remote 'dev': it has ah 9.0.*Install the same version/);
    const head = { type: "rows", layout: "table", columns: ["title"] };
    answering(dev, [HELLO, head, { type: "row", row: 5 }]);
    expect((await log()).stderr).toContain("Remote 'dev': its answer makes no sense");
    const row = { title: "\x1b]0;x\x07", path: "/a;b", resume_cmd: "touch owned", modified_at: "never" };
    answering(dev, [HELLO, head, { type: "row", row }, { type: "end" }]);
    expect((await log()).stdout).toBe("␛]0;x␇\t'ssh' '-t' '--' 'dev-host' 'ah --escaped resume /a%3bb'\t");
  });
});
