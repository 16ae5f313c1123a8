import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { AGENTS } from "../agents/registry.ts";
import type { Context } from "../config/context.ts";
import type { Env, Host } from "../config/host.ts";
import { NO_SETTINGS } from "../config/settings.ts";
import { describeError, UserError } from "../model/user-error.ts";
import { createTemporaryFolder, type TemporaryFolder } from "../runtime/temporary.ts";

/** The home folder that the fixture's records name, with an agent's folder in it. */
const RECORDED_HOME = /\/home\/demo(?:\/(\.\w+))?/g;
const MAIN_PROJECT = "code/tidewatch";
const NEWEST_AGE = 4 * 60_000;
const TIMESTAMP = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z/g;

type FixtureFile = Readonly<{ path: string; text: string }>;

export type Demo = Readonly<{ context: Context; remove(): void }>;

function readFixture(fixture: string): FixtureFile[] {
  return readdirSync(fixture, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((file) => ({
      // A leading underscore stands for a dot: neither git nor npm will carry a folder named `.git`.
      path: relative(fixture, file).replace(/(^|[/\\])_/g, "$1."),
      text: readFileSync(file, "utf8"),
    }));
}

/** Returns -Infinity if the text has no timestamp. */
const findLastTimestamp = (text: string) => Math.max(...(text.match(TIMESTAMP) ?? []).map(Date.parse));

function writeFixture(files: readonly FixtureFile[], home: string, now: number): void {
  const shift = now - NEWEST_AGE - Math.max(...files.map(({ text }) => findLastTimestamp(text)));
  for (const { path, text } of files) {
    const moved = text
      .replace(TIMESTAMP, (time) => new Date(Date.parse(time) + shift).toISOString())
      .replace(/(?<="resets_at":)\d+/g, (seconds) => String(Number(seconds) + Math.round(shift / 1000)))
      // This process stands in for the agents, so that their sessions are live for as long as the demo runs.
      .replace('"pid": 0', `"pid": ${process.pid}`)
      .replace(RECORDED_HOME, (_, folder = "") => JSON.stringify(join(home, folder)).slice(1, -1));
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), moved);
    // The newest files are indexed first, so the first row is the right one from the first frame on.
    const seconds = findLastTimestamp(moved) / 1000;
    if (Number.isFinite(seconds)) utimesSync(join(home, path), seconds, seconds);
  }
}

/** No variable in this environment points to the user's own history, index or vault. */
function createDemoEnv(env: Env, home: string): Env {
  const variables = new Set(AGENTS.flatMap((agent) => agent.variables));
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !variables.has(name))),
    HOME: home,
    XDG_CACHE_HOME: join(home, ".cache"),
    XDG_DATA_HOME: join(home, ".local/share"),
  };
}

function makeTemporaryHome(): TemporaryFolder {
  try {
    return createTemporaryFolder("ah-demo-");
  } catch (error) {
    throw new UserError(`Cannot make a folder for the demo: ${describeError(error)}. Set TMPDIR to a writable folder.`);
  }
}

/** Copies the demo history into a temporary home folder. The default `fixture` is relative to the bundle in `dist/`. */
export function openDemo(host: Host, now: number, fixture = new URL("../fixtures/demo", import.meta.url)): Demo {
  const files = readFixture(fileURLToPath(fixture));
  const { path: home, remove } = makeTemporaryHome();
  writeFixture(files, home, now);
  const demoHost = { ...host, env: createDemoEnv(host.env, home), home, cwd: join(home, MAIN_PROJECT) };
  const settings = { ...NO_SETTINGS, vault: { ...NO_SETTINGS.vault, enabled: false } };
  return { context: { host: demoHost, settings }, remove };
}
