import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { bash, getSessionFile, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { AH, makeHome } from "../support/home.ts";
import { installCopy } from "../support/installed.ts";
import { openPty } from "../support/pty.ts";

const NOBODY = 65534;
const TITLES = ["log", "-a", "-o", "title"];

function twoProjects() {
  const home = makeHome();
  const open = writeSession(home, [prompt("first"), reply("one")], { at: "2026-03-02T10:00:00Z" });
  const shut = writeSession(home, [prompt("second"), reply("two")], { id: sessionId(2), cwd: "/work/shut" });
  return { home, open, shut };
}

/** Runs `ah` so that no file can grow past a size. */
function limited(home, kilobytes, args) {
  const script = `ulimit -f ${2 * kilobytes}; exec "$@"`;
  const options = { cwd: home.path, env: home.env, extendEnv: false, reject: false, stdin: "ignore" };
  return execa("/bin/sh", ["-c", script, "sh", process.execPath, AH, ...args], options);
}

/** Runs `ah` as somebody to whom permissions apply. The checkout may be closed to that user, so it runs a copy. */
function unprivileged(home) {
  const isRoot = process.getuid() === 0;
  const entry = isRoot ? installCopy(home).entry : AH;
  if (isRoot) execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, home.path]);
  onTestFinished(() => void execFileSync("chmod", ["-R", "u+rwX", home.path]));
  const user = isRoot ? { uid: NOBODY, gid: NOBODY } : {};
  return (args, env = {}) =>
    execa(process.execPath, [entry, ...args], {
      ...{ cwd: home.path, env: { ...home.env, ...env }, extendEnv: false, reject: false, stdin: "ignore" },
      ...user,
    });
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

const noise = () => randomBytes(600_000).toString("base64");

test.each([0, 40])("with room for %i KB and no index, a command answers and names the cause", async (kilobytes) => {
  const { home } = twoProjects();
  const full = await limited(home, kilobytes, TITLES);
  expect(full).toMatchObject({ exitCode: 0, stdout: "first\nsecond" });
  expect(full.stderr).toMatch(/^Cannot save the index at .*disk full/);
  expect(await home.run(TITLES)).toMatchObject({ stdout: "first\nsecond", stderr: "" });
});

test("when the disk fills, answers stay current and the vault stays whole, and both catch up later", async () => {
  const { home, open } = twoProjects();
  await home.run(["sync"]);
  const vaultBytes = () =>
    filesIn(join(home.path, ".local/share/ah")).reduce((sum, path) => sum + statSync(path).size, 0);
  const before = vaultBytes();
  home.append(getSessionFile(), bash("cat key", `${noise()} the newest words`));
  const search = ["search", "-a", "newest words"];
  expect((await limited(home, 200, search)).stdout).toContain("newest words");
  expect((await limited(home, 200, ["sync"])).stdout).toContain(`${open}: not kept: file size limit reached`);
  expect(vaultBytes()).toBe(before);

  expect(await home.run(["sync"])).toMatchObject({ stderr: "", stdout: expect.stringContaining("Kept 1") });
  rmSync(open);
  expect((await home.run(search)).stdout).toContain("newest words");
});

test("on a full disk the browser lists what the index has, and names the cause", async () => {
  const { home } = twoProjects();
  await home.run(["sync"]);
  home.append(getSessionFile(), bash("cat key", noise()));
  const pty = openPty(home, [], { shell: 'ulimit -f 400; exec "$@"', columns: 200 });
  await pty.waitFor("disk full", 30_000);
  await pty.waitFor("second", 30_000);
});

test("a cache that cannot be written, or an index that belongs to another, only costs time", async () => {
  const { home } = twoProjects();
  const ah = unprivileged(home);
  const cache = join(home.path, ".cache/ah");
  await ah(["sync"]);
  writeSession(home, [prompt("third")], { id: sessionId(3), at: "2026-02-01T10:00:00Z" });
  const works = {
    exitCode: 0,
    stdout: "first\nsecond\nthird",
    stderr: expect.stringMatching(/^Cannot save the index .*permission denied[^\n]*$/),
  };
  for (const file of filesIn(cache)) chmodSync(file, 0);
  expect(await ah(TITLES)).toMatchObject(works);
  chmodSync(cache, 0);
  expect(await ah(TITLES)).toMatchObject(works);
  expect(await ah(TITLES, { TMPDIR: cache })).toMatchObject(works);
});

test("forgetting is refused while an index that holds the text cannot be changed", async () => {
  const { home } = twoProjects();
  const ah = unprivileged(home);
  await ah(["sync"]);
  chmodSync(join(home.path, ".cache/ah"), 0o500);
  const refused = await ah(["forget", sessionId(2), "--yes"]);
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Nothing was forgotten") });
  expect((await ah(TITLES)).stdout).toBe("first\nsecond");
});

test("a vault that cannot be written is named, and the index is made all the same", async () => {
  const { home } = twoProjects();
  const data = home.folder(".local/share");
  const ah = unprivileged(home);
  chmodSync(data, 0o500);
  expect((await ah(["sync"])).stdout).toMatch(/^Read 2 files.*\n.*nothing can be kept: permission denied$/);
});

test.each([
  ["project's folder", (path) => dirname(path), 0],
  ["folder that can be listed but not entered", (path) => dirname(path), 0o400],
  ["whole agent's folder", (path) => dirname(dirname(dirname(path))), 0],
  ["file", (path) => path, 0],
])("an unreadable %s is named, and not taken for deleted", async (_, of, mode) => {
  const { home, shut } = twoProjects();
  const ah = unprivileged(home);
  await ah(["sync"]);
  chmodSync(of(shut), mode);
  const during = await ah(["log", "-a", "-o", "title,kept"]);
  expect(during).toMatchObject({ exitCode: 0, stdout: "first\tfalse\nsecond\tfalse" });
  expect(during.stderr).toContain(of(shut));
  expect(during.stderr).toContain("could not be read: permission denied");
  chmodSync(of(shut), 0o700);
  expect(await ah(["log", "-a", "-o", "title,kept"])).toMatchObject({ stdout: during.stdout, stderr: "" });
});

test("a tool's output that could not be read is taken in once it can", async () => {
  const home = makeHome();
  const side = home.write(getSessionFile().replace(".jsonl", "/tool-results/big.txt"), "all of the output");
  writeSession(home, [prompt("go"), bash("make", `<persisted-output>\nFull output saved to: ${side}\n`)]);
  const ah = unprivileged(home);
  chmodSync(side, 0);
  expect((await ah(TITLES)).stdout).toBe("go");
  chmodSync(side, 0o600);
  expect((await ah(["search", "-a", "all of the output"])).stdout).toContain("all of the output");
});

test("loops of links and named pipes are named once each, and the rest is listed once", async () => {
  const { home, open } = twoProjects();
  const [pipe, loop] = ["x.jsonl", "loop.jsonl"].map((name) => join(dirname(open), name));
  execFileSync("mkfifo", [pipe]);
  symlinkSync(loop, loop);
  symlinkSync("..", join(dirname(open), "up"));
  symlinkSync(".", join(dirname(dirname(open)), "again"));
  const { stdout } = await home.run(["sync"], { timeout: 30_000 });
  expect(stdout.split("\n").slice(1).sort()).toEqual([
    `${loop}: a loop of symbolic links`,
    `${pipe}: not a regular file`,
  ]);
  expect((await home.run(TITLES)).stdout).toBe("first\nsecond");
});

test("a named pipe in the place of a side file costs only that file", async () => {
  const home = makeHome({ fixture: "agy" });
  const ids = async () => (await home.run(["log", "-a", "-o", "id"], { timeout: 30_000 })).stdout;
  const before = await ids();
  const sides = filesIn(home.path).filter((path) => /(implementation_plan\.md|task-\d+\.log)$/.test(path));
  for (const path of sides) rmSync(path);
  execFileSync("mkfifo", sides);
  expect(await ids()).toBe(before);
  const { stdout } = await home.run(["sync"], { timeout: 30_000 });
  for (const path of sides) expect(stdout).toContain(`${path}: not a regular file`);
});
