import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test, vi } from "vitest";
import { bundle } from "../support/bundle.ts";
import { makeHome } from "../support/home.ts";
import { CHECKING_SHELL, expectRestored, RESTORE } from "../support/modes.ts";
import { KEYS, openPty } from "../support/pty.ts";

const entry = await bundle("test/support/probe.ts");

async function openProbe(options = {}, home = makeHome()) {
  const pty = openPty(home, [], { entry, columns: 100, rows: 10, ...options });
  await pty.waitFor("row 9");
  const read = (name) => readFileSync(join(home.path, name), "utf8");
  return { ...pty, home, read };
}

describe("keys", () => {
  test("a burst comes whole, in one call", async () => {
    const pty = await openProbe({ columns: 120 });
    // Until a key has been answered, a line feed counts as an Enter that was typed ahead.
    pty.type("x");
    await pty.waitFor("[x]");
    pty.type(`${KEYS.down.repeat(100)}a認${KEYS.wheelUp(3, 4)}\n${KEYS.paste("one\rtwo")}z`);
    await pty.waitFor("down a 認 wheel-up ctrl+j paste:7 z]");
    expect(pty.screen()).toContain("bursts=2");
  });

  test("Escape alone is a key, and what comes later is not a chord", async () => {
    const pty = await openProbe();
    pty.type(KEYS.escape);
    await pty.waitFor("[escape]");
    pty.type(`b${KEYS.alt("b")}`);
    await pty.waitFor("[escape b alt+b]");
  });

  test("a paste of a megabyte is one input", async () => {
    const pty = await openProbe();
    pty.type(`${KEYS.paste("line\r".repeat(200_000))}x`);
    await pty.waitFor("[paste:1000000 x]");
  });

  test("a long run of characters is a paste, even without brackets", async () => {
    const pty = await openProbe();
    pty.type(`a${KEYS.down}${"word ".repeat(400)}${KEYS.down}b`);
    await pty.waitFor("[a down paste:2000 down b]");
  });

  test("once a run is long enough to be a paste, its line breaks are not Enter", async () => {
    const pty = await openProbe();
    pty.type("x");
    await pty.waitFor("[x]");
    pty.type(`${"word ".repeat(50)}\r`.repeat(10));
    await pty.waitFor("[x paste:2510]");
  });

  test("the line feeds and tabs in such a paste are part of it", async () => {
    const pty = await openProbe();
    pty.type("x");
    await pty.waitFor("[x]");
    pty.type(`${"\tshort line\n".repeat(50)}${KEYS.down}a\t`);
    await pty.waitFor("[x paste:600 down a tab]");
  });

  test.each([
    { typed: "early", seen: "[e a r l y]" },
    { typed: "go\r", seen: "[g o enter back:" },
    { typed: "\rgo", seen: "[g o]" },
  ])("keys typed before the start arrive: $typed", async ({ typed, seen }) => {
    const pty = openPty(makeHome(), [], { entry, shell: 'read line; exec "$@"' });
    pty.type(`start\r${typed}`);
    await pty.waitFor(seen);
  });
});

describe("drawing", () => {
  test.each([{}, { CI: "true" }, { INK_SCREEN_READER: "true" }])(
    "a full-height frame is never cleared, and only changed rows are written, with %o",
    async (env) => {
      const pty = await openProbe({ env });
      for (const seen of ["[down]", "[down down]", "[down down down]"]) {
        pty.type(KEYS.down);
        await pty.waitFor(seen);
      }
      expect(pty.output()).not.toMatch(/\x1b\[\d?J|\x1bc|\n/);
      expect(pty.output().split("row 5")).toHaveLength(2);
      expect(pty.cursor()).toEqual({ x: 15, y: 1 });
      expect(
        pty
          .lines()
          .slice(-2)
          .map((line) => line.length),
      ).toEqual([100, 99]);
    },
  );

  test.each([
    { name: "on stdout", shell: undefined },
    { name: "between two pipes", shell: 'echo piped | "$@" | /bin/cat >out' },
  ])("it draws, reads keys and follows a resize $name", async ({ shell }) => {
    const pty = await openProbe({ shell });
    pty.resize(60, 14);
    await pty.waitFor("probe 60x14 color");
    pty.type("k");
    await pty.waitFor("[k]");
    expect(pty.lines()[13]).toBe("row 13 ".padEnd(59, "#"));
    expect(pty.output()).not.toMatch(/\x1b\[\d?J/);
    if (shell) expect(pty.read("out")).toBe("");
  });

  test("the real cursor sits at the caret, after wide characters too", async () => {
    const pty = await openProbe();
    pty.type("認証");
    await pty.waitFor("[認 証]");
    expect(pty.cursor()).toEqual({ x: 6, y: 1 });
    expect(pty.output().endsWith("\x1b[?25h\x1b[?2026l")).toBe(true);
  });

  test("a repaint mends what another program wrote", async () => {
    const pty = await openProbe();
    pty.terminal.write("\x1b[5;1Hstray");
    await pty.waitFor("stray");
    pty.type(KEYS.ctrl("l"));
    await pty.waitFor("row 4 #");
  });

  test("NO_COLOR keeps the styles", async () => {
    expect((await openProbe({ env: { NO_COLOR: "1" } })).screen()).toContain("styled");
  });

  test("without any terminal it says so", async () => {
    const options = { env: makeHome().env, extendEnv: false, detached: true, reject: false };
    expect((await execa(process.execPath, [entry], options)).stderr).toContain("This needs a terminal");
  });
});

describe("restoring", () => {
  test.each([
    { name: "release", key: "c", status: 0 },
    { name: "process.exit", key: "d", status: 3 },
    { name: "SIGHUP", status: 129 },
    { name: "SIGINT", status: 130 },
    { name: "SIGQUIT", status: 131 },
    { name: "SIGTERM", status: 143 },
  ])("$name turns the modes off in reverse, the alternate screen last", async ({ name, key, status }) => {
    const pty = await openProbe({ shell: CHECKING_SHELL });
    expect(pty.output().startsWith("\x1b[?1049h\x1b[?7l\x1b[?25l\x1b[?2004h\x1b[?1000h\x1b[?1006h")).toBe(true);
    if (key) pty.type(KEYS.ctrl(key));
    else process.kill(Number(pty.read("pid")), name);
    await pty.exited;
    expect(pty.output().split(RESTORE).slice(1)).toEqual([`status ${status}, settings kept\r\n`]);
    expectRestored(pty);
  });

  test("the signal of a file size limit does not end the program", async () => {
    const pty = await openProbe();
    process.kill(pty.pid, "SIGXFSZ");
    pty.type("x");
    await pty.waitFor("[x]");
    pty.type("y");
    await pty.waitFor("[x y]");
  });

  test.each([
    { key: "t", message: "thrown ␛[2J over two lines" },
    { key: "r", message: "rejected" },
    { key: "b", message: "cannot draw" },
  ])("a crash restores first, then prints one line and logs privately: $message", async ({ key, message }) => {
    const pty = await openProbe({ shell: CHECKING_SHELL });
    pty.type(KEYS.ctrl(key));
    await pty.exited;
    const log = join(pty.home.path, ".cache/ah/crash.log");
    expect(pty.output().split(RESTORE)[1]).toBe(
      `ah crashed: ${message} (details in ${log})\r\nstatus 1, settings kept\r\n`,
    );
    expect(readFileSync(log, "utf8")).toMatch(/Error: .*\s+at /s);
    expect(statSync(log).mode & 0o777).toBe(0o600);
  });

  test("a crash is still told when the log cannot be written", async () => {
    const pty = await openProbe();
    pty.home.write(".cache", "a file");
    pty.type(KEYS.ctrl("r"));
    await pty.waitFor("ah crashed: rejected (cannot write");
  });

  test("the mouse can be turned off", async () => {
    const pty = await openProbe();
    expect(pty.terminal.modes.mouseTrackingMode).toBe("vt200");
    pty.type(KEYS.ctrl("n"));
    await pty.waitFor("[ctrl+n]");
    expect(pty.terminal.modes.mouseTrackingMode).toBe("none");
  });

  test("it ends when the terminal vanishes, even if no signal reaches it", async () => {
    const pty = await openProbe({ shell: 'trap "" HUP; "$@" 2>errors; echo $? >status' });
    pty.hangUp();
    await vi.waitFor(() => expect(pty.read("status")).toBe("129\n"), 6_000);
    expect(pty.read("errors")).toBe("");
  });

  test("Ctrl-Z with no shell to return to carries on", async () => {
    const pty = await openProbe();
    pty.type(`${KEYS.ctrl("z")}`);
    await pty.waitFor("[ctrl+z]");
    pty.type("x");
    await pty.waitFor("[ctrl+z x]");
  });

  test("Ctrl-Z gives the shell a restored terminal and the keys typed after it", async () => {
    const pty = await openProbe({
      shell: 'set -m; "$@"; echo stopped; read line; echo "shell got $line"; read line; fg',
    });
    pty.type(`${KEYS.ctrl("z")}ls`);
    await pty.waitFor("stopped");
    expectRestored(pty);
    pty.type("\r");
    await pty.waitFor("shell got ls");
    pty.type("\r");
    await pty.waitFor("[ctrl+z]");
    expect(pty.lines()[9]).toContain("row 9");
  });

  test.each(["SIGTSTP", "SIGSTOP"])(
    "after %s and fg it takes keys, at the size that the window has by then",
    async (signal) => {
      const home = makeHome();
      const pty = await openProbe(
        { shell: `set -m; /bin/sh -c 'echo $$ >pid; exec "$@"' sh "$@"; /bin/stty sane; echo stopped; read line; fg` },
        home,
      );
      process.kill(Number(pty.read("pid")), signal);
      await pty.waitFor("stopped");
      if (signal === "SIGTSTP") expectRestored(pty);
      pty.resize(70, 12);
      pty.type("\r");
      await pty.waitFor("probe 70x12");
      pty.type("k");
      await pty.waitFor("[k]");
    },
  );
});

describe("handing over", () => {
  const ECHO = `process.stdin.setRawMode(true);
    let got = "";
    console.log("agent ready");
    process.stdin.on("data", (data) => {
      got += data;
      if (!got.endsWith(".")) return;
      require("fs").writeFileSync("got", got);
      process.exit(7);
    });`;

  test.each([
    { name: "a terminal", shell: undefined },
    { name: "a pipe", shell: 'echo piped | "$@"' },
  ])("keys sent together with Enter all reach the agent when stdin is $name", async ({ shell }) => {
    const pty = await openProbe({ shell });
    pty.home.program("agent", ECHO);
    pty.type("a\rtyped at once, 認証");
    await pty.waitFor("agent ready");
    expectRestored(pty);
    pty.type(" and later.");
    await pty.waitFor("[a enter back:7]");
    expect(pty.read("got")).toBe("typed at once, 認証 and later.");
    pty.type("b");
    await pty.waitFor("back:7 b]");
    expect(pty.terminal.modes.mouseTrackingMode).toBe("vt200");
  });

  test.each([
    { name: "Ctrl-C", key: "\x03", signal: "SIGINT" },
    { name: "Ctrl-\\", key: "\x1c", signal: "SIGQUIT" },
    { name: "a SIGTERM to us", signal: "SIGTERM" },
    { name: "a SIGHUP to us", signal: "SIGHUP" },
  ])("$name is for the agent to handle", async ({ key, signal }) => {
    const pty = await openProbe();
    pty.home.program(
      "agent",
      `process.on("${signal}", () => process.exit(9)); console.log("agent ready"); process.stdin.resume();`,
    );
    pty.type("\r");
    await pty.waitFor("agent ready");
    if (key) pty.type(key);
    else process.kill(pty.pid, signal);
    await pty.waitFor("back:9");
  });

  test.runIf(process.platform === "linux")("an agent that stops only itself stops the whole job", async () => {
    const pty = await openProbe({ shell: 'set -m; "$@"; echo "job stopped"; read line; fg' });
    pty.home.program("agent", 'process.kill(process.pid, "SIGSTOP"); process.exit(5);');
    pty.type("\r");
    await pty.waitFor("job stopped");
    pty.type("\r");
    await pty.waitFor("back:5");
  });

  test.runIf(existsSync("/usr/bin/less")).each([{}, { LESS: "FRX" }])(
    "less stays open on short text with %o",
    async (env) => {
      const pty = await openProbe({ env: { PAGER: "/usr/bin/less", ...env } });
      pty.type(KEYS.ctrl("o"));
      await pty.waitFor(/short text.*\(END\)/s);
      pty.type("q");
      await pty.waitFor("[ctrl+o back:");
    },
  );
});

describe("copying", () => {
  const SAVE = 'require("fs").writeFileSync("copied", require("fs").readFileSync(0));';

  test("a tool of the system is sure", async () => {
    const pty = await openProbe({ env: { DISPLAY: ":9" } });
    pty.home.program("xclip", "process.exit(1)");
    pty.home.program("xsel", SAVE);
    pty.type(KEYS.ctrl("y"));
    await pty.waitFor("copy:sure");
    expect(pty.read("copied")).toBe("café");
    expect(pty.output()).not.toContain("\x1b]52");
  });

  test.each([{}, { DISPLAY: ":9", SSH_TTY: "/dev/pts/9" }])("otherwise the terminal is asked: %o", async (env) => {
    const pty = await openProbe({ env });
    pty.home.program("xsel", SAVE);
    pty.type(KEYS.ctrl("y"));
    await pty.waitFor("copy:sent");
    expect(pty.output()).toContain("\x1b]52;c;Y2Fmw6k=\x07");
  });
});
