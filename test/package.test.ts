import { cpSync, existsSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { makeHistory } from "../bench/history/make.js";
import { TSC } from "../scripts/declarations.js";
import { makeHome, PROJECT } from "./support/home.ts";
import { KEYS, openPty } from "./support/pty.ts";

const manifest = JSON.parse(readFileSync(join(PROJECT, "package.json"), "utf8"));

const readLock = () => JSON.parse(readFileSync(join(PROJECT, "package-lock.json"), "utf8")).packages;

/** Packs the project, and has npm install the tarball with scripts off. Its dependencies come from this checkout's copies. */
async function install() {
  const place = makeHome();
  const source = place.folder("source");
  const filter = (path) => !/(^|[/\\])(node_modules|\.git)$/.test(relative(PROJECT, path));
  cpSync(PROJECT, source, { recursive: true, filter });
  // npm 10 runs `prepare` in spite of --ignore-scripts.
  place.write("source/package.json", JSON.stringify({ ...manifest, scripts: {} }));

  const tools = { cwd: place.path, extendEnv: false, env: { HOME: place.path, PATH: process.env.PATH } };
  const flags = ["--ignore-scripts", "--offline", "--no-update-notifier", "--no-audit", "--silent"];
  const { stdout: tarball } = await execa("npm", ["pack", source, ...flags], tools);
  const needed = Object.entries(readLock()).flatMap(([path, { dev }]) => (path && !dev ? path : []));
  const dependencies = needed.map((path, i) => ({ path, tarball: join(place.path, `dependency-${i}.tar`) }));
  for (const each of dependencies)
    await execa("tar", ["-cf", each.tarball, "-C", dirname(join(PROJECT, each.path)), basename(each.path)]);
  place.write("app/package.json", "{}");
  const tarballs = [join(place.path, tarball), ...dependencies.map((each) => each.tarball)];
  await execa("npm", ["install", ...tarballs, ...flags], { ...tools, cwd: join(place.path, "app") });
  return {
    ah: join(place.path, "app/node_modules/.bin/ah"),
    folder: join(place.path, "app/node_modules", manifest.name),
  };
}

test("nothing that users install has an install script, or is compiled by npm", () => {
  const lock = readLock();
  expect(Object.keys(lock).filter((path) => path && !lock[path].dev && lock[path].hasInstallScript)).toEqual([]);
  // npm 10 goes by the lock file, and would run node-gyp without this. npm drops the line when it rewrites the file: put it back.
  expect(lock["node_modules/better-sqlite3"].gypfile).toBe(false);
});

test("the package holds a program that can be run, and the licences of the code in it", async () => {
  const { ah, folder } = await install();
  expect(readFileSync(ah, "utf8")).toMatch(/^#!\/usr\/bin\/env node\n/);
  expect(statSync(ah).mode & 0o111).toBe(0o111);
  expect(existsSync(join(folder, "LICENSE"))).toBe(true);
  expect(existsSync(join(folder, "src"))).toBe(false);

  const notices = readFileSync(join(folder, "dist/THIRD-PARTY-LICENSES.txt"), "utf8").split(/^-{80}\n/m);
  for (const name of ["ink", "react", "execa", "fuse.js", "highlight.js"]) {
    expect(notices.find((notice) => notice.startsWith(`${name} `))).toMatch(/copyright/i);
  }
});

test("installed, it indexes a history large enough for workers and finds what is in it", async () => {
  const { ah } = await install();
  const home = makeHome();
  const { needles, sessions } = makeHistory(home.path, 150);
  const run = (...args) => execa(process.execPath, [ah, ...args], { cwd: home.path, env: home.env, extendEnv: false });

  await run("sync");
  expect((await run("log", "-a", "--json")).stdout.split("\n")).toHaveLength(sessions);
  const [{ text, kind, path }] = needles;
  const [hit] = (await run("search", text, "-a", "--json")).stdout.split("\n");
  expect(JSON.parse(hit)).toMatchObject({ kind, path: join(home.path, path) });
});

test("installed, it searches the demo, prints the command on Enter and leaves nothing behind", async () => {
  const { ah } = await install();
  const home = makeHome();
  const pty = openPty(home, ["--demo"], { entry: ah, env: { TMPDIR: home.folder("tmp") } });

  pty.type("autocannon");
  await pty.waitFor(/Cache forecasts per station.*codex resume/s, 60_000);
  pty.type(KEYS.enter);
  expect(await pty.exited).toMatchObject({ exitCode: 0 });
  expect(pty.terminal.buffer.active.type).toBe("normal");
  expect(pty.screen()).toMatch(/codex'? '?resume/);
  expect(readdirSync(home.path, { recursive: true }).sort()).toEqual(["bin", "tmp"]);
});

/** A project that depends on the package and on nothing else. */
async function consumer() {
  const { folder } = await install();
  const project = makeHome();
  symlinkSync(folder, join(project.folder("node_modules"), manifest.name));
  const node = (args, env = project.env) => execa(process.execPath, args, { cwd: project.path, env, extendEnv: false });
  return { project, node };
}

test("installed, the library's example passes the type checker and runs", async () => {
  const { project, node } = await consumer();
  const [, example] = /```ts\n(.*?)```/s.exec(readFileSync(join(PROJECT, "docs/library.md"), "utf8"));
  project.write("example.mts", example);
  project.write(
    "wrong.cts",
    'import { openHistory } from "ah-tui";\nopenHistory().then((h) => h.sessions({ state: "x" }));',
  );
  const tsc = (file) => node([TSC, "--strict", "--module", "nodenext", "--target", "es2022", file]);
  await tsc("example.mts");
  await expect(tsc("wrong.cts")).rejects.toThrow(/wrong.cts\(2,.*"x"/);

  const home = makeHome({ fixture: "demo" });
  for (const agent of ["claude", "codex"]) renameSync(join(home.path, `_${agent}`), join(home.path, `.${agent}`));
  const { stdout, stderr } = await node(["example.mjs"], home.env);
  expect(stdout).toMatch(/^(\w+ .+\n){3}(\$ .*\n)*\$ .*autocannon.*p9[59]/s);
  expect(stderr).toBe("");
});

test("installed, the library indexes a history large enough for workers, and leaves its host as it was", async () => {
  const { node } = await consumer();
  const home = makeHome();
  const { needles, sessions } = makeHistory(home.path, 150);
  const program = `
    const state = () => JSON.stringify([process.env, process.eventNames(), process.exitCode]);
    const before = state();
    const { openHistory } = await import("ah-tui");
    const history = await openHistory();
    const [match] = await history.search(${JSON.stringify(needles[0].text)});
    const count = (await history.sessions()).length;
    await history.close();
    // One that is never closed does not hold the program either.
    await openHistory();
    const same = state() === before;
    console.log(JSON.stringify({ count, path: match.session.path, same }));`;
  const { stdout, stderr } = await node(["--input-type=module", "-e", program], home.env);
  expect(JSON.parse(stdout)).toEqual({ count: sessions, path: join(home.path, needles[0].path), same: true });
  expect(stderr).toBe("");
});
