import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { why } from "../../../src/features/why/why.ts";
import { getLineText } from "../../../src/model/line.ts";
import { History } from "../../../src/search/history.ts";
import { findProgram } from "../../../src/system/find-program.ts";
import {
  bash,
  edit,
  getSessionFile,
  linkRows,
  prompt,
  sessionId,
  tool,
  writeSession,
} from "../../support/claude-rows.ts";
import * as codex from "../../support/codex-rows.ts";
import { NOW, openTestHistory } from "../../support/history.ts";
import { makeHome } from "../../support/home.ts";

const GIT = findProgram("git", { env: process.env, home: "", cwd: "", platform: process.platform }) ?? "git";
/** A time of day on 2 March, or with `day` another. */
const time = (clock, day = 2) => `2026-03-0${day}T${clock.length > 5 ? clock : `${clock}:00`}Z`;
const text = (...lines) => `${lines.join("\n")}\n`;
const START = ["const cone = 6;", "const rate = 150;", "const hold = 10;", "const vent = false;", "const door = 1;"];

function makeRepository() {
  const home = makeHome({ env: { GIT_CONFIG_NOSYSTEM: "1" } });
  symlinkSync(GIT, join(home.path, "bin/git"));
  const cwd = home.folder("kiln");
  const git = (args, env = {}) =>
    execFileSync(GIT, ["-c", "user.name=Potter", "-c", "user.email=potter@example.com", ...args], {
      cwd,
      env: { ...home.env, ...env },
      encoding: "utf8",
    }).trim();
  const commit = (subject, at, files = {}, ...options) => {
    for (const [name, content] of Object.entries(files)) home.write(`kiln/${name}`, content);
    git(["add", "-A"]);
    const date = options.includes("--amend") ? {} : { GIT_AUTHOR_DATE: at };
    git(["commit", "-q", "-m", subject, ...options], { ...date, GIT_COMMITTER_DATE: at });
    return git(["rev-parse", "HEAD"]);
  };
  git(["init", "-q", "-b", "main"]);
  commit("Start", time("08:00", 1), { "ramp.js": text(...START) });

  const ask = async (target, { masked = false, ...values } = {}) => {
    const { context, index } = await openTestHistory(home, { cwd });
    const history = new History(context, index, { masked });
    const quiet = { note() {}, debug() {}, onProgress() {} };
    const run = { context, index, now: NOW, history: async () => history, ...quiet };
    const result = await why.run({ target: [target].flat(), ...values }, run);
    if (result.type !== "document") throw new Error("not a document");
    return { ...JSON.parse(JSON.stringify(result.data)), report: result.lines.map(getLineText).join("\n") };
  };
  /** The evidence for each session of the first change, as `grade: prompt`. */
  const grades = async (target, values = {}) =>
    (await ask(target, values)).changes[0].sessions.map((found) => `${found.evidence}: ${found.prompt}`);
  const claude = (n, at, rows, options = {}) => writeSession(home, rows, { id: sessionId(n), cwd, at, ...options });
  return { home, cwd, file: join(cwd, "ramp.js"), git, commit, ask, grades, claude };
}

const ramp = (changes) => ({ "ramp.js": text(...Object.assign([...START], changes)) });

function writeGemini(home, cwd, at, asked, args) {
  const response = [{ functionResponse: { id: "c", name: "replace", response: { output: "ok" } } }];
  const toolCalls = [{ id: "c", name: "replace", args, status: "success", result: response }];
  home.write(".gemini/tmp/kiln/.project_root", cwd);
  home.write(".gemini/tmp/kiln/chats/session-2026-03-02T09-20-aaaa0001.jsonl", [
    { sessionId: "aaaa0001-0000-4000-8000-000000000000", projectHash: "0", startTime: at, kind: "main" },
    { id: "u", timestamp: at, type: "user", content: asked },
    { id: "g", timestamp: at, type: "gemini", content: "", toolCalls },
  ]);
}

function writeOpencode(home, directory, at, asked, input) {
  const put = (name, value) => home.write(`.local/share/opencode/storage/${name}.json`, JSON.stringify(value));
  const created = Date.parse(at);
  put("session/p/ses_a", { id: "ses_a", directory, title: "Vent", time: { created } });
  put("message/ses_a/msg_a", { id: "msg_a", role: "user", time: { created } });
  put("part/msg_a/prt_a", { type: "text", text: asked });
  put("message/ses_a/msg_b", {
    id: "msg_b",
    role: "assistant",
    time: { created: created + 1, completed: created + 2 },
  });
  put("part/msg_b/prt_b", {
    type: "tool",
    tool: "edit",
    callID: "c",
    state: { status: "completed", input, output: "ok" },
  });
}

test("each line leads to the agent that wrote it, with its prompt, edit and way back", async () => {
  const { home, cwd, file, commit, ask, grades, claude } = makeRepository();
  const now = ["const cone = 10;", "const rate = 60;", "const hold = 25;", "const vent = true;", "const door = 2;"];
  claude(1, time("09:00"), [prompt("Hello"), prompt("Raise the cone"), edit(file, START[0], now[0]), prompt("Thanks")]);
  codex.writeCodex(home, codex.turn("Slow down", "Done", codex.edit("e", "ramp.js", START[1], now[1])), {
    cwd,
    at: time("09:10"),
  });
  writeGemini(home, cwd, time("09:20"), "Hold longer", { file_path: "ramp.js", old_string: "10", new_string: "25" });
  writeOpencode(home, cwd, time("09:30"), "Open the vent", { filePath: file, oldString: START[3], newString: now[3] });
  const hash = commit("Tune the ramp", time("10:00"), ramp(now));

  for (const [i, asked] of ["Raise the cone", "Slow down", "Hold longer", "Open the vent"].entries())
    expect(await grades(`ramp.js:${i + 1}`)).toEqual([`wrote: ${asked}`]);
  expect((await grades("ramp.js:5")).map((found) => found.split(":")[0])).toEqual(Array(4).fill("edited"));
  const whole = await ask(hash.slice(0, 7));
  expect(whole.changes[0].sessions.map(({ agent, lines_written }) => `${agent} ${lines_written}`)).toEqual([
    "opencode 1",
    "gemini 1",
    "codex 1",
    "claude 1",
  ]);
  expect((await ask("HEAD", { max_results: 1 })).report).toContain("And 3 more.");
  expect(await grades("HEAD", { agent: ["codex"] })).toEqual(["wrote: Slow down"]);
  const { changes } = await ask("ramp.js");
  expect(changes.map(({ commit, sessions }) => `${commit.subject} ${sessions.length}`)).toEqual([
    "Tune the ramp 4",
    "Start 0",
  ]);

  const { stdout, exitCode } = await home.run(["why", "kiln/ramp.js:1:7"]);
  const position = /--at (\S+)/.exec(stdout)?.[1];
  expect([exitCode, ...stdout.split("\n")]).toEqual([
    0,
    "ramp.js:1  const cone = 10;",
    "",
    `${hash.slice(0, 8)}  Tune the ramp  Potter, 2026-03-02 10:00`,
    "",
    "  Wrote this line  2026-03-02 09:00",
    "    Session  claude  Raise the cone",
    "    Prompt   Raise the cone",
    "    Edit     -const cone = 6;",
    "             +const cone = 10;",
    `    Read     ah show ${sessionId(1)} --at ${position}`,
    `    Resume   cd '${cwd}' && 'claude' '--resume' '${sessionId(1)}'`,
  ]);
  expect((await home.run(["show", sessionId(1), "--at", position])).stdout).toContain("ramp.js");
});

test("failed, later and foreign edits are no evidence, and time alone is the last resort", async () => {
  const { home, file, commit, ask, grades, claude } = makeRepository();
  const change = [START[0], "const cone = 10;"] as const;
  const other = home.folder("glaze");
  claude(1, time("09:50"), [prompt("Failed"), edit(file, ...change, { failed: true })]);
  claude(2, time("10:10"), [prompt("Later"), edit(file, ...change)]);
  claude(3, time("09:50"), [prompt("Elsewhere"), edit(join(other, "ramp.js"), ...change)], { cwd: other });
  commit("By hand", time("10:00"), ramp([change[1]]));
  expect(await grades("ramp.js:1")).toEqual(["time: Failed"]);
  expect((await ask("ramp.js:2")).report).toContain("No session was found for this change.");
});

test("a trivial or repeated line counts only beside its neighbours", async () => {
  const { file, commit, grades, claude } = makeRepository();
  const body = (name) => [`function ${name}() {`, "  return undefined;", "}"];
  claude(1, time("09:00"), [prompt("Heat"), edit(file, "", text(...body("heat")))]);
  claude(2, time("09:10"), [prompt("Cool"), edit(file, "", text(...body("cool")))]);
  commit("Add three", time("10:00"), { "ramp.js": text(...START, ...["heat", "cool", "wait"].flatMap(body)) });
  expect(await grades("ramp.js:8")).toEqual(["wrote: Heat"]);
  expect(await grades("ramp.js:10")).toEqual(["wrote: Cool"]);
  expect(await grades("ramp.js:14")).toEqual(["edited: Cool", "edited: Heat"]);
});

test("lines are followed through uncommitted changes, reformatting and renames", async () => {
  const { home, cwd, file, git, commit, ask, grades, claude } = makeRepository();
  const name = 'fire "é" [1].js';
  claude(1, time("09:00"), [prompt("Raise"), edit(file, START[0], "const cone = 10;")]);
  commit("Raise", time("10:00"), ramp(["const cone = 10;"]));
  git(["mv", "ramp.js", name]);
  expect(await grades(`${name}:1`)).toEqual(["wrote: Raise"]);
  commit("Rename", time("11:00"));
  claude(2, time("12:00"), [prompt("Import"), edit(join(cwd, name), "", "import 'clay';")]);
  const lines = ["\ufeffimport 'clay';", "  const cone=10;", ...START.slice(1)];
  home.write(`kiln/${name}`, lines.join("\r\n"));
  expect((await ask(`${name}:1`)).changes).toMatchObject([
    { commit: null, sessions: [{ evidence: "wrote", prompt: "Import" }] },
  ]);
  expect((await ask(`${name}:2`)).report).toMatch(
    /Raise {2}Potter, 2026-03-02 10:00, as ramp.js\n\n {2}Wrote this line/,
  );
  commit("Import", time("13:00"));
  git(["mv", name, "last.js"]);
  commit("Rename again", time("14:00"));
  expect(await grades("last.js:1")).toEqual(["wrote: Import"]);
  rmSync(join(cwd, "last.js"));
  expect((await ask("last.js")).changes.map(({ commit }) => commit?.subject)).toEqual([
    undefined,
    "Rename again",
    "Import",
    "Rename",
    "Raise",
    "Start",
  ]);
});

test("work in worktrees is found after a squash, also once they are removed", async () => {
  const { home, cwd, git, commit, grades, claude } = makeRepository();
  const trees = [
    join(home.path, "elsewhere"),
    join(cwd, ".claude/worktrees/gone"),
    join(home.path, "kiln-gone"),
    join(home.path, "unrelated"),
  ];
  git(["worktree", "add", "-q", trees[0]]);
  const now = START.map((line) => line.replace("const", "let"));
  for (const [i, tree] of trees.entries())
    claude(i + 1, time("09:00"), [prompt(`Tree ${i}`), edit(join(tree, "ramp.js"), START[i], now[i])], { cwd: tree });
  commit("Meanwhile", time("09:00", 3), ramp({ 4: now[4] }));
  commit("Squashed", time("09:00", 4), ramp(now));
  expect((await grades("HEAD")).sort()).toEqual(["wrote: Tree 0", "wrote: Tree 1", "wrote: Tree 2"]);
});

test("a commit is known by its hash, or by its subject and time if quiet or amended", async () => {
  const { commit, grades, claude } = makeRepository();
  const loud = commit("Loud", time("10:00"), { a: "a" }).slice(0, 7);
  claude(1, time("09:59"), [
    prompt("Commit"),
    bash("git commit -F msg && git push", `[main ${loud}] Loud`, { exitCode: 1 }),
  ]);
  claude(2, time("09:59"), [prompt("Only looks"), bash("git log; cat log", `[main ${loud}] Loud`)]);
  expect(await grades("HEAD")).toEqual(["committed: Commit"]);
  claude(3, time("11:00"), [prompt("Quietly"), bash("git -C . commit -qm 'Quiet one'")]);
  claude(4, time("11:00"), [prompt("Another"), bash("git commit -qm 'Another one'")]);
  commit("Quiet one", time("11:00:01"), { b: "b" });
  commit("Quiet one", time("11:00", 5), { c: "c" }, "--amend");
  expect(await grades("HEAD")).toEqual(["committed: Quietly"]);
});

test("a subagent counts for its session, and inherited or repeated lines for their first writer", async () => {
  const { home, cwd, file, commit, ask, grades, claude } = makeRepository();
  const files = ramp(["const cone = 10;", "const rate = 60;"]);
  const rows = [prompt("Raise"), edit(file, START[0], "const cone = 10;")];
  const original = linkRows(rows, { id: sessionId(1), cwd, at: time("09:00") });
  home.write(getSessionFile({ id: sessionId(1), cwd }), original);
  const inherited = original.map((row) => ({
    ...row,
    sessionId: sessionId(2),
    forkedFrom: { sessionId: sessionId(1), messageUuid: row.uuid },
  }));
  const own = linkRows([prompt("Go on", { parentUuid: original.at(-1).uuid })], {
    id: sessionId(2),
    cwd,
    at: time("09:05"),
  });
  home.write(getSessionFile({ id: sessionId(2), cwd }), [...inherited, ...own]);
  claude(3, time("09:10"), [prompt("Have it slowed"), tool("Task", { prompt: "Slow it" })]);
  claude(3, time("09:10:02"), [prompt("Slow it"), edit(file, START[1], "const rate = 60;")], { agentId: "abc" });
  claude(4, time("09:20"), [prompt("Write anew"), tool("Write", { file_path: file, content: files["ramp.js"] })]);
  commit("Tune", time("10:00"), files);
  expect((await ask("ramp.js:1")).changes[0].sessions).toMatchObject([{ id: sessionId(1) }]);
  expect((await ask("ramp.js:2")).changes[0].sessions).toMatchObject([
    {
      id: sessionId(3),
      prompt: "Have it slowed",
      subagent_id: expect.stringContaining("abc"),
      resume_cmd: expect.stringContaining(sessionId(3)),
    },
  ]);
  expect((await grades("HEAD")).at(-1)).toBe("edited: Write anew");
});

test("edits through the shell count, and a command that only names the file does not", async () => {
  const { home, commit, ask, grades, claude } = makeRepository();
  const lines = [
    "cat >> ramp.js <<'EOF'\nconst lid = `open`;\nEOF",
    "mkdir x; cd x && echo 'const fan = 2;' | tee -a ../ramp.js",
    "sed -i 's/= 150/= 60/' ramp.js",
    "grep 'const own = 1;' ramp.js > found",
  ];
  for (const [i, line] of lines.entries()) claude(i + 1, time(`09:0${i}`), [prompt(`Line ${i}`), bash(line)]);
  for (let i = 0; i < 20; i++) home.write(`kiln/other-${i}.txt`, "more");
  commit(
    "Shell",
    time("10:00"),
    ramp({ 1: "const rate = 60;", 5: "const lid = `open`;", 6: "const fan = 2;", 7: "const own = 1;" }),
  );
  expect(await grades("HEAD")).toEqual(["wrote: Line 2", "wrote: Line 1", "wrote: Line 0"]);
  expect((await ask("ramp.js:2")).changes[0].sessions).toMatchObject([{ command: lines[2], edit: "-= 150\n+= 60" }]);
});

test("a line that came back belongs to the session that brought it back", async () => {
  const { file, commit, grades, claude } = makeRepository();
  claude(1, time("09:00"), [prompt("First"), edit(file, START[0], "const cone = 10;")]);
  commit("Raise", time("10:00"), ramp(["const cone = 10;"]));
  commit("Lower", time("11:00"), ramp([]));
  claude(2, time("12:00"), [prompt("Again"), edit(file, START[0], "const cone = 10;")]);
  commit("Raise again", time("13:00"), ramp(["const cone = 10;"]));
  expect(await grades("ramp.js:1")).toEqual(["wrote: Again"]);
});

test("words find commits and this repository's sessions", async () => {
  const { file, commit, ask, claude } = makeRepository();
  claude(1, time("09:00"), [prompt("The glaze cracks when cooling"), edit(file, START[1], "const rate = 60;")]);
  claude(2, time("09:00"), [prompt("The glaze cracks when cooling")], { cwd: "/work/other" });
  commit("Slow the cooling to save the glaze", time("10:00"), ramp({ 1: "const rate = 60;" }));
  expect(await ask("Cooling glaze")).toMatchObject({
    changes: [{ sessions: [{ evidence: "wrote" }] }],
    mentions: [{ id: sessionId(1), prompt: "The glaze cracks when cooling" }],
  });
  expect((await ask("zirconium")).report).toBe("No commit or session here has these words.");
});

test("a masked history hides secrets from git too, and still finds the writer", async () => {
  const { file, commit, ask, claude } = makeRepository();
  const key = `ghp_${"a1B2c3".repeat(6)}`;
  const body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";
  const pem = text("-----BEGIN PRIVATE KEY-----", body, "-----END PRIVATE KEY-----");
  claude(1, time("09:00"), [
    prompt(`Use ${key}`),
    edit(file, START[0], `login("${key}");`),
    tool("Write", { file_path: file.replace("ramp.js", "key"), content: pem }),
  ]);
  commit(`Use ${key}`, time("10:00"), { ...ramp([`login("${key}");`]), key: pem });
  const answers = [await ask("ramp.js:1", { masked: true }), await ask("key:2", { masked: true })];
  expect(answers[0].changes[0].sessions[0].evidence).toBe("wrote");
  expect(JSON.stringify(answers)).not.toMatch(new RegExp(`${key}|${body}`));
});

test("a commit comes with its trailers, masked like its subject", async () => {
  const { commit, ask } = makeRepository();
  const key = `ghp_${"a1B2c3".repeat(6)}`;
  const trailers = ["Co-authored-by: Glazer <glazer@example.com>", `Refs: one ${key}`];
  const body = `Note: this is prose.\n\n${trailers[0]}\nRefs: one\n  ${key}`;
  commit("Raise", time("10:00"), ramp(["const cone = 10;"]), "-m", body);
  const { changes, report } = await ask("ramp.js");
  expect(changes.map(({ commit }) => commit.trailers)).toEqual([trailers, []]);
  expect(report).toContain(`10:00\n  ${trailers[0]}\n`);
  expect(JSON.stringify(await ask("HEAD", { masked: true }))).not.toContain(key);
});

test("git writes nothing, runs none of the repository's programs, and takes no word as an option", async () => {
  const { home, cwd, file, git, commit, ask, grades, claude } = makeRepository();
  claude(1, time("09:00"), [prompt("Raise"), edit(file, START[0], "const cone = 10;")]);
  commit("Raise", time("10:00"), {
    ...ramp(["const cone = 10;"]),
    ".gitattributes": "* diff=x filter=x\n",
    "-L1": "odd",
  });
  git(["mv", "ramp.js", "moved.js"]);
  const mark = join(home.path, "ran");
  const program = home.write("bin/configured", `#!/bin/sh\n: > '${mark}'\n`, { mode: 0o755 });
  for (const key of [
    "core.fsmonitor",
    "core.pager",
    "diff.external",
    "diff.x.textconv",
    "diff.x.command",
    "filter.x.clean",
    "filter.x.smudge",
  ])
    git(["config", key, program]);
  git(["config", "blame.ignoreRevsFile", "missing"]);
  git(["config", "color.ui", "always"]);
  git(["config", "log.showRoot", "false"]);
  home.write("kiln/moved.js", `${readFileSync(join(cwd, "moved.js"))}more\n`);
  const state = () =>
    readdirSync(cwd, { recursive: true }).map((name) => [name, statSync(join(cwd, `${name}`)).mtimeMs]);
  const before = state();
  expect(await grades("moved.js:1")).toEqual(["wrote: Raise"]);
  expect((await ask("moved.js")).changes.map(({ files }) => files)).toEqual([["moved.js"], ["ramp.js"], ["ramp.js"]]);
  for (const target of ["HEAD", "-L1:1", `--output=${mark}`, ":(glob)*"]) await ask(target);
  expect([existsSync(mark), state()]).toEqual([false, before]);
});

test("what is missing is named", async () => {
  const { home, cwd, ask } = makeRepository();
  await expect(ask("ramp.js:6")).rejects.toThrow("There is no line 6: ramp.js has 5 lines.");
  await expect(ask("none.js:1")).rejects.toThrow(`There is no file ${cwd}/none.js.`);
  await expect(ask(home.write("loose.txt", "x"))).rejects.toThrow(`${home.path} is not in a git repository`);
  expect(await home.run(["why", "glaze"])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("not in a git repository"),
  });
  rmSync(join(home.path, "bin/git"));
  for (const target of ["HEAD", "ramp.js:1"]) await expect(ask(target)).rejects.toThrow("git was not found on PATH.");
});

test("a merge leads to the branch's writer, to who merged it and to who settled its conflict", async () => {
  const { file, git, commit, ask, grades, claude } = makeRepository();
  const branch = (name, at, files) => {
    git(["checkout", "-q", "-b", name]);
    commit(`Work on ${name}`, time(at), files);
    git(["checkout", "-q", "main"]);
  };
  claude(1, time("09:00"), [prompt("Raise the cone"), edit(file, START[0], "const cone = 10;")]);
  branch("hot", "09:10", ramp(["const cone = 10;"]));
  branch("cool", "09:20", ramp(["const cone = 4;"]));
  claude(2, time("10:00"), [prompt("Merge it"), bash("git merge --no-ff hot", "Merge made by the 'ort' strategy.")]);
  claude(3, time("10:00"), [prompt("Elsewhere"), bash("git merge glaze", "Merge made by the 'ort' strategy.")]);
  const at = time("10:00:02");
  git(["merge", "--no-ff", "--no-edit", "hot"], { GIT_AUTHOR_DATE: at, GIT_COMMITTER_DATE: at });
  expect(await grades("HEAD")).toEqual(["wrote: Raise the cone", "committed: Merge it"]);
  expect(await grades("ramp.js:1")).toEqual(["wrote: Raise the cone"]);

  expect(() => git(["merge", "cool"])).toThrow();
  claude(4, time("11:00"), [prompt("Settle it"), edit(file, "const cone = 10;", "const cone = 7;")]);
  commit("Meet halfway", time("11:10"), ramp(["const cone = 7;"]));
  expect(await grades("ramp.js:1")).toEqual(["wrote: Settle it"]);
  expect(await grades("ramp.js")).toEqual(["wrote: Settle it"]);
  git(["mv", "ramp.js", "firing.js"]);
  commit("Rename", time("12:00"));
  const { changes } = await ask("firing.js", { max_commits: 3 });
  expect(changes.map((change) => change.commit.subject)).toEqual(["Rename", "Meet halfway", "Work on cool"]);
});

test("the session filters apply, and -a looks for words in other folders", async () => {
  const { cwd, file, commit, ask, grades, claude } = makeRepository();
  const failing = bash("npm test", "no", { exitCode: 1 });
  claude(1, time("09:00"), [prompt("Cone"), edit(file, START[0], "const cone = 10;"), failing]);
  claude(2, time("09:10"), [prompt("Rate"), edit(file, START[1], "const rate = 60;")], { cwd: join(cwd, "sub") });
  claude(3, time("09:20"), [prompt("Celadon")], { cwd: "/work/glaze" });
  commit("Tune", time("10:00"), ramp(["const cone = 10;", "const rate = 60;"]));
  for (const filter of [{ errored: true }, { tool: "Bash" }, { dir: cwd }])
    expect(await grades("HEAD", filter)).toEqual(["wrote: Cone"]);
  expect(await grades("HEAD", { project: "glaze" })).toEqual([]);
  expect((await ask("celadon")).mentions).toEqual([]);
  for (const filter of [{ all: true }, { dir: "/work/glaze" }])
    expect((await ask("celadon", filter)).mentions).toMatchObject([{ prompt: "Celadon" }]);
});

test("one common line is authorship only where the time and the rest of the change agree", async () => {
  const { file, commit, grades, claude } = makeRepository();
  const imported = ['import { glaze } from "./glaze.js";', ...START];
  claude(1, time("09:00"), [prompt("Import it"), edit(file, START[0], `${imported[0]}\n${START[0]}`)]);
  const first = commit("Import", time("10:00"), { "ramp.js": text(...imported) });
  commit("Revert", time("11:00"), ramp({}));
  const later = commit("Glaze", time("10:00", 9), { "ramp.js": text(...imported, "dip(bowl);", "dry(bowl);") });
  expect([await grades(first), await grades(later), await grades("ramp.js:1")]).toEqual([["wrote: Import it"], [], []]);
});

test("an edit that a copy of the session holds too counts for the original", async () => {
  const { file, commit, ask, claude } = makeRepository();
  const rows = [prompt("Raise the cone"), edit(file, START[0], "const cone = 10;")];
  claude(1, time("09:00"), [...rows, prompt("Go on")]);
  claude(2, time("09:00"), rows);
  const { changes } = await ask(commit("Raise", time("10:00"), ramp({ 0: "const cone = 10;" })));
  expect(changes[0].sessions).toMatchObject([{ id: sessionId(2), evidence: "wrote" }]);
});

test.each(["blob:none", "tree:0"])("a clone with the filter %s is traced as far as it is fetched", async (filter) => {
  const { home, git, commit } = makeRepository();
  const line = "const cone = chooseCone(glaze.meltingPoint, kiln.highestTemperature);";
  commit("Notes", time("08:00"), { "old.txt": "one\n" });
  git(["rm", "-q", "old.txt"]);
  commit("Choose", time("10:00"), { ...ramp({ 0: line }), "new.txt": "two\n" });
  git(["config", "uploadpack.allowFilter", "true"]);
  const cwd = join(home.path, "clone");
  git(["clone", "-q", `--filter=${filter}`, `file://${home.path}/kiln`, cwd], { PATH: process.env.PATH });
  writeSession(home, [prompt("Choose"), edit(`${cwd}/ramp.js`, START[0], line)], { cwd, at: time("09:00") });
  const ask = async (target) => {
    const { stdout, stderr } = await home.run(["why", target, "--json"], { cwd });
    expect(stderr).toContain("partial clone");
    return JSON.parse(stdout).changes[0];
  };
  expect(await ask("ramp.js:1")).toMatchObject({ commit_unknown: true, sessions: [{ evidence: "wrote" }] });
  const evidence = filter === "blob:none" ? [{ evidence: "wrote", lines_written: 1 }] : [];
  expect(await ask("HEAD")).toMatchObject({ commit: { subject: "Choose" }, sessions: evidence });
});

test("a session whose edit was committed long ago did not write the lines that were copied from it", async () => {
  const { file, commit, grades, claude } = makeRepository();
  const check = "if (kiln.temperature > glaze.highestTemperature) throw new Error(tooHot);";
  const steps = ["load(bowls);", "light(burner);", "watch(cones);", check];
  claude(1, time("09:00"), [prompt("Fire"), edit(file, START[4], [START[4], ...steps].join("\n"))]);
  commit("Fire", time("10:00"), { "ramp.js": text(...START, ...steps.slice(0, 3)) });
  commit("Refire", time("10:00", 5), { "ramp.js": text("reload(cups);", check, "cool(cups);", ...START) });
  expect(await grades("HEAD")).toEqual([]);
});

test("a short line counts though its edit also indents the lines round it", async () => {
  const { file, commit, grades, claude } = makeRepository();
  const now = ["  const cone = 7;", ...START.slice(1).map((line) => `  ${line}`)];
  claude(1, time("09:00"), [prompt("Indent"), edit(file, text(...START), text(...now))]);
  expect(await grades(commit("Indent", time("10:00"), ramp(now)))).toEqual(["wrote: Indent"]);
});
