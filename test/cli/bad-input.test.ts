import { describe, expect, test } from "vitest";
import { linkRows, prompt, sessionId, writeSession } from "../support/claude-rows.ts";
import { makeWebapp, OAUTH, REDIS } from "../support/webapp.ts";

function expectOneLine({ stdout, stderr, exitCode }, message) {
  expect(stderr).toMatch(message);
  expect([stdout, stderr.split("\n").length, exitCode > 0]).toEqual(["", 1, true]);
}

test.each([
  ["search (", /^Invalid regex '\(': /],
  ["log -q [a", /^Invalid regex /],
  ["log --since soon", /^Invalid time spec 'soon'\. Use 30min, 12h/],
  ["log --until 03/04/2026", /^Invalid time spec /],
  ["log --until 2026-02-30", /^Invalid time spec /],
  ["log -o titel", /^Unknown field 'titel'\. Did you mean title\?/],
  ["project -S sesion_count", /Did you mean session_count\?/],
  ["log --agent claud", /Did you mean claude\?/],
  ["log --tool codex", /use --agent codex/],
  ["log --jsno", /Did you mean --json\?/],
  ["resume --json", /^Unknown option --json\. See ah resume/],
  ["find oauth --until 2020-01-01", /^No sessions found\. 2 are outside these filters/],
  ["log -n many", /--limit\. It takes a whole number/],
  ["log -n", /-n needs a value/],
  ["log --json --table", /cannot be combined/],
  ["show nothing", /^No session is named 'nothing'/],
  ["show ", /empty/],
  ["show /etc/passwd", /^No session is named/],
  ["show --at 12", /^Invalid position/],
  ["show --at p --head 1", /--at cannot be combined with --head/],
  ["show -C 1001 --at p", /from 0 to 1000/],
  ["search", /needs a pattern/],
  ["search ", /empty/],
  ["search a -q b", /not both/],
  ["search a -p --kind assistant", /-p means --kind user/],
  ["search a --kind tool", /one of user, assistant/],
  ["search a --raw-search", /ah log -q/],
  ["search a --snippet-length 0", /from 1 up/],
  ["find since:2026-13", /^Invalid filter/],
  ["serach oauth", /Did you mean the command search\?/],
])("ah %s", async (line, message) => {
  expectOneLine(await makeWebapp().run(line), message);
});

test("a runaway regex is stopped", async () => {
  const home = makeWebapp();
  writeSession(home, [prompt(`${"a".repeat(80)}!`)], { cwd: home.webapp });
  expectOneLine(await home.run("search ^(a+)+$"), /takes too long/);
});

describe("~/.ahrc", () => {
  test.each([
    ["\n[agents.claude\n", /\.ahrc, line 2: /],
    ['# disabled\n[agents.codex]\n\ndisabled = "yes"', /line 4: agents\.codex\.disabled must be true or false/],
    ['[agents.claude]\nextra_patterns = ["x/*.jsonl"]', /line 2: .* must start with ~\/ or \//],
    ['[agents.claude]\nbin = "C:\\Users\\x"', /line 2: .*single quotes/],
    ['[agents.bot]\nplugin = "claude"', /needs file_patterns/],
    [
      '[agents.bot]\nplugin = "clade"\nfile_patterns = ["~/*"]',
      /line 2: agents\.bot\.plugin names the unknown agent 'clade'\. Did you mean claude\?/,
    ],
    [
      '# cluade\n\n[agents.cluade]\nargs = ["-x"]',
      /line 3: agents\.cluade is not a known agent.* Did you mean claude\?/,
    ],
    ["[remotes.dev]", /line 1: remotes\.dev needs a host/],
    [Buffer.from('[vault]\nexclude = ["~/José"]', "latin1"), /Save it as UTF-8/],
  ])("%j is refused", async (text, message) => {
    const home = makeWebapp();
    home.write(".ahrc", text);
    expectOneLine(await home.run("log"), message);
  });

  test("a command that stays on this machine says so of a session on another", async () => {
    const home = makeWebapp();
    home.write(".ahrc", '[remotes.dev]\nhost = "dev-host"');
    expectOneLine(await home.run("digest dev:3f2a"), /run it on dev/);
  });

  test("saved on Windows it reads the same, and a key that means nothing is named", async () => {
    const home = makeWebapp();
    home.write(".ahrc", "\ufeff[Agents.Claude]\r\nDisabled = true\r\n\r\n[agents.codex]\r\ndisable = true\r\n");
    const { stdout, stderr } = await home.run("log -a -o id");
    expect(stdout).toBe(REDIS);
    expect(stderr).toMatch(/line 5: agents\.codex\.disable is not a setting\. Did you mean disabled\?$/);
  });

  test("written by PowerShell, in UTF-16, it reads the same", async () => {
    const home = makeWebapp();
    home.write(".ahrc", Buffer.from("\ufeff[agents.claude]\r\ndisabled = true\r\n", "utf16le"));
    expect((await home.run("log -a -o id")).stdout).toBe(REDIS);
  });

  test("extra_patterns add files to an agent, each once", async () => {
    const home = makeWebapp();
    writeSession(home, [prompt("archived")], { root: "claude-archive" });
    home.write(
      ".ahrc",
      '[agents.claude]\nextra_patterns = ["~/claude-archive/projects/*/*.jsonl", "~/*claude*/**/*.jsonl"]',
    );
    const rows = await home.json("log -a --agent claude -o title,resume_cmd");
    expect(rows).toHaveLength(3);
    expect(rows[2]).toEqual({
      title: "archived",
      resume_cmd: `cd '/work/app' && 'claude' '--resume' '${sessionId(1)}'`,
    });
  });

  test("a custom agent has its own name and program, and another's format", async () => {
    const home = makeWebapp();
    home.write(".mybot/sessions/s1.jsonl", linkRows([prompt("beep")], { cwd: home.webapp }));
    home.write(
      ".ahrc",
      '[agents.mybot]\nplugin = "claude"\nfile_patterns = ["~/.mybot/sessions/*.jsonl"]\nbin = "~/bin/codex"',
    );
    expect(await home.lines("log --agent mybot -o agent,title,id")).toEqual(["mybot\tbeep\ts1"]);
    expect(await home.lines("log --agent claude -n 1 -o id")).toEqual([OAUTH]);
    expect(JSON.parse((await home.run("resume mybot:s1")).stdout).args).toEqual(["--resume", "s1"]);
    expect((await home.json("list-agents")).at(-1)).toMatchObject({ id: "mybot", plugin: "claude" });
  });
});
