import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { findProgram } from "../../src/system/find-program.ts";
import { browse, makeBrowserHistory, matchSelectedRow } from "../support/browser.ts";
import { prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { AH } from "../support/home.ts";
import { KEYS } from "../support/pty.ts";
import { findFilesContaining } from "../support/vault.ts";

const { enter, tab, ctrl } = KEYS;
const MARK = ctrl("t");
const act = (letter) => ctrl("x") + letter;

async function play(pty, ...steps) {
  for (const [keys, wanted] of steps) {
    pty.type(keys);
    await pty.waitFor(wanted);
  }
}

test("marks from two queries are tagged, pinned and hidden, and each change is undone in one step", async () => {
  const home = makeBrowserHistory();
  await home.json(["mark", sessionId(2), "--pin", "--tag", "old"]);
  const readMarks = () => home.json(["log", "-a", "-o", "title,pinned,hidden,tags"]);
  const before = await readMarks();
  const pty = await browse(home, { ready: matchSelectedRow("Login should expire") });
  await play(
    pty,
    [`${MARK}toggle${MARK}`, "2 marked (1 not shown)"],
    [`${act("t")}Review -old${enter}`, "Tagged 2 sessions #review and removed #old"],
    [`${ctrl("u")}tag:re`, /^ review /m],
    [tab, /^> tag:review .*1 here, 1 elsewhere/],
    [act("p"), "Pinned 2 sessions"],
    [act("x"), "Hid 2 sessions"],
  );
  const changed = { pinned: true, hidden: true, tags: ["review"] };
  expect(await readMarks()).toMatchObject([before[0], changed, changed]);
  await play(
    pty,
    [act("u"), "Undid hiding 2 sessions"],
    [act("u"), "Undid pinning 2 sessions"],
    [act("u"), "Undid tagging 2 sessions"],
    [`${ctrl("u")}toggle${act("r")}Night${enter}`, matchSelectedRow("Night")],
    [act("u"), matchSelectedRow("Add dark mode")],
  );
  expect(await readMarks()).toEqual(before);
});

test("A marks the matches beyond the loaded page, and one question forgets them", async () => {
  const home = makeBrowserHistory();
  for (let number = 10; number < 140; number++)
    writeSession(home, [prompt(`narwhal ${number}`), reply("Seen.")], { id: sessionId(number), cwd: home.shop });
  const pty = await browse(home, { ready: "132 here, 1 elsewhere" });
  await play(
    pty,
    [`narwhal${act("A")}`, /130 marked \(1\d\d not shown\)/],
    [act("F"), /Forget 130 sessions.*and 126 more/s],
    ["2", "Forgot 130 sessions"],
    [ctrl("u"), "2 here, 1 elsewhere"],
  );
  expect(pty.screen()).not.toContain("marked");
  expect(findFilesContaining(home, "narwhal")).toEqual([]);
});

test("an export makes its folder, and replaces files only when told to", async () => {
  const home = makeBrowserHistory();
  const pty = await browse(home);
  await play(pty, [`${act("A")}${act("e")}${enter}`, "Exported 3 sessions to ~/shop/ah-export"]);
  const folder = join(home.shop, "ah-export");
  expect(readdirSync(folder)).toHaveLength(3);
  rmSync(folder, { recursive: true });
  const mine = home.write(`shop/ah-export/claude-${sessionId(2)}.html`, "mine");
  await play(pty, [act("e") + enter, "This file exists"]);
  expect(readdirSync(folder)).toHaveLength(1);
  await play(pty, ["3", /Exported 2 of 3 sessions.*Skipped "Login should expire": Its file exists/s]);
  expect(readFileSync(mine, "utf8")).toBe("mine");
  await play(pty, [act("e") + enter, "3 files exist"], ["2", "Exported 3 sessions"]);
  expect(readFileSync(mine, "utf8")).toContain("The middleware sets an hour.");
  await play(pty, [`${act("e")}${ctrl("u")}notes/*.md${enter}`, "Exported 3 sessions to ~/shop/notes"]);
  expect(readFileSync(join(home.shop, `notes/claude-${sessionId(2)}.md`), "utf8")).toMatch(/^# Login should expire/);
  await play(pty, [act("e") + ctrl("u") + mine + enter, "is a file"]);
});

const TMUX = findProgram("tmux", { env: process.env, cwd: "/", platform: process.platform });

test.skipIf(!TMUX)("in real tmux, marked rows open in windows, and the browser keeps the focus", async () => {
  const home = makeBrowserHistory();
  symlinkSync(TMUX, join(home.path, "bin/tmux"));
  home.program("claude", "process.stdin.resume();");
  rmSync(join(home.path, "bin/codex"));
  const options = { env: home.env, extendEnv: false, cwd: home.shop };
  const tmux = async (...args) =>
    (await execa(TMUX, ["-S", join(home.path, "tmux"), "-u", "-f", "/dev/null", ...args], options)).stdout;
  await tmux("new-session", "-d", "-x", "160", "-y", "30", "-n", "browser", process.execPath, AH);
  onTestFinished(async () => void (await tmux("kill-server")));
  const waitFor = (wanted) =>
    vi.waitFor(async () => expect(await tmux("capture-pane", "-p", "-t", ":browser")).toMatch(wanted), 30_000);
  await waitFor(/2 here, 1 elsewhere(?! so far)/);
  await tmux("send-keys", "C-x", "A", "C-x", "w");
  await waitFor('Resumed 2 of 3 sessions in new tmux windows. Skipped "Add dark mode": codex is not installed.');
  const windows = await tmux("list-windows", "-F", "#{window_active} #{window_name}");
  expect(windows.split("\n")).toEqual(["1 browser", "0 Fix red tests", "0 Login should expire"]);
});
