import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, renameSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { AGENTS } from "../../../src/agents/registry.ts";
import { runDoctor } from "../../../src/features/doctor/run.ts";
import { getLineText } from "../../../src/model/line.ts";
import { getSessionFile, prompt, reply, sessionId, writeSession } from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";
import { listFilesUnder, VAULT } from "../../support/vault.ts";

const caller = { note() {}, debug() {}, onProgress() {}, confirm: async () => undefined };

async function doctor(home, asked = {}) {
  const { data, lines, status } = await runDoctor(asked, home.host, caller);
  return { ...JSON.parse(JSON.stringify(data)), status, text: lines.map(getLineText).join("\n") };
}

const session = (home, n, options = {}) =>
  writeSession(home, [prompt(`Task ${n}`), reply("Done")], { id: sessionId(n), ...options });
const contentsOf = (folder) => listFilesUnder(folder).map((path) => [path, readFileSync(path, "latin1")]);

describe("the report", () => {
  test("shows where it looked for every agent, and what it found", async () => {
    const home = makeHome();
    session(home, 1);
    session(home, 1, { agentId: "a1" });
    home.program("codex", "");
    const { stdout, exitCode } = await home.run(["doctor"]);
    expect(exitCode).toBe(0);
    expect(stdout).toContain("✓ Claude Code  1 session, 1 subagent\n    Looked in  ~/.claude/projects  2 files");
    expect(stdout).toMatch(
      /Codex {2}nothing found\n.*~\/\.codex\/sessions +no such folder\n.*\n +Program +~\/bin\/codex/,
    );
    expect(stdout).toMatch(/gemini +~\/\.gemini\/tmp/);
    expect(stdout).toMatch(/Index {2}up to date\n.*\.db {2}\d+ KB/);
  });

  test("names what cannot be read, and only warns of bad lines", async () => {
    const home = makeHome();
    const path = session(home, 1);
    home.append(getSessionFile(), "{bad\n{worse\n");
    expect(await doctor(home)).toMatchObject({ status: 0, problems: 0 });

    const [pipe, loop] = [join(dirname(path), "x.jsonl"), join(dirname(path), "loop.jsonl")];
    execFileSync("mkfifo", [pipe]);
    symlinkSync(loop, loop);
    const { agents, status } = await doctor(home, { agent: ["claude"] });
    expect([status, agents.length, agents[0].sessions, agents[0].skipped_lines]).toEqual([1, 1, 1, 2]);
    expect(agents[0].findings).toEqual([
      { level: "problem", path: loop, message: "a loop of symbolic links" },
      { level: "problem", path: pipe, message: "not a regular file" },
      { level: "warning", path, message: "2 lines could not be read" },
    ]);
  });

  test("runs with settings that stop every other command", async () => {
    const home = makeHome();
    const path = session(home, 1);
    home.write(".ahrc", '[agents.claude]\ndisabled = "yes"');
    const { stdout, exitCode } = await home.run(["doctor"]);
    expect(exitCode).toBe(1);
    expect(stdout).toContain("Claude Code  1 file");
    expect(stdout).toContain("✗ ~/.ahrc, line 2: agents.claude.disabled must be true or false.");
    expect(await doctor(home, { path })).toMatchObject({ verdict: "unchecked", status: 1 });
  });

  test("finds unknown keys, and settings that name what is not there", async () => {
    const home = makeHome();
    home.write(".ahrc", '[agents.claude]\nargz = []\nhomes = ["~/nope"]\nbin = "zzz"');
    const { text, problems } = await doctor(home);
    expect(problems).toBe(3);
    expect(text).toMatch(/line 2: .*Did you mean args\?\n.*~\/nope, which does not exist.\n.*zzz, which cannot be run/);
  });

  test("rebuilds a damaged index, and says so once", async () => {
    const home = makeHome();
    session(home, 1);
    const { index } = await doctor(home);
    writeFileSync(index.path, readFileSync(index.path).fill(7, 8192));
    const report = await doctor(home, { agent: ["claude"] });
    expect(report).toMatchObject({ status: 0, index: { state: "rebuilt" }, agents: [{ sessions: 1 }] });
    expect((await doctor(home)).index).toMatchObject({ state: "current", findings: [] });
  });

  test("leaves a newer vault untouched", async () => {
    const home = makeHome();
    session(home, 1);
    const vault = dirname(home.write(`${VAULT}/vault.json`, '{"format":9}'));
    const before = contentsOf(vault);
    const report = await doctor(home);
    expect(report).toMatchObject({ status: 1, vault: { state: "unusable" }, index: { state: "unchecked" } });
    expect(report.text).toContain("has format 9, from a newer ah");
    expect(contentsOf(vault)).toEqual(before);
  });

  test("finds each kind of spoilt copy, and its remedy works", async () => {
    const home = makeHome();
    for (const n of [1, 2, 3, 4]) session(home, n);
    await home.run(["sync"]);
    const packs = listFilesUnder(join(home.path, VAULT)).filter((path) => path.endsWith(".pack"));
    const [gone, short, altered] = packs.sort();
    rmSync(gone);
    truncateSync(short, 5);
    writeFileSync(altered, readFileSync(altered).fill(0, 30, 34));
    expect((await doctor(home)).vault.findings.map(({ message }) => message).sort()).toEqual([
      "the vault's copy of it is cut short; to copy it again, run ah sync --full",
      `the vault's copy of it is damaged; to copy it again, remove ${altered} and run ah sync --full`,
      "the vault's copy of it is missing; to copy it again, run ah sync --full",
    ]);
    rmSync(altered);
    await home.run(["sync", "--full"]);
    expect((await doctor(home)).vault).toMatchObject({ copied: 4, findings: [] });
  });

  test("warns of copies from another home folder, but not of an agent that is turned off", async () => {
    const home = makeHome();
    session(home, 1, { root: "work" });
    home.write(".ahrc", '[agents.claude]\nhomes = ["~/work"]');
    await home.run(["sync"]);
    home.write(".ahrc", "");
    expect((await doctor(home)).text).toContain("It holds 1 session from ~/work, where ah does not look now.");
    home.write(".ahrc", "[agents.claude]\ndisabled = true");
    const { vault, text } = await doctor(home);
    expect(vault.findings).toEqual([]);
    expect(text).toContain("Claude Code  turned off in ~/.ahrc");
  });
});

describe("a path", () => {
  test("of every sort gets its verdict and status", async () => {
    const home = makeHome();
    const [listed, kept, hidden, forgotten] = [1, 2, 3, 4].map((n) => session(home, n));
    const subagent = session(home, 1, { agentId: "a1" });
    await home.run(["sync"]);
    await home.run(["mark", sessionId(3), "--hide"]);
    await home.run(["forget", sessionId(4), "--yes"]);
    rmSync(kept);
    const beside = (name) => join(dirname(listed), name);
    execFileSync("mkfifo", [beside("pipe.jsonl")]);
    symlinkSync("nowhere", beside("dangling.jsonl"));
    symlinkSync(listed, join(home.path, "link.jsonl"));
    home.write(".ahrc", "[agents.codex]\ndisabled = true");
    const cases = [
      [listed, "listed", 0],
      ["link.jsonl", "listed", 0],
      [`~/${getSessionFile()}`, "listed", 0],
      [subagent, "subagent", 0],
      [home.write(getSessionFile({ agentId: "a1" }).replace(".jsonl", ".meta.json"), "{}"), "side_file", 0],
      [kept, "kept", 0],
      [hidden, "hidden", 0],
      [forgotten, "forgotten", 0],
      [home.write(getSessionFile({ id: sessionId(5) }), ""), "empty", 0],
      [home.write(".codex/sessions/x.jsonl", ""), "disabled", 0],
      [home.write(getSessionFile({ id: sessionId(6) }), "not JSON\n"), "unreadable", 1],
      [beside("dangling.jsonl"), "unreadable", 1],
      [beside("pipe.jsonl"), "not_regular", 1],
      [home.write(".claude/notes.txt", "hello"), "passed_over", 1],
      [home.write("notes.txt", "hello"), "outside", 1],
      ["nope", "missing", 1],
      ["notes.txt/below", "missing", 1],
      [dirname(subagent), "holds", 0],
      [dirname(listed), "holds", 1],
      ["/work/app", "holds", 0],
    ];
    const answers = [];
    for (const [path] of cases) {
      const { verdict, status } = await doctor(home, { path });
      answers.push([path, verdict, status]);
    }
    expect(answers).toEqual(cases);
  });

  test.each([
    ["goose", ".local/share/goose/sessions/20260302_1.jsonl"],
    ["opencode", ".local/share/opencode/storage/session/p1/ses_main.json"],
    ["copilot-vscode", ".config/Code/User/workspaceStorage/a1/chatSessions/v1.json"],
  ])("to an older form of a session of %s is a duplicate", async (fixture, path) => {
    expect(await doctor(makeHome({ fixture }), { path })).toMatchObject({ verdict: "duplicate", agent: fixture });
  });

  test.each(AGENTS.map(({ id }) => id))("to history of %s elsewhere gets a setting that lists it", async (id) => {
    const [source, home] = [makeHome({ fixture: id }), makeHome()];
    const { contents } = await doctor(source, { path: source.path });
    const files = listFilesUnder(source.path);
    const listed = contents.find(({ verdict }) => verdict === "listed").path;
    const file = files.find((each) => listed === each || listed.startsWith(`${each}/`)) ?? listed;
    cpSync(source.path, join(home.path, "old"), { recursive: true });
    const path = file.replace(source.path, join(home.path, "old"));

    const { verdict, add, text } = await doctor(home, { path });
    expect([verdict, add?.agent]).toEqual(["outside", id]);
    home.write(".ahrc", text.slice(text.indexOf("[agents.")));
    expect((await doctor(home, { path })).verdict).toMatch(/^(listed|holds)$/);
  });

  test("with glob characters in it is suggested literally", async () => {
    const home = makeHome();
    const path = join(home.folder("a [b] {c,d}"), "x*.jsonl");
    renameSync(session(home, 1), path);
    const { text } = await doctor(home, { path });
    home.write(".ahrc", text.slice(text.indexOf("[agents.")));
    expect((await doctor(home, { path })).verdict).toBe("listed");
  });

  test("in no known format gets a setting only if the agent is named", async () => {
    const home = makeHome();
    const path = home.write("notes.txt", "hello");
    expect((await doctor(home, { path })).add).toBeNull();
    const { add } = await doctor(home, { path, agent: ["codex"] });
    expect(add).toEqual({ agent: "codex", key: "extra_patterns", value: path });
  });

  test("shows no secret from the session's title", async () => {
    const home = makeHome();
    const token = `ghp_${"aB3dE5fG7h".repeat(4).slice(0, 36)}`;
    const path = writeSession(home, [prompt(`use ${token}`)]);
    const answer = await doctor(home, { path });
    expect(answer.session.title).toMatch(/^use /);
    expect(JSON.stringify(answer)).not.toContain(token.slice(4));
  });
});
