import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { makeHome } from "../../support/home.ts";

const FEEDBACK = "---\nname: run-tests\ndescription: Test before a commit\ntype: feedback\n---\n\nUse pnpm.\nAlways.\n";

function sample(feedback = FEEDBACK) {
  const home = makeHome();
  const write = (path, text, at) => utimesSync(home.write(path, text), new Date(at), new Date(at));
  write(".claude/agent-memory/a/tests.md", feedback, "2026-03-23T18:00Z");
  write("app/CLAUDE.md", "Be brief.", "2026-03-22T10:00Z");
  write("app/AGENTS.md", "", "2026-03-21T15:30Z");
  write(".codex/memories/tools.md", "---\nowner: me\n---\nYarn is gone.\n", "2026-03-20T09:00Z");
  write(".codex/skills/ship/SKILL.md", "Ship it.\n", "2026-03-19T09:00Z");
  const options = { cwd: home.folder("app") };
  return {
    ...home,
    run: (args) => home.run(["memory", ...args], options),
    json: (args) => home.json(["memory", ...args], options),
  };
}

test("a pipe gets the usual fields, newest first", async () => {
  expect((await sample().run(["-a"])).stdout.split("\n")).toEqual([
    "claude\t(global)\tfeedback\trun-tests\t2026-03-23 18:00\tTest before a commit",
    "claude\tapp\tinstruction\tCLAUDE.md\t2026-03-22 10:00\t",
    "shared\tapp\tinstruction\tAGENTS.md\t2026-03-21 15:30\t",
    "codex\t(global)\tmemory\ttools\t2026-03-20 09:00\t",
  ]);
});

test.each([
  ["-t Feedback", "run-tests"],
  ["-t memory", "tools"],
  ["-t skill", "ship"],
  ["--agent Codex", "AGENTS.md tools"],
  ["--project app", "CLAUDE.md AGENTS.md"],
  ["--since 2026-03-21 --until 2026-03-22", "CLAUDE.md AGENTS.md"],
  ["-n 1 --no-archived --subagents", "run-tests"],
  ["-q PNPM|yarn", "run-tests tools"],
  ["-q commit", "run-tests"],
  ["-q owner --raw-search", "tools"],
  ["-S size --asc", "AGENTS.md CLAUDE.md tools run-tests"],
  ["-S lines", "run-tests tools CLAUDE.md AGENTS.md"],
])("%s lists %s", async (args, names) => {
  expect((await sample().run(["-o", "name", ...args.split(" ")])).stdout.split("\n")).toEqual(names.split(" "));
});

test.each([
  ["a clean file", FEEDBACK],
  ["one saved on Windows", `\ufeff${FEEDBACK.replaceAll("\n", "\r\n")}`],
])("every field of %s", async (_, text) => {
  const home = sample(text);
  const fields = (await home.json(["-L"])).map(({ name }) => name);
  expect(await home.json(["-q", "pnpm\\.\\nalways", "-o", fields.join(",")])).toEqual([
    {
      agent: "claude",
      project: "(global)",
      type: "feedback",
      name: "run-tests",
      description: "Test before a commit",
      modified_at: "2026-03-23T18:00:00.000Z",
      created_at: expect.toSatisfy((at) => at === null || at <= "2026-03-23T18:00:00.000Z"),
      size: Buffer.byteLength(text),
      lines: 8,
      file_name: "tests.md",
      path: `${home.path}/.claude/agent-memory/a/tests.md`,
      body: "Use pnpm.\nAlways.\n",
      matched: "Use pnpm. Always.",
    },
  ]);
});

test("a query adds matched as the last column", async () => {
  expect((await sample().run(["-q", "brief", "--table"])).stdout.split("\n")).toEqual([
    "AGENT   PROJECT  TYPE         NAME       MODIFIED_AT       DESCRIPTION  MATCHED",
    "claude  app      instruction  CLAUDE.md  2026-03-22 10:00               Be brief.",
  ]);
});

test("a file in UTF-16 is named, and costs only itself", async () => {
  const home = sample();
  const path = home.write("app/GEMINI.md", Buffer.from("\ufeffHello", "utf16le"));
  const { stdout, stderr } = await home.run([]);
  expect(stdout.split("\n")).toHaveLength(4);
  expect(stderr).toContain(`${path} could not be read: it is not UTF-8`);
});

test.each([
  ["-q owner", "No memory files found. -a looks"],
  ["-q (", "Invalid regex"],
  ["--since soon", "Invalid time spec"],
  ["-o nmae", "name"],
  ["--agent nobody", "Unknown agent 'nobody'"],
  ["-a --here", "cannot be combined"],
])("%s fails in one line", async (args, message) => {
  const { stdout, stderr, exitCode } = await sample().run(args.split(" "));
  expect([stdout, exitCode]).toEqual(["", 1]);
  expect(stderr.split("\n")).toEqual([expect.stringContaining(message)]);
});
