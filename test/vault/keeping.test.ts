import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AGENTS } from "../../src/agents/registry.ts";
import { backUpSessions } from "../../src/sync/backup.ts";
import { readBackupBytes } from "../../src/vault/content.ts";
import { readManifest } from "../../src/vault/manifest.ts";
import { bash, getSessionFile, linkRows, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { openTestHistory } from "../support/history.ts";
import { makeHome, toJsonLines } from "../support/home.ts";
import { openPty } from "../support/pty.ts";
import {
  decompressPack,
  dropIndex,
  findFilesContaining,
  listFilesUnder,
  sumBytesUnder,
  VAULT,
} from "../support/vault.ts";

const ID = sessionId(1);
const turns = (from, to) =>
  Array.from({ length: to - from }, (_, n) => [prompt(`question ${from + n}`), reply(`answer ${from + n}`)]).flat();
const vaultOf = (home) => join(home.path, VAULT);
const packsOf = (home) => listFilesUnder(vaultOf(home)).filter((path) => path.endsWith(".pack"));

/** As `ah sync`, in this process. */
async function sync(home, options = {}) {
  const { index, refreshed, context } = await openTestHistory(home);
  const kept = await backUpSessions(index, refreshed.scans, { settings: context.settings.vault, ...options });
  index.close();
  expect(kept.failures).toEqual([]);
  return kept;
}

const manifestOf = (home) => listFilesUnder(join(vaultOf(home), "sessions")).find((path) => path.endsWith(".json"));
const contentOf = (home, copy) => Buffer.concat([...readBackupBytes(manifestOf(home), copy.files[0])]).toString();

test.each(AGENTS.map(({ id }) => id))(
  "%s: sessions read the same from the vault alone, also without an index",
  async (id) => {
    const home = makeHome({ fixture: id });
    const fields =
      "id,path,cwd,title,parent_id,messages,tool_calls,tool_errors,files_edited,input_tokens,output_tokens,modified_at";
    const listing = (field = fields) => home.json(["log", "-a", "--subagents", "-o", field]);
    const before = await listing();
    expect((await home.run(["sync"])).stdout).not.toContain("not kept");
    const ours = (path) => /\/\.(cache\/ah|local\/share\/ah|ahrc)/.test(path);
    for (const path of listFilesUnder(home.path)) if (!ours(path)) rmSync(path);
    expect(await listing()).toEqual(before);
    dropIndex(home);
    expect(await listing()).toEqual(before);
    expect(await listing("kept")).toEqual(before.map(() => ({ kept: true })));
    expect(findFilesContaining(home, "SQLite format 3").filter((path) => path.endsWith(".pack"))).toEqual([]);
  },
);

describe("what is stored", () => {
  test("an append stores only the new bytes", async () => {
    const home = makeHome();
    const path = writeSession(home, turns(0, 50));
    await sync(home);
    const before = readFileSync(packsOf(home)[0]);
    home.append(getSessionFile(), linkRows(turns(50, 51)));
    await sync(home);
    const [pack, ...others] = packsOf(home);
    expect([others, readFileSync(pack).subarray(0, before.length)]).toEqual([[], before]);
    expect(decompressPack(pack)).toEqual(readFileSync(path));
    expect((await sync(home)).copied).toBe(0);
  });

  test("a file that is rewritten at every turn has one copy", async () => {
    const home = makeHome();
    for (let count = 1; count <= 8; count++) {
      writeSession(home, turns(0, count));
      await sync(home);
    }
    expect(packsOf(home).map((pack) => decompressPack(pack).toString())).toEqual([
      readFileSync(join(home.path, getSessionFile()), "utf8"),
    ]);
  });

  test("whatever happens to a file, the newest version is kept, and so is every prompt of the others", async () => {
    const step = fc.oneof(
      fc.record({ append: fc.integer({ min: 1, max: 3 }) }),
      fc.record({ from: fc.nat(3), count: fc.integer({ min: 1, max: 6 }) }),
    );
    const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 8 }), async (steps) => {
      const home = makeHome();
      const asked = new Set<string>();
      let rows = [];
      for (const { append, from, count } of steps) {
        const added = linkRows(append ? turns(rows.length + 10, rows.length + 10 + append) : turns(from, from + count));
        if (append && rows.length > 0) added[0].parentUuid = rows.at(-1).uuid;
        rows = append ? [...rows, ...added] : added;
        for (const [question] of toJsonLines(rows).matchAll(/question \d+"/g)) asked.add(question);
        home.write(getSessionFile(), rows);
        await sync(home);
        const { copies } = readManifest(manifestOf(home));
        expect(contentOf(home, copies.at(-1))).toBe(toJsonLines(rows));
        const kept = copies.map((copy) => contentOf(home, copy)).join();
        expect([...asked].filter((question) => !kept.includes(question))).toEqual([]);
      }
    });
    await fc.assert(property, { seed: 6, numRuns: 25 });
  });

  test("a file that was emptied is read from its copy, and never overwritten", async () => {
    const home = makeHome();
    const path = writeSession(home, turns(0, 2));
    await home.run(["sync"]);
    writeFileSync(path, "");
    await home.run(["sync"]);
    expect(await home.json(["log", "-a", "-o", "turns,kept"])).toEqual([{ turns: 2, kept: true }]);
    expect((await home.run(["vault", "restore", ID])).stderr).toContain("never overwrites");
  });

  test("a copy that ran out of time is finished later", async () => {
    const home = makeHome();
    const path = writeSession(home, [prompt("big"), bash("make", "a line of output\n".repeat(600_000))]);
    utimesSync(path, 1e9, 1e9);
    expect(await sync(home, { urgentForMs: 0 })).toMatchObject({ copied: 0, left: 1 });
    expect(decompressPack(packsOf(home)[0]).length).toBeLessThan(statSync(path).size);
    await sync(home);
    expect(packsOf(home).map((pack) => decompressPack(pack).equals(readFileSync(path)))).toEqual([true]);
  });

  test("a copy that was never finished is called incomplete, and is restored only by its number", async () => {
    const home = makeHome();
    const path = writeSession(home, [prompt("big"), bash("make", "a line of output\n".repeat(600_000))]);
    utimesSync(path, 1e9, 1e9);
    await sync(home, { urgentForMs: 0 });
    rmSync(path);
    expect(await home.json(["vault", "status"])).toMatchObject([{ incomplete: [ID] }]);
    expect(await home.json(["vault", "inspect", ID])).toMatchObject([{ state: "incomplete" }]);
    const stderr = expect.stringContaining("incomplete");
    expect(await home.run(["vault", "restore", ID])).toMatchObject({ exitCode: 1, stderr });
    expect(await home.run(["vault", "restore", ID, "--copy", "1"])).toMatchObject({ exitCode: 0, stderr });
  });

  test("a copy that lost its pack is called incomplete, and sync makes it again", async () => {
    const home = makeHome();
    const path = writeSession(home, turns(0, 2));
    await home.run(["sync"]);
    rmSync(packsOf(home)[0]);
    expect((await home.run(["vault"])).stderr).toContain(`incomplete for ${ID}`);
    expect((await home.run(["sync"])).stdout).toContain("Kept 1");
    expect(packsOf(home).map(decompressPack)).toEqual([readFileSync(path)]);
    expect(await home.json(["vault", "inspect", ID])).toMatchObject([{ state: "whole" }]);
  });

  test("sync fails when it cannot make a copy", async () => {
    const home = makeHome();
    writeSession(home, turns(0, 1));
    home.write(VAULT, "a file in the way");
    expect(await home.run(["sync"])).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("can be kept") });
  });

  test("sync fails when it cannot read a source, and still keeps the others", async () => {
    const home = makeHome();
    writeSession(home, turns(0, 1));
    home.write(".local/share/opencode/opencode.db", "not a database ".repeat(100));
    expect(await home.run(["sync"])).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/Kept 1.*opencode/s) });
  });

  test("a vault that was deleted is filled again, and its files are private", async () => {
    const home = makeHome();
    writeSession(home, turns(0, 1));
    await sync(home);
    rmSync(vaultOf(home), { recursive: true });
    expect((await sync(home)).copied).toBe(1);
    const paths = listFilesUnder(vaultOf(home)).flatMap((path) => [path, dirname(path)]);
    expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  });
});

describe("when", () => {
  test("an ordinary command keeps only what is about to be deleted, and says so the first time", async () => {
    const home = makeHome();
    writeSession(home, [prompt("new")]);
    await home.run(["log", "-a"]);
    expect(existsSync(vaultOf(home))).toBe(false);
    const old = Date.now() / 1000 - 28 * 86_400;
    utimesSync(writeSession(home, [prompt("old")], { id: sessionId(2) }), old, old);
    expect((await home.run(["log", "-a"])).stderr).toMatch(/^ah keeps copies .*enabled = false/);
    expect([findFilesContaining(home, '"old"').some((path) => path.endsWith(".pack")), packsOf(home).length]).toEqual([
      true,
      1,
    ]);
    expect((await home.run(["sync"])).stderr).toBe("");
  });

  test("those nearest deletion go first", async () => {
    const home = makeHome();
    for (const [n, days] of [25, 29, 27].entries()) {
      const at = Date.now() / 1000 - days * 86_400;
      utimesSync(writeSession(home, [prompt(`aged ${days}`)], { id: sessionId(n) }), at, at);
    }
    await sync(home, { urgentForMs: 0 });
    expect(packsOf(home).map((pack) => /aged \d+/.exec(decompressPack(pack))[0])).toEqual(["aged 29"]);
  });

  test("the browser keeps sessions, and says so once", async () => {
    const home = makeHome();
    const path = writeSession(home, [prompt("Soon gone")]);
    const pty = openPty(home, []);
    await pty.waitFor("ah keeps copies of transcripts in ~/.local/share/ah", 30_000);
    rmSync(path);
    expect(await home.json(["log", "-a", "-o", "title,kept"])).toEqual([{ title: "Soon gone", kept: true }]);
  });

  test.each([
    ["enabled = false", []],
    ['exclude = ["/work/secret"]', ["open"]],
    ['path = "~/safe"', ["open", "secret"]],
  ])("with %s", async (line, titles) => {
    const home = makeHome();
    home.write(".ahrc", `[vault]\n${line}`);
    writeSession(home, [prompt("open")], { at: "2026-03-02T00:00:00Z" });
    writeSession(home, [prompt("secret")], { id: sessionId(2), cwd: "/work/secret/part" });
    await home.run(["sync"]);
    rmSync(join(home.path, ".claude"), { recursive: true });
    expect((await home.run(["log", "-a", "-o", "title"])).stdout.split("\n").filter(Boolean)).toEqual(titles);
    expect(existsSync(vaultOf(home))).toBe(line.startsWith("exclude"));
  });
});

describe("restoring", () => {
  async function deleted() {
    const home = makeHome({ fixture: "claude" });
    await home.run(["sync"]);
    const projects = join(home.path, ".claude/projects");
    const files = new Map(listFilesUnder(projects).map((path) => [path, readFileSync(path)]));
    const ids = (await home.json(["log", "-a"])).map(({ id }) => id);
    rmSync(projects, { recursive: true });
    return { home, projects, files, ids };
  }

  test("every file comes back byte for byte, dated now, with subagents and side files", async () => {
    const { home, projects, files, ids } = await deleted();
    const start = Date.now() - 2000;
    for (const id of ids) await home.json(["vault", "restore", id]);
    const restored = listFilesUnder(projects);
    for (const part of ["tool-results", "subagents", ".meta.json"]) expect(restored.join()).toContain(part);
    expect(
      restored.filter((path) => !readFileSync(path).equals(files.get(path)) || statSync(path).mtimeMs < start),
    ).toEqual([]);
    expect(await home.json(["log", "-a", "-o", "kept"])).toEqual(ids.map(() => ({ kept: false })));
  });

  test("resume needs --restore, or a yes on a terminal", async () => {
    const home = makeHome();
    const path = writeSession(home, turns(0, 1), { cwd: home.path });
    const bytes = readFileSync(path, "utf8");
    home.program("claude", `console.log("sees", require("fs").existsSync(${JSON.stringify(path)}))`);
    await home.run(["sync"]);
    rmSync(path);
    expect((await home.run(["show", "--raw"], { stripFinalNewline: false })).stdout).toBe(bytes);
    expect(await home.run(["resume"])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("--restore") });
    expect((await home.run(["resume", ID, "--restore"])).stdout).toBe("sees true");
    rmSync(path);
    const pty = openPty(home, ["resume", ID]);
    await pty.waitFor("Restore it? [y/N]", 30_000);
    pty.type("y\r");
    await pty.waitFor("sees true");
  });

  test("nothing is written outside the agent's folder, by a link or by a changed record", async () => {
    const home = makeHome();
    const path = writeSession(home, turns(0, 1));
    await home.run(["sync"]);
    rmSync(dirname(path), { recursive: true });
    symlinkSync(home.folder("outside"), dirname(path));
    expect((await home.run(["vault", "restore", ID])).stderr).toContain("outside the agent's own folder");
    const manifest = manifestOf(home);
    writeFileSync(
      manifest,
      readFileSync(manifest, "utf8").replaceAll(dirname(path), `${home.path}/.claude/../outside`),
    );
    expect((await home.run(["vault", "restore", ID])).stderr).toContain("outside the agent's own folder");
    expect(listFilesUnder(join(home.path, "outside"))).toEqual([]);
  });

  test("an earlier copy can be written out, and inspect and status tell of it", async () => {
    const home = makeHome();
    const full = readFileSync(writeSession(home, turns(0, 3)));
    await home.run(["sync"]);
    writeSession(home, turns(2, 3));
    await home.run(["sync"]);
    expect(await home.json(["vault", "inspect", ID])).toMatchObject([
      { copy: 1, prompts: 3, current: false, source: "present", size: full.length },
      { copy: 2, prompts: 1, current: true },
    ]);
    const [{ restored }] = await home.json(["vault", "restore", ID, "--copy", "1", "--to", "out"]);
    expect([restored, readFileSync(restored)]).toEqual([join(home.path, getSessionFile({ root: "out" })), full]);
    const bytes = sumBytesUnder(join(vaultOf(home), "sessions"));
    expect(await home.json(["vault", "status"])).toEqual([
      { agent: "claude", sessions: 1, copied: 1, kept_only: 0, bytes, incomplete: [], with_versions: [ID] },
    ]);
  });

  test("a damaged pack is named, and nothing is half restored", async () => {
    const home = makeHome();
    const path = writeSession(home, turns(0, 9));
    await home.run(["sync"]);
    rmSync(path);
    await home.run(["sync"]);
    writeFileSync(packsOf(home)[0], readFileSync(packsOf(home)[0]).fill(7, 40, 50));
    expect((await home.run(["vault", "restore", ID])).stderr).toMatch(/\.pack is damaged/);
    expect(listFilesUnder(dirname(path))).toEqual([]);
    dropIndex(home);
    expect((await home.run(["log", "-a"])).stderr).toMatch(/\.pack is damaged/);
  });

  test.each(["forget", "vault restore"])("%s never falls back on the newest session", async (line) => {
    const home = makeHome();
    writeSession(home, turns(0, 1), { cwd: home.path });
    expect(await home.run(line.split(" "))).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/^Name the session/),
    });
  });
});

test("marks outlast a rebuild, a move of the file and its deletion", async () => {
  const home = makeHome();
  const path = writeSession(home, [prompt("own title")]);
  await Promise.all(
    [["--pin"], ["--hide"], ["--name", "Given name"]].map((flags) => home.json(["mark", ID, ...flags])),
  );
  const marks = () => home.json(["log", "-a", "-o", "title,pinned,hidden"]);
  const moved = path.replace("-work-app", "-work-other");
  mkdirSync(dirname(moved));
  for (const change of [() => dropIndex(home), () => renameSync(path, moved), () => rmSync(moved)]) {
    await home.run(["sync"]);
    change();
    expect(await marks()).toEqual([{ title: "Given name", pinned: true, hidden: true }]);
  }
  expect(await home.json(["find", "given", "-o", "id"])).toEqual([{ id: ID }]);
  await home.json(["mark", ID, "--unpin", "--unhide", "--name", ""]);
  expect(await marks()).toEqual([{ title: "own title", pinned: false, hidden: false }]);
});

test("a vault of a newer format is refused untouched", async () => {
  const home = makeHome();
  writeSession(home, turns(0, 1));
  const file = home.write(`${VAULT}/vault.json`, '{"format": 3}');
  for (const line of ["sync", `mark ${ID} --pin`, `forget ${ID} --yes`]) {
    expect(await home.run(line.split(" "))).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("from a newer ah"),
    });
  }
  expect(listFilesUnder(vaultOf(home))).toEqual([file]);
});
