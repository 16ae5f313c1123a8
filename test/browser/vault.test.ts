import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { browse, makeBrowserHistory, matchSelectedRow, readProgramCalls } from "../support/browser.ts";
import { prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { makeHome } from "../support/home.ts";
import { KEYS } from "../support/pty.ts";
import { findFilesContaining, listFilesUnder, VAULT } from "../support/vault.ts";

const { enter, down, ctrl } = KEYS;
const act = (letter) => ctrl("x") + letter;

async function play(pty, ...steps) {
  for (const [keys, wanted] of steps) {
    pty.type(keys);
    await pty.waitFor(wanted);
  }
}

async function quit(pty) {
  pty.type(ctrl("c"));
  await pty.exited;
}

/** The newest session is one that its agent has deleted. */
async function withKept() {
  const home = makeBrowserHistory();
  const rows = [prompt("Feed the walrus"), reply("Herring.")];
  const path = writeSession(home, rows, { id: sessionId(9), cwd: home.shop, at: "2026-03-06T10:00:00Z" });
  const bytes = readFileSync(path);
  await home.run(["sync"]);
  rmSync(path);
  await home.run(["sync"]);
  return { home, path, bytes, pty: await browse(home, { ready: matchSelectedRow("~ Feed the walrus") }) };
}

describe("marks", () => {
  test("show at once, outlast a restart, and are filters", async () => {
    const home = makeBrowserHistory();
    const pty = await browse(home);
    await play(
      pty,
      [down + down + act("p"), /── pinned .*\n❯\^ Add dark mode +web/],
      [`${act("r")}Night theme${enter}`, matchSelectedRow("Night theme")],
      [down + act("x"), /❯ +Login should expire.*Hid "Fix red tests"/s],
    );
    await quit(pty);
    const again = await browse(home, { ready: /\^ Night theme.*Login should expire.*1 hidden/s });
    expect(again.screen()).not.toContain("Fix red tests");
    await play(
      again,
      [`${act("r")}${ctrl("u")}${enter}`, matchSelectedRow("Add dark mode")],
      [act("z"), "(hidden) Fix red tests"],
      [`${act("z")}econnrefused`, "❯ 1 match among hidden sessions"],
      [enter, /^> econnrefused is:hidden.*❯ +\(hidden\) Fix red tests/s],
      [`${ctrl("u")}is:pi${KEYS.tab}`, /^> is:pinned .*0 here, 1 elsewhere/],
      [ctrl("u") + sessionId(1), matchSelectedRow("Fix red tests")],
    );
    const titles = async (query) => (await home.json(["find", query])).map(({ title }) => title);
    expect([await titles("is:pinned"), await titles("is:hidden")]).toEqual([["Add dark mode"], ["Fix red tests"]]);
  });

  test("of another process show unasked, even if it makes the vault", async () => {
    const home = makeBrowserHistory();
    home.write(".ahrc", "[vault]\nenabled = false");
    const pty = await browse(home);
    await play(pty, [down, matchSelectedRow("Login should expire")]);
    await home.run(["mark", sessionId(2), "--pin", "--name", "Expiry"]);
    await pty.waitFor(/── pinned .*\n❯\^ Expiry/);
    home.write(`${VAULT}/marks.json`, "{");
    await pty.waitFor(/\^ Expiry.*1 warning/s);
    await play(pty, [act("!"), "marks.json is not valid JSON"]);
  });

  test("an old session that is unpinned stays selected, far down the list", async () => {
    const home = makeBrowserHistory();
    for (let n = 100; n < 220; n++)
      writeSession(home, [prompt(`Newer ${n}`)], { id: sessionId(n), cwd: home.shop, at: "2026-04-01T10:00:00Z" });
    await home.run(["mark", sessionId(2), "--pin"]);
    const pty = await browse(home, { ready: matchSelectedRow("Login should expire") });
    await play(pty, [act("p"), /Fix red tests.*\n❯ +Login should expire/]);
  });
});

describe("a kept session", () => {
  test("is restored and resumed, once that is agreed to", async () => {
    const { home, path, bytes, pty } = await withKept();
    expect(await home.json(["find", "is:kept", "-o", "id"])).toEqual([{ id: sessionId(9) }]);
    await play(pty, [enter, "Restore it and resume"]);
    expect(existsSync(path)).toBe(false);
    pty.type(enter);
    expect((await pty.exited).exitCode).toBe(0);
    expect(readFileSync(path)).toEqual(bytes);
    expect(readProgramCalls(home)).toMatchObject([{ args: ["--resume", sessionId(9)], cwd: home.shop }]);
  });

  test("that was restored from the panel resumes without a question", async () => {
    const { home, pty } = await withKept();
    pty.type(act("R") + enter);
    expect((await pty.exited).exitCode).toBe(0);
    expect(readProgramCalls(home)).toHaveLength(1);
  });

  test("that lived in a database says why it cannot be restored", async () => {
    const home = makeHome({ fixture: "goose" });
    await home.run(["sync"]);
    rmSync(`${home.path}/.local/share/goose`, { recursive: true });
    await home.run(["sync"]);
    const pty = await browse(home, { args: ["is:kept"], ready: "Enter offers" });
    await play(pty, [enter, /cannot be restored.*does not keep a session in files of its own/s]);
  });
});

test("forgetting leaves none of its text, not even the query that found it", async () => {
  const home = makeBrowserHistory();
  const path = writeSession(home, [prompt("use hunter2secret")], { id: sessionId(9), cwd: home.shop });
  await home.run(["sync"]);
  const pty = await browse(home, { args: ["hunter2secret"], ready: matchSelectedRow("use hunter2secret") });
  await play(pty, [act("F"), "own record remains"], ["2", /no matches.*ah forget --undo/s]);
  await quit(pty);
  expect([findFilesContaining(home, "hunter2secret"), existsSync(path)]).toEqual([[], true]);

  const again = await browse(home);
  await home.run(["forget", "--undo", sessionId(9)]);
  await again.waitFor("use hunter2secret");
});

test("a session that the person deleted is listed, and marked so", async () => {
  const home = makeBrowserHistory();
  const at = new Date(Date.now() - 60_000).toISOString();
  const path = writeSession(home, [prompt("Gone early")], { id: sessionId(9), cwd: home.shop, at });
  await home.run(["sync"]);
  rmSync(path);
  await quit(await browse(home, { ready: /\(deleted\) .*Gone early/ }));
});

test("the first run says in full, at 80 columns, that copies are kept; the second does not", async () => {
  const home = makeBrowserHistory();
  const ready =
    /copies of transcripts in ~\/.local\/share\/ah.*\n.*enabled = false under \[vault\] in ~\/.ahrc\n.*--resume/;
  await quit(await browse(home, { columns: 80, rows: 24, ready }));
  writeSession(home, [prompt("Later on")], { id: sessionId(9), cwd: home.shop });
  const again = await browse(home, { ready: "Later on" });
  const isItsManifest = (file) => file.includes(sessionId(9)) && file.endsWith(".json");
  await again.waitFor(() => listFilesUnder(join(home.path, VAULT)).some(isItsManifest));
  await play(again, [act("!"), "Looked in"]);
  expect(again.output()).not.toContain("keeps copies");
});

test("faults of the settings and of the vault are counted, and named under ^X !", async () => {
  const home = makeBrowserHistory();
  home.write(".ahrc", '[vault]\nenabeld = true\npath = "~/a-file/vault"');
  home.write("a-file", "");
  const pty = await browse(home, { ready: "2 warnings" });
  await play(pty, [
    act("!"),
    /~\/.ahrc, line 2: vault.enabeld is not a setting.*~\/a-file\/vault: nothing can be kept/s,
  ]);
});
