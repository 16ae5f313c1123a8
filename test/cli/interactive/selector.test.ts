import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeBrowserHistory } from "../../support/browser.ts";
import { prompt, reply, sessionId, writeSession } from "../../support/claude-rows.ts";

/** Picks the line that holds `PICK`, after running the preview command for it as fzf would. */
function withSelector(name) {
  const home = makeBrowserHistory();
  home.program(
    name,
    `const fs = require("fs"), args = process.argv.slice(2);
    const lines = fs.readFileSync(0, "utf8").split("\\n").slice(0, -1);
    const line = lines.find((each) => each.includes(process.env.PICK)) ?? process.exit(1);
    const command = args.includes("--preview") && args[args.indexOf("--preview") + 1];
    const filled = command && command.replace("{1}", "'" + line.split("\\t")[0] + "'").replace("{q}", "''");
    const preview = filled && require("child_process").execSync(filled, { encoding: "utf8" });
    fs.writeFileSync(process.env.HOME + "/seen", JSON.stringify({ args, lines, preview }));
    console.log(line);`,
  );
  const env = { AH_SELECTOR: name, NO_COLOR: "1", TMPDIR: home.folder("it's tmp") };
  const pick = (PICK, args) => home.run(args, { cwd: home.shop, env: { ...env, PICK } });
  return { ...home, pick, tmp: env.TMPDIR, seen: () => JSON.parse(readFileSync(join(home.path, "seen"), "utf8")) };
}

test("any program gets numbered lines and only its own arguments", async () => {
  const home = withSelector("choose");
  const { stdout } = await home.pick("Login", [
    "resume",
    "-i",
    "--print",
    "--ltsv",
    "-o",
    "title,turns",
    "-s",
    "choose 'a b'",
  ]);
  expect(stdout).toContain(sessionId(2));
  expect(home.seen()).toMatchObject({
    args: ["a b"],
    lines: ["1\ttitle:Fix red tests\tturns:2", "2\ttitle:Login should expire\tturns:1"],
  });
});

test.each([
  { name: "fzf", line: "log -i -o title", pick: "Login", preview: "sets an hour", prints: /^Login should expire$/ },
  { name: "sk", line: "project -i", pick: "web", preview: "Add dark mode", prints: /^\/\S+\/web$/ },
  { name: "fzf", line: "search -i 5432", pick: "5432", preview: "ECONNREFUSED", prints: /^> tool-output/m },
])("$name previews for ah $line", async ({ name, line, pick, preview, prints }) => {
  const home = withSelector(name);
  expect((await home.pick(pick, line.split(" "))).stdout).toMatch(prints);
  expect(home.seen().preview).toContain(preview);
  expect(readdirSync(home.tmp)).toEqual([]);
  await home.pick(pick, [...line.split(" "), "--no-preview"]);
  expect(home.seen().args).not.toContain("--preview");
});

test("a row's text stays text, and a folder is printed exactly", async () => {
  const home = withSelector("fzf");
  const cwd = home.folder("a\tb\\ $(echo >made) 'x'");
  writeSession(home, [prompt("`echo >made`"), reply("Done.")], { id: sessionId(3), cwd });
  expect((await home.pick("made", ["project", "-i"])).stdout).toBe(cwd);
  expect(home.seen().preview).toContain("`echo >made`");
  expect(home.seen().args.join(" ")).not.toContain("made");
  expect(existsSync(join(home.shop, "made"))).toBe(false);
});

test("a selector may answer before it has read everything", async () => {
  const home = withSelector("fzf");
  writeSession(home, [prompt("long ".repeat(100_000))], { id: sessionId(3), cwd: home.shop });
  home.program("first", 'console.log("1\\t")');
  const result = await home.pick("", ["log", "-i", "-s", "first", "--interactive-display", "first_prompt"]);
  expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/\.jsonl$/) });
});

test.each([
  ["log -i", 130, /^$/],
  ["log -i -s missing", 1, /^The selector missing was not found/],
  ["log -i -s broken", 1, /^The selector broken failed with status 2/],
  ["log -i -s chatty", 1, /did not print one of the lines/],
  ["log -i -q absent", 1, /^No sessions found/],
  ["search -i absent", 0, /no passage to pick/],
  ["search -i x --json", 1, /cannot be combined with --json/],
  ["search -i x --tsv", 1, /cannot be combined with --tsv/],
  ["show -i 0000", 1, /none can be named/],
  ["show -i -o titel", 1, /Unknown field 'titel'/],
  ["resume -i --interactive-display id", 2, /Unknown option/],
])("ah %s prints nothing and exits %i", async (line, exitCode, message) => {
  const home = withSelector("fzf");
  home.program("broken", "process.exit(2)");
  home.program("chatty", 'console.log("hello")');
  const result = await home.pick("no such row", line.split(" "));
  expect(result).toMatchObject({ exitCode, stdout: "", stderr: expect.stringMatching(message) });
});
