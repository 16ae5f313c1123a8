import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { aider } from "../../src/agents/aider.ts";
import { getCurrentHost } from "../../src/config/host.ts";
import { findProgram } from "../../src/system/find-program.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

const FILE = "code/seedbank/.aider.chat.history.md";
const runs = (home) => readRoot(aider, join(home.path, "code"));
const said = ({ entries }, type) => entries.filter((entry) => entry.type === type).map(({ text }) => text);

test.each([
  ["as written", (text) => text],
  ["with a BOM and CRLF", (text) => `\ufeff${text.trimStart().replaceAll("\n", "\r\n")}`],
  ["with CR alone", (text) => text.replaceAll("\n", "\r")],
  ["with CR alone, and then added to", (text) => `${text.replaceAll("\n", "\r")}\n`],
])("a history %s tells the person, the model and Aider apart", (_, saved) => {
  const home = makeHome({ fixture: "aider" });
  home.write(FILE, saved(readFileSync(join(home.path, FILE), "utf8")));
  const [idle, run] = runs(home);
  expect(idle.known.id).toBeUndefined();
  expect(said(run, "prompt")).toEqual(["Sow the beans deeper:\n\nfive centimetres", "/tmp is where trays go?"]);
  expect(said(run, "thinking")).toEqual(["The depth is a constant."]);
  expect(said(run, "reply")).toEqual([expect.stringMatching(/^#### Depth\n\n> Beans/), "No, they go in `trays`."]);
  expect(run.entries.find(({ changes }) => changes).changes[0].diff).toBe("@@\n-DEPTH = 2\n+DEPTH = 5");
  expect(run.entries.filter(({ failed }) => failed)).toHaveLength(1);
  expect(run.usage).toMatchObject([{ model: "large", input: 2000, cacheRead: 6000, cacheWrite: 1500, costUsd: 0.02 }]);
  expect([...aider.raw(run.source)].join("")).not.toContain("api-key");
});

test("without the trailing spaces, prefixes count outside code, and an open fence ends with its run", () => {
  const home = makeHome();
  const header = "# aider chat started at 2026-03-02 08:00:00\n";
  home.write(FILE, `${header}#### one\n\n\`\`\`\n#### code\n${header}#### two\n####\n#### lines\n`);
  expect(runs(home).map((run) => said(run, "prompt"))).toEqual([["one"], ["two\n\nlines"]]);
});

test("appending changes only the last run", () => {
  const home = makeHome({ fixture: "aider" });
  const before = runs(home);
  home.append(FILE, "\n#### more  \n");
  expect(runs(home).map(({ source }, i) => source.fingerprint === before[i].source.fingerprint)).toEqual([true, false]);
});

function repository() {
  const home = makeHome({ fixture: "aider" });
  const cwd = join(home.path, "code/seedbank");
  symlinkSync(findProgram("git", getCurrentHost()), join(home.path, "bin/git"));
  const git = (...args) => execFileSync("git", args, { cwd, env: home.env, stdio: "ignore" });
  git("init");
  return { home, cwd, git, host: { ...home.host, cwd: home.folder("code/seedbank/trays") } };
}

test("the current repository's history is found only if git says that it is not tracked", () => {
  const { home, git, host } = repository();
  expect(aider.roots(host)).toEqual([join(home.path, FILE)]);
  expect(aider.roots({ ...host, env: { PATH: home.folder("no-git") } })).toEqual([]);
  git("add", ".");
  expect(aider.roots(host)).toEqual([]);
  home.write("code/seedbank/.git/index", "damaged");
  expect(aider.roots(host)).toEqual([]);
});

test("asking git does not run the repository's file monitor", () => {
  const { home, cwd, git, host } = repository();
  home.write("code/seedbank/sow.py", "");
  git("add", "sow.py");
  const mark = join(home.path, "ran");
  const monitor = home.program("monitor", `require("fs").writeFileSync(${JSON.stringify(mark)}, "")`);
  appendFileSync(join(cwd, ".git/config"), `[core]\nfsmonitor = ${monitor}\n`);
  expect(aider.roots(host)).toHaveLength(1);
  expect(existsSync(mark)).toBe(false);
  git("ls-files");
  expect(existsSync(mark)).toBe(true);
});

test("a history that is found in three ways is listed once", async () => {
  const { home, cwd } = repository();
  expect(await home.json(["log", "-a"], { cwd, env: { AH_AIDER_PATHS: cwd } })).toHaveLength(1);
});

test("a history saved again as UTF-16 is named, not passed over", async () => {
  const home = makeHome({ fixture: "aider" });
  home.write(FILE, Buffer.from(`\ufeff${readFileSync(join(home.path, FILE), "utf8")}`, "utf16le"));
  expect((await home.run(["log", "-a"])).stderr).toMatch(/history\.md.*Save it as UTF-8/);
});

test("a project's settings name instructions only within it", async () => {
  const { home, cwd } = repository();
  home.write("private.md", "Mine");
  const style = home.write("code/seedbank/STYLE.md", "Be brief");
  home.write("code/seedbank/.aider.conf.yml", "read: [STYLE.md, ~/private.md]");
  expect(await home.json(["memory", "-o", "path"], { cwd })).toEqual([{ path: style }]);
});

test.each([
  ["#### two", ["one", "two"]],
  ["> Tokens: 2k se", ["one"]],
])("a cut-off last line %j is not part of the reply", (last, prompts) => {
  const home = makeHome();
  home.write(FILE, `# aider chat started at 2026-03-02 08:00:00\n\n#### one  \n\nDone.\n\n${last}`);
  const [run] = runs(home);
  expect([said(run, "prompt"), said(run, "reply")]).toEqual([prompts, ["Done."]]);
});

test.each([
  ["a whole file", "**a.md**\n````\n# One\n```\ntwo\n```\n````", "add", "+# One\n+```\n+two\n+```"],
  ["the named one of two files", "b.md\n```\nno\n```\n\na.md:\n\n```md\nyes\n```", "add", "+yes"],
  ["a unified diff", "```diff\n--- a.md\n+++ a.md\n@@ ... @@\n-old\n+new\n```", "update", "@@\n-old\n+new"],
  ["a patch", "*** Begin Patch\n*** Update File: a.md\n@@\n-old\n+new\n*** End Patch", "update", "@@\n-old\n+new"],
  ["nothing, where the reply only shows an example", "Like this.\n```\nx\n```", "update", ""],
])("an applied edit has the lines of %s", (_, reply, kind, diff) => {
  const home = makeHome();
  home.write(FILE, `# aider chat started at 2026-03-02 08:00:00\n#### go  \n\n${reply}\n\n> Applied edit to a.md  \n`);
  expect(runs(home)[0].entries.find(({ changes }) => changes).changes).toMatchObject([{ kind, diff }]);
});

const readRun = (text) => {
  const home = makeHome();
  home.write(FILE, `# aider chat started at 2026-03-02 08:00:00\n\n${text}\n`);
  return runs(home)[0];
};
const TOKENS = "> Tokens: 1k sent, 10 received.";

test("a history that a formatter tidied, and that was then added to, keeps its prompts and edits", () => {
  const tidied = [
    ...["> Aider v0.50.0  \n> Model: large with diff edit format", "#### /add my\\_a.py", "#### /ask one", "#### one"],
    ...["Yes.", TOKENS, "#### move it", "#### to the left", "Moved.", "#### Details", "None."],
    `${TOKENS}  \n> Applied edit to my\\_a.py`,
  ];
  const run = readRun([...tidied, "#### thanks  ", "> Quoted", `${TOKENS}  `].join("\n\n"));
  expect(said(run, "prompt")).toEqual(["one", "move it\nto the left", "thanks"]);
  expect(said(run, "reply")).toEqual(["Yes.", "Moved.\n\n#### Details\n\nNone.", "> Quoted"]);
  expect(run.entries.find(({ action }) => action === "edit").input).toEqual(["my_a.py"]);
});

test.each([
  { format: "architect", want: ["save it"] },
  { format: "diff", want: ["save it", "Create a.md.\n\nOne line."] },
])("input that repeats a reply, with the $format format", ({ format, want }) => {
  const asked = `> Main model: large with ${format} edit format  \n\n#### save it  \n\nCreate a.md.\n\nOne line.`;
  expect(said(readRun(`${asked}\n\n${TOKENS}  \n\n#### Create a.md.  \n####   \n#### One line.  `), "prompt")).toEqual(
    want,
  );
});
