import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { makeHistory, makeTinyHistory } from "./history/make.js";
import { measureFolderSize } from "./sizes.js";
import { getTargets } from "./targets.js";
import { timeProgram } from "./timing.js";

export const AH = fileURLToPath(new URL("../dist/ah.js", import.meta.url));

function prepareHistory(home, sessions, tiny) {
  if (existsSync(join(home, "truth.json"))) {
    const truth = JSON.parse(readFileSync(join(home, "truth.json"), "utf8"));
    if (tiny !== Boolean(truth.tiny)) throw new Error(`${home} was written ${tiny ? "without" : "with"} --tiny.`);
    if (sessions === undefined || sessions === truth.sessions) return truth;
    throw new Error(`${home} holds ${truth.sessions} sessions, not ${sessions}. Choose another folder.`);
  }
  if (existsSync(home) && readdirSync(home).length > 0) {
    throw new Error(`${home} holds other files. Give --history a new or empty folder.`);
  }
  console.error(`Writing the history to ${home}`);
  return tiny ? makeTinyHistory(home, sessions ?? 100_000) : makeHistory(home, sessions ?? 2000);
}

/** The same history and index, seen from a home whose settings turn the vault off. The history's own folder is not written to. */
function createNoVaultEnv(env, home) {
  mkdirSync(home);
  writeFileSync(join(home, ".ahrc"), "[vault]\nenabled = false\n");
  return { ...env, HOME: home, CLAUDE_CONFIG_DIR: join(env.HOME, ".claude"), CODEX_HOME: join(env.HOME, ".codex") };
}

/** The history, the right answers about it, and a clean environment whose index and vault are temporary. */
export function openWorkspace({ history, real, sessions, runs, only = "", tiny = false }) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "ah-bench-")));
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  // npm runs scripts in the project's root, and says in INIT_CWD where the person was.
  const home = (real ?? history) ? resolve(process.env.INIT_CWD ?? "", real ?? history) : join(scratch, "home");
  const [cache, data] = [join(scratch, "cache"), join(scratch, "data")];
  const terminal = { TERM: "xterm-256color", LANG: "C.UTF-8", TZ: "UTC" };
  const env = { ...terminal, HOME: home, PATH: join(scratch, "bin"), XDG_CACHE_HOME: cache, XDG_DATA_HOME: data };
  env.XDG_STATE_HOME = join(scratch, "state");
  mkdirSync(env.PATH);
  symlinkSync(execFileSync("which", ["git"], { encoding: "utf8" }).trim(), join(env.PATH, "git"));
  // A background backup would slow the next command, and fill the vault before that is measured.
  env.AH_BACKGROUND_BACKUP = "0";
  const node = (args, given = env) => timeProgram(process.execPath, args, { cwd: home, env: given });
  const listSources = () => [join(home, ".claude/projects"), join(home, ".codex/sessions")].filter(existsSync);
  const truth = real ? { bytes: measureFolderSize(listSources()[0]) } : prepareHistory(home, sessions, tiny);

  return {
    home,
    scratch,
    cache,
    data,
    env,
    noVault: createNoVaultEnv(env, join(scratch, "no-vault")),
    runs,
    truth,
    targets: getTargets(truth),
    sources: listSources(),
    /** Keeps the rows of a table whose first cell matches `--only`. */
    select: (rows) => rows.filter(([name]) => new RegExp(only).test(name)),
    node,
    ah: (args, given) => node([AH, ...args], given),
    /** Resets to a first run: no index, no code cache and no vault. */
    dropIndex() {
      for (const folder of [cache, data]) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
