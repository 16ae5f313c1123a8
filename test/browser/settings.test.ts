import { expect, test } from "vitest";
import { browse, makeBrowserHistory, matchSelectedRow, readProgramCalls } from "../support/browser.ts";
import { KEYS, openPty } from "../support/pty.ts";

const [F2, F5] = ["\x1bOQ", "\x1b[15~"];

function makeHistory(settings) {
  const home = makeBrowserHistory();
  home.write(".ahrc", settings);
  return home;
}

function findCell(pty, text) {
  const y = pty.lines().findIndex((line) => line.includes(text));
  return pty.terminal.buffer.active.getLine(y).getCell(pty.lines()[y].indexOf(text));
}

test("the browser follows [keys] and [browser]", async () => {
  const home = makeHistory(`[keys]
list.down = "C-Space"
list.accept = "f5"
actions.pin = "F2"
[browser]
scope = "everywhere"
mouse = false`);
  const pty = await browse(home, { ready: "3 sessions" });
  expect(pty.terminal.modes.mouseTrackingMode).toBe("none");
  pty.type(`${KEYS.enter}\0`);
  await pty.waitFor(matchSelectedRow("Login should expire"));
  pty.type(F2);
  await pty.waitFor(/Pinned.*Login should expire/);
  expect(pty.lines().at(-1)).toContain("F5 resume");
  expect(readProgramCalls(home)).toEqual([]);
  pty.type(F5);
  await pty.exited;
  expect(readProgramCalls(home)).toMatchObject([{ program: "claude" }]);
});

const THEME = '[theme]\nselection = "#102030 on 229"\nkey = "italic"';

test("the browser follows [theme]", async () => {
  const pty = await browse(makeHistory(THEME));
  await pty.waitFor(matchSelectedRow("Fix red tests"));
  const cell = findCell(pty, "❯");
  expect([cell.getFgColor(), cell.getBgColor(), cell.isInverse()]).toEqual([0x102030, 229, 0]);
});

test("NO_COLOR wins over [theme], and the selection can still be seen", async () => {
  const pty = await browse(makeHistory(THEME), { env: { NO_COLOR: "1" } });
  await pty.waitFor(matchSelectedRow("Fix red tests"));
  expect(pty.output()).not.toMatch(/\x1b\[(\d+;)*([349]|10)\d(;\d+)*m/);
  expect(findCell(pty, "❯").isInverse()).toBeTruthy();
  expect(findCell(pty, "Esc").isItalic()).toBeTruthy();
});

test("a picker follows [keys] and [theme]", async () => {
  const home = makeHistory(`[keys]\nlist.accept = "F5"\n${THEME}`);
  const pty = openPty(home, ["project", "-i"], { cwd: home.shop });
  await pty.waitFor(/^ F5 /m);
  expect(findCell(pty, "❯").getBgColor()).toBe(229);
  pty.type(F5);
  expect((await pty.exited).exitCode).toBe(0);
});

test("a clash stops the browser before it takes the terminal, and ah doctor reports it", async () => {
  const home = makeHistory('# mine\n[keys]\nlist.read = "^R"');
  const message = /\.ahrc, line 3: keys\.list\.read has Ctrl-R, which is by default a key of list\.history/;
  const pty = openPty(home, [], { columns: 400 });
  expect((await pty.exited).exitCode).toBe(1);
  expect(pty.screen()).toMatch(message);
  expect(pty.output()).not.toContain("\x1b[?1049h");
  expect((await home.run(["doctor"])).stdout.replace(/\s+/g, " ")).toMatch(message);
});
