import { describe, expect, test } from "vitest";
import { browse, makeBrowserHistory, matchSelectedRow, readProgramCalls } from "../../support/browser.ts";
import { sessionId } from "../../support/claude-rows.ts";
import { turn, writeCodex } from "../../support/codex-rows.ts";
import { expectRestored } from "../../support/modes.ts";
import { KEYS } from "../../support/pty.ts";

const { enter, down, tab, escape: esc, ctrl } = KEYS;
const CAPTURE = 'out=$("$@" </dev/null); echo "got [$out] status $?"';

/** Runs a command inside `$(…)`. */
const open = (home, line, ready) => browse(home, { args: line.split(" "), ready, shell: CAPTURE, columns: 160 });

async function finish(pty, keys) {
  pty.type(keys);
  await pty.exited;
  expectRestored(pty);
  return pty.screen();
}

describe("sessions", () => {
  test("are those of the command, are searched in full, and give their path", async () => {
    const home = makeBrowserHistory();
    const pty = await open(home, "log -i", "2 sessions");
    expect(pty.screen()).not.toContain("dark mode");
    pty.type("toggle");
    await pty.waitFor("Nothing in 2 sessions matches toggle");
    const screen = await finish(pty, `${ctrl("u")}middleware${enter}`);
    expect(screen).toMatch(new RegExp(`got \\[${home.path}/\\S+${sessionId(2)}.jsonl\\] status 0`));
  });

  test.each([
    ["log -i -o turns,title", down, "got [1  Login should expire]"],
    ["show -i -a -o agent", "toggle", "got [codex]"],
    ["show -i --md", down, "## Assistant\n\nThe middleware sets an hour."],
    ["find -i econnrefused -o title", "", "got [Fix red tests]"],
    ["resume -i --print", down + tab, `'--resume' '${sessionId(2)}'] status 0`],
  ])("ah %s", async (line, keys, wanted) => {
    const pty = await open(makeBrowserHistory(), line, matchSelectedRow("Fix red tests"));
    expect(await finish(pty, keys + enter)).toContain(wanted);
  });

  test("resume starts the agent with the further arguments, and the browser itself starts none", async () => {
    const home = makeBrowserHistory();
    const pty = await browse(home, { args: ["resume", "-i", "--", "--model", "m"], ready: "Enter resume" });
    pty.type(`${ctrl("x")}f`);
    await pty.waitFor("Not while picking a session");
    await finish(pty, `${ctrl("x")}${down}${enter}`);
    expect(readProgramCalls(home)).toMatchObject([
      { args: ["--resume", sessionId(2), "--model", "m"], cwd: home.shop },
    ]);
  });

  test("with chosen fields are a list, in the command's order", async () => {
    const pty = await open(
      makeBrowserHistory(),
      "log -i --asc --ltsv --interactive-display turns,title -o id",
      "sets an hour",
    );
    expect(pty.screen()).toMatch(/❯ turns:1 +title:Login should expire/);
    expect(await finish(pty, enter)).toContain(`got [${sessionId(2)}]`);
  });
});

describe("other rows", () => {
  test("a project previews its sessions and gives its folder", async () => {
    const home = makeBrowserHistory();
    writeCodex(home, turn("Tidy the cart", "Done."), { id: sessionId(7), cwd: home.shop });
    const pty = await open(home, "project -i", "2 projects");
    pty.type("shp");
    await pty.waitFor(/1 of 2 projects.*claude {2}Login should expire/s);
    expect(pty.screen()).toContain("codex   Tidy the cart");
    pty.type(`zz${enter}`);
    await pty.waitFor("No project matches shpzz");
    expect(await finish(pty, `${ctrl("u")}web${enter}`)).toContain(`got [${home.web}] status 0`);
  });

  test("a passage is previewed at its match, read whole, and shown", async () => {
    const pty = await open(makeBrowserHistory(), "search -i econnrefused", /noise\n +Error: ECONNREFUSED 5432\n +more/);
    pty.type(`${tab}g`);
    await pty.waitFor("the tests are red");
    expect(await finish(pty, `q${down}${enter}`)).toMatch(/> assistant.*\n +No more ECONNREFUSED/);
  });

  test("a memory file is previewed harmlessly and gives its path", async () => {
    const home = makeBrowserHistory();
    const path = home.write("shop/AGENTS.md", "# Rules\n\nUse **pnpm**.\x1b]0;title\x07\n");
    const pty = await open(home, "memory -i", "Use pnpm.");
    expect(await finish(pty, enter)).toContain(`got [${path}] status 0`);
    expect(pty.output()).not.toContain("\x1b]0;");
  });
});

test.each([
  ["log -i --no-preview", "2 sessions", esc],
  ["project -i --no-preview", "2 projects", ctrl("c")],
])("cancelling ah %s prints nothing", async (line, ready, key) => {
  const pty = await open(makeBrowserHistory(), line, ready);
  expect(pty.screen()).not.toMatch(/│|── ~/);
  expect((await finish(pty, key)).trim()).toBe("got [] status 130");
});
