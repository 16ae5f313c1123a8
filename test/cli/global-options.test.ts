import { expect, test } from "vitest";
import { DECLARATIONS } from "../../src/cli/declarations.ts";
import { makeWebapp, OAUTH } from "../support/webapp.ts";

test.each([
  ["agent", "-i -s pick --no-preview"],
  ["memory", "--remote dev"],
  ["list-agents", "-a -A --agent claude -d . -q x -p -n 1 --since 3d --running"],
  ["completion zsh", "-a --subagents"],
  ["man", "--no-archived"],
])("ah %s lets %s by, and says so", async (line, flags) => {
  const home = makeWebapp();
  home.write(".claude/CLAUDE.md", "Be brief.");
  const { stdout, stderr, exitCode } = await home.run(`${flags} ${line}`);
  expect([stdout, exitCode]).toEqual([(await home.run(line)).stdout, 0]);
  const named = flags.split(" ").filter((word) => word.startsWith("-"));
  expect(stderr.split("\n")).toEqual(named.map((flag) => `${flag} has no effect on ah ${line.split(" ")[0]}.`));
});

test.each(["setup", "uninstall", `forget ${OAUTH} --yes`, `mark ${OAUTH} --pin`, `vault restore ${OAUTH}`])(
  "ah %s refuses an option that it would have to ignore",
  async (line) => {
    const { stderr, exitCode } = await makeWebapp().run(`${line} --remote dev`);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("does not take --remote")]);
  },
);

test("memory -A looks in every project of this machine", async () => {
  const home = makeWebapp();
  home.write("src/api-server/AGENTS.md", "Use Redis.");
  const { stdout, stderr } = await home.run("memory -A -o project");
  expect([stdout, stderr]).toEqual(["api-server", "ah memory lists only this machine's files."]);
});

test("a global option without a command asks for one", async () => {
  expect(await makeWebapp().run("-q auth")).toMatchObject({
    stderr: "-q needs a command, as in: ah log -q",
    exitCode: 2,
  });
});

test("the first help has every command on one screen, and leads to the filters", async () => {
  const home = makeWebapp();
  const lines = (await home.run("-h")).stdout.trimEnd().split("\n");
  expect(lines.length).toBeLessThan(24);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  for (const { name, shortSummary } of DECLARATIONS)
    expect(lines.join("\n")).toContain(`  ${name.padEnd(11)} ${shortSummary}`);
  expect(lines.join("\n")).toContain("ah help filters");
  expect((await home.run("help filters")).stdout).toMatch(/-a, --all.*--since.*-q, --query.*--remote/s);
});

test("help is help alone or before a command, and otherwise a word to find", async () => {
  const home = makeWebapp();
  expect(await home.lines("help")).toEqual(await home.lines("-h"));
  expect(await home.lines("help cat")).toEqual(await home.lines("show --help"));
  expect((await home.run("help walrus")).stderr).toContain("No sessions found.");
});

test.each([
  ["log -a -d /nowhere", "use -a in place of -d."],
  ["log --here -q redis", "use -a in place of --here."],
  ["search redis -d .", "use -a in place of -d."],
  ["log -q two.callers -d .", "use -a in place of -d, with --subagents."],
])("the way to widen ah %s is one that works", async (line, remedy) => {
  expect((await makeWebapp().run(line)).stderr).toContain(remedy);
});

test("show lists the fields that its -o takes", async () => {
  const home = makeWebapp();
  expect(await home.lines("show --list-fields")).toEqual(await home.lines("log --list-fields"));
});

test.each(["", " -o id", " -o path,title"])("the first row of log --table%s names a session", async (fields) => {
  const home = makeWebapp();
  const { stdout } = await home.run(`log --table${fields}`);
  expect(await home.lines("show -o id", { input: stdout })).toEqual([OAUTH]);
});

test("ah mcp does not offer the --color that it refuses", async () => {
  expect((await makeWebapp().run("mcp --help")).stdout).not.toContain("--color");
});
