import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The script's input closes when its parent ends. It cleans up twice, since a worker can outlive its parent. */
const CLEANUP_SCRIPT = `
const sweep = () => fs.rm(process.argv[1], { recursive: true, force: true, maxRetries: 5 }, () => {});
process.stdin.on("close", () => (sweep(), setTimeout(sweep, 2000))).resume();`;

export type TemporaryFolder = Readonly<{ path: string; remove(): void }>;

/**
 * Creates a private folder that is removed however this process ends. A second process does that, because workers are ended
 * with SIGKILL, and a listener for Ctrl-C would have to wait for the search under way.
 */
export function createTemporaryFolder(prefix: string): TemporaryFolder {
  const path = realpathSync(mkdtempSync(join(tmpdir(), prefix)));
  const cleaner = process.getBuiltinModule("node:child_process").spawn(process.execPath, ["-e", CLEANUP_SCRIPT, path], {
    env: { ...process.env, NODE_OPTIONS: undefined },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // Without the second process, the folder is still removed at a normal exit.
  cleaner.on("error", () => {}).unref();
  const remove = () => {
    process.off("exit", remove);
    cleaner.stdin?.destroy();
    rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  };
  process.on("exit", remove);
  return { path, remove };
}
