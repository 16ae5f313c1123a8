import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { deliverSession } from "../../../src/features/resume/deliver.ts";
import { COPY_PROMPT } from "../../../src/insights/copy-marker.ts";
import { installFakeProgram, readProgramCalls } from "../../support/browser.ts";
import { bash, customTitle, edit, prompt, reply, sessionId, tool, writeSession } from "../../support/claude-rows.ts";
import * as codex from "../../support/codex-rows.ts";
import { makeHome, toJsonLines } from "../../support/home.ts";

const ID = sessionId(1);
const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;
const AS_MODEL = { env: { AI_AGENT: "1" } };

const listFiles = (folder) =>
  existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: "utf8" })
        .map((name) => join(folder, name))
        .filter((path) => statSync(path).isFile())
    : [];

function setUp({ rows = [], settings = "" } = {}) {
  const home = makeHome();
  const cwd = home.folder("shop");
  home.write(".ahrc", settings.replaceAll("@HOME@", home.path));
  const origin = writeSession(
    home,
    [
      ...[customTitle("Fee rounding"), prompt("why is the kumquat fee off?"), bash("env", `KEY=${TOKEN}`)],
      ...[reply("It rounds twice."), prompt("mend it"), reply("Mended with bankers."), ...rows],
    ],
    { cwd },
  );
  for (const name of ["claude", "codex"]) installFakeProgram(home, name);
  /** Runs `ah resume`, and returns the file that it made. */
  async function copy(args, options = {}) {
    const list = () => [".codex", ".claude"].flatMap((root) => listFiles(join(home.path, root)));
    const before = list();
    const { stderr, exitCode } = await home.run(["resume", ...args], options);
    expect(exitCode, stderr).toBe(0);
    const made = list().filter((path) => !before.includes(path));
    expect(made).toHaveLength(1);
    const id = made[0].slice(-42, -6);
    return { id, path: made[0], text: readFileSync(made[0], "utf8"), stderr, call: readProgramCalls(home).at(-1) };
  }
  const listIds = async (args, options = {}) => (await home.json(args, options)).map(({ id }) => id);
  const listAll = async (options = {}) =>
    (await home.run(["log", "-a", "-o", "id", "--tsv"], options)).stdout.split("\n").filter(Boolean);
  return { home, cwd, origin, copy, listIds, listAll };
}

describe("--in", () => {
  test("opens a masked copy that joins the thread and is counted once", async () => {
    const { home, origin, copy } = setUp({ rows: [edit("/a.env", "x", `KEY=${TOKEN}`), bash(`use ${TOKEN}`)] });
    const [before, other] = [readFileSync(origin, "utf8"), home.folder("other")];
    const { id, path, text, stderr, call } = await copy([ID, "--in", "codex", "--prompt", "go on", "--cwd", "other"]);
    expect(call).toMatchObject({ program: "codex", cwd: other, args: expect.arrayContaining(["resume", id, "go on"]) });
    expect(text).toContain("It rounds twice.");
    expect(text).not.toContain("a1B2c3");
    expect(stderr).toContain("untested");
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect(readFileSync(origin, "utf8")).toBe(before);
    expect(await home.json(["log", "-a", "-o", "id,title,continues,turns"])).toMatchObject([
      { id, title: "Fee rounding", continues: ID, turns: 0 },
      { id: ID, turns: 2 },
    ]);
    expect((await home.run(["resume", "fee rounding", "--print"])).stdout).toContain(ID);
  });

  test("masks a secret that only an argument's name reveals, or that a colour code splits", async () => {
    const split = bash("grep --color ghp .env", `\x1b[31mghp\x1b[0m${TOKEN.slice(3)}`);
    const { copy } = setUp({ rows: [tool("mcp__db__login", { user: "bob", password: "hunter2Secret99" }), split] });
    const { text } = await copy([ID, "--in", "codex"]);
    expect(text).toContain("mcp__db__login");
    expect(text).not.toMatch(/hunter2|a1B2c3/);
  });

  test("says when it shortens, leaves secrets if told to, and accepts a tested version in silence", async () => {
    const long = Array.from({ length: 20 }, (_, i) => [prompt(`ask ${i}`), reply("word ".repeat(100))]).flat();
    const { home, copy } = setUp({ rows: [...long, bash(`use ${TOKEN}`)] });
    const [tested] = (await (await import("../../../src/agents/codex.ts")).codex.writer()).tested;
    home.program("codex", `console.log("codex-cli ${tested}")`);
    const { text, stderr } = await copy([ID, "--in", "codex", "--no-redact", "--budget", "4000"]);
    expect(text).toContain(TOKEN);
    expect(stderr).toMatch(/^.*longer than 4,000 characters.*digest.*$/);
  });

  test("finds copied text once, until the origin is gone", async () => {
    const { home, origin, copy, listIds } = setUp({ settings: "[vault]\nenabled = false" });
    const { id, path } = await copy([ID, "--in", "codex"]);
    appendFileSync(path, toJsonLines(codex.rollout(codex.legacyPrompt("now the tamarind fee"), { at: Date.now() })));
    const ask = (text, ...more) =>
      Promise.all(
        [["search", "-a"], ["find"], ["log", "-a", "-o", "id", "-q"]].map((args) => listIds([...args, text, ...more])),
      );
    expect(await ask("kumquat")).toEqual([[ID], [ID], [ID]]);
    expect(await ask("tamarind")).toEqual([[id], [id], [id]]);
    expect(await ask("kumquat", "--agent", "codex")).toEqual([[id], [id], [id]]);
    expect((await listIds(["find", "kumquat tamarind"]))[0]).toBe(id);
    rmSync(origin);
    expect(await ask("kumquat")).toEqual([[id], [id], [id]]);
    expect((await home.json(["log", "-a", "-o", "turns"]))[0].turns).toBe(1);
  });

  test("a copy's summary and export end on the conversation, not on the exchange that names its origin", async () => {
    const { home, cwd, copy } = setUp();
    const { id } = await copy([ID, "--in", "codex"]);
    const print = async (...args) => (await home.run(args, { cwd })).stdout;
    const [digest, context] = [await print("digest", id), await print("context")];
    const page = await print("export", id, "--markdown", "--out", "-");
    expect(digest).toMatch(/Concluded\s+> Mended with bankers/);
    expect(context).toContain("Last asked: mend it");
    expect(page).toMatch(/Turns:\*\* 2\n.*bankers\.\s+\*The conversation up to here was copied/s);
    expect(digest + context + page).not.toMatch(/\[ah|Understood/);
  });

  test("copies a session that only the vault has, and a copy", async () => {
    const { home, origin, copy, listIds } = setUp();
    await home.run(["sync"]);
    rmSync(origin);
    const first = await copy([ID, "--in", "codex"]);
    const second = await copy([first.id, "--in", "claude"]);
    expect(second.text.split(COPY_PROMPT)).toHaveLength(2);
    expect((await home.json(["log", "-a", "-o", "id,continues,thread_id,title"]))[0]).toMatchObject({
      ...{ id: second.id, continues: first.id, thread_id: ID, title: "Fee rounding" },
    });
    expect(await listIds(["search", "-a", "kumquat"])).toEqual([ID]);
  });

  test("--print writes and runs nothing, and its command works", async () => {
    const { home, cwd } = setUp();
    const { stdout } = await home.run(["resume", "--in", "codex", "--print", "--prompt", "it's $HOME", "--cwd", "."], {
      cwd,
    });
    expect([existsSync(join(home.path, ".codex")), readProgramCalls(home)]).toEqual([false, []]);
    await execa("/bin/sh", ["-c", stdout], { cwd: "/", env: home.env, extendEnv: false, stdin: "ignore" });
    expect(readProgramCalls(home).at(-1)).toMatchObject({ cwd, args: expect.arrayContaining(["it's $HOME"]) });
  });

  test.each([
    { args: ["--in", "aider"], says: `ah handoff ${ID} --to aider` },
    { args: ["--in", "codx"], says: "Unknown agent 'codx'" },
    { args: ["--in", "qwen"], says: "qwen was not found" },
    { args: ["--in", "codex", "--cwd", "gone"], says: `ah resume ${ID} --in codex --cwd` },
    { args: ["--in", "codex", "--budget", "5"], says: "too little room" },
    { args: ["--budget", "5000"], says: "--budget needs --in or --at" },
    { args: ["--at", "third"], says: "Invalid position" },
  ])("refuses $args", async ({ args, says }) => {
    const { home } = setUp();
    expect(await home.run(["resume", ID, ...args])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(says),
    });
    expect([existsSync(join(home.path, ".codex")), readProgramCalls(home)]).toEqual([false, []]);
  });

  test("offers a handoff if the file cannot be written", async () => {
    const { home } = setUp();
    home.write(".codex/sessions", "not a folder");
    const { stderr, exitCode } = await home.run(["resume", ID, "--in", "codex"]);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`ah handoff ${ID} --to codex`)]);
    expect(readProgramCalls(home).map(({ args }) => args)).toEqual([["--version"]]);
  });
});

describe("a model gets no copy, and no copy of that, of a session that is", () => {
  test.each([
    { name: "hidden", command: ["mark", ID, "--hide"] },
    { name: "forgotten", command: ["forget", ID, "--yes"] },
  ])("$name, even once the earlier ones are gone", async ({ command }) => {
    const { home, origin, copy, listAll } = setUp({ settings: "[vault]\nenabled = false" });
    const first = await copy([ID, "--in", "codex"]);
    const second = await copy([first.id, "--in", "claude"]);
    expect(await listAll(AS_MODEL)).toHaveLength(3);
    expect(await home.run(command)).toMatchObject({ exitCode: 0 });
    expect(await listAll(AS_MODEL)).toEqual([]);
    rmSync(first.path);
    expect(await listAll(AS_MODEL)).toEqual([]);
    rmSync(origin);
    expect(await home.json(["search", "-a", "kumquat"], AS_MODEL)).toEqual([]);
    expect(await listAll()).toContain(second.id);
  });

  test("excluded, even in another folder and once it is gone", async () => {
    const { home, cwd, origin, copy, listAll } = setUp({ settings: '[vault]\nexclude = ["@HOME@/shop"]' });
    home.folder("open");
    const first = await copy([ID, "--in", "codex", "--cwd", "open"]);
    const second = await copy([first.id, "--in", "claude"]);
    for (const path of [origin, first.path]) rmSync(path);
    expect(await listAll(AS_MODEL)).toEqual([]);
    expect(await listAll({ ...AS_MODEL, cwd })).toEqual([second.id]);
  });
});

describe("--at", () => {
  test.each([{ args: [] }, { args: ["--in", "codex"] }])(
    "keeps the whole turn and no more, with $args",
    async ({ args }) => {
      const { home, copy } = setUp();
      const [{ position }] = await home.json(["search", "-a", "kumquat"]);
      const { text, stderr } = await copy([ID, "--at", position, ...args]);
      expect(text).toContain("It rounds twice.");
      expect(text).not.toMatch(/mend it|bankers/);
      expect(text.includes("tool_use")).toBe(args.length === 0);
      expect(stderr).toContain("Files are not put back");
    },
  );

  test("is refused for an agent that cannot take part of a session", async () => {
    const home = makeHome({ env: { AH_AIDER_PATHS: "~/code" } });
    home.write(
      "code/.aider.chat.history.md",
      "# aider chat started at 2026-03-01 10:00:00\n\n#### one\n\nFirst.\n\n#### two\n\nSecond.\n",
    );
    const [{ id, position }] = await home.json(["search", "-a", "First"]);
    const { stderr } = await home.run(["resume", id, "--at", position]);
    expect(stderr).toMatch(/cannot resume part of a session\. --in takes .*codex/);
  });
});

describe("delivery", () => {
  const program = { program: "agent", cwd: null, env: {} };

  test("never replaces a file, and removes the folders of one that failed", async () => {
    const home = makeHome();
    const path = home.write("agent/old.jsonl", "old");
    const place = (route) => deliverSession({ type: "file", args: [], ...route }, program, home.host);
    await expect(place({ path, contents: "new" })).rejects.toThrow("already exists");
    function* failHalfway() {
      yield "half";
      throw new Error("damaged");
    }
    await expect(place({ path: join(home.path, "agent/a/b/new.jsonl"), contents: failHalfway() })).rejects.toThrow(
      "damaged",
    );
    expect([readdirSync(dirname(path)), readFileSync(path, "utf8")]).toEqual([["old.jsonl"], "old"]);
  });

  test.each([0, 1])("an import that exits with %i gets a private file, which is removed", async (status) => {
    const home = makeHome();
    const seen = join(home.path, "seen");
    home.program(
      "agent",
      `const fs = require("fs"), file = process.argv[2];
      fs.appendFileSync(${JSON.stringify(seen)}, [file, fs.statSync(file).mode & 0o777, process.env.DB ?? "real"].join(" ") + "\\n");
      console.log("id-1"); process.exit(${status});`,
    );
    const route = {
      ...{ type: "import", name: "s.json", contents: "{}", command: (file) => ({ args: [file] }) },
      ...{ redirect: () => ({ DB: "trial" }), readId: (output) => output.trim(), args: (id) => ["--resume", id] },
    } as const;
    const args = await deliverSession(route, program, home.host).catch(() => "failed");
    expect(args).toEqual(status ? "failed" : ["--resume", "id-1"]);
    const runs = readFileSync(seen, "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(" "));
    expect(runs.map(([, ...rest]) => rest.join())).toEqual(status ? ["384,trial"] : ["384,trial", "384,real"]);
    expect(existsSync(dirname(runs[0][0]))).toBe(false);
  });
});
