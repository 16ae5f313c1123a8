import {
  appendFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { inject, onTestFinished, vi } from "vitest";
import { openDatabase } from "../../src/runtime/sqlite.ts";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
export const AH = join(PROJECT, "dist/ah.js");

export const toJsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** Copies a fixture. `NAME.sql` becomes the database `NAME`, and `@HOME@` in any text file the home folder. */
function layOut(fixture, home) {
  cpSync(fixture, home, { recursive: true });
  for (const name of readdirSync(home, { recursive: true, encoding: "utf8" })) {
    const file = join(home, name);
    const content = statSync(file).isFile() ? readFileSync(file, "utf8") : "";
    if (content.includes("@HOME@")) writeFileSync(file, content.replaceAll("@HOME@", home));
    if (!name.endsWith(".sql")) continue;
    openDatabase(file.slice(0, -".sql".length), {}).exec(readFileSync(file, "utf8")).close();
    rmSync(file);
  }
}

/** A home folder that is removed after the test, with a clean environment and a private `PATH`. */
export function makeHome({ fixture = "", env: extra = {} } = {}) {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "ah-test-")));
  appendFileSync(inject("homes"), `${path}\n`);
  // An indexing process outlives a killed browser by a moment.
  onTestFinished(() => vi.waitFor(() => rmSync(path, { recursive: true, force: true }), 10_000));
  if (fixture) layOut(join(PROJECT, "fixtures", fixture), path);
  const bin = join(path, "bin");
  mkdirSync(bin);
  // Most tests inspect the vault or remove files right after a command, so no background process may keep running.
  const quiet = { AH_BACKGROUND_BACKUP: "0" };
  const env = { HOME: path, PATH: bin, LANG: "C.UTF-8", TZ: "UTC", TERM: "xterm-256color", ...quiet, ...extra };

  const folder = (name) => {
    mkdirSync(join(path, name), { recursive: true });
    return join(path, name);
  };
  const write = (name, content, options = {}) => {
    folder(dirname(name));
    writeFileSync(join(path, name), Array.isArray(content) ? toJsonLines(content) : content, options);
    return join(path, name);
  };
  const run = (args, options = {}) =>
    execa(process.execPath, [AH, ...args], {
      cwd: path,
      extendEnv: false,
      reject: false,
      ...("input" in options ? {} : { stdin: "ignore" }),
      ...options,
      env: { ...env, ...options.env },
    });

  return {
    path,
    env,
    host: { env, home: path, cwd: path, platform: process.platform },
    folder,
    /** Writes text, bytes or a list of JSON rows, and returns the file's full path. */
    write,
    append: (name, content) =>
      appendFileSync(join(path, name), Array.isArray(content) ? toJsonLines(content) : content),
    /** Puts a stand-in program, written in JavaScript, on the private `PATH`. */
    program: (name, source) => write(`bin/${name}`, `#!${process.execPath}\n${source}\n`, { mode: 0o755 }),
    /** Runs the built `ah`. */
    run,
    /** Runs it with `--json` and returns the rows. */
    json: async (args, options = {}) => {
      const { stdout, stderr, exitCode } = await run([...args, "--json"], options);
      if (exitCode !== 0) throw new Error(`ah ${args.join(" ")} exited ${exitCode}: ${stderr}`);
      return stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    },
  };
}
