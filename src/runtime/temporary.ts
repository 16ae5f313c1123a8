import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Its input ends when the owner does. It sweeps twice, since an indexer can outlive its parent by a moment. */
const SWEEPER = `
const sweep = () => fs.rm(process.argv[1], { recursive: true, force: true, maxRetries: 5 }, () => {});
process.stdin.on("close", () => (sweep(), setTimeout(sweep, 2000))).resume();`;

export type TemporaryFolder = Readonly<{ path: string; remove(): void }>;

/**
 * A private folder that goes when this process ends, however it ends. A second process sees to that: children are ended
 * with SIGKILL, and a listener for Ctrl-C would have to wait for the search under way.
 */
export function temporaryFolder(prefix: string): TemporaryFolder {
  const path = realpathSync(mkdtempSync(join(tmpdir(), prefix)));
  const sweeper = process.getBuiltinModule("node:child_process").spawn(process.execPath, ["-e", SWEEPER, path], {
    env: { ...process.env, NODE_OPTIONS: undefined },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // Without it, the folder still goes at an ordinary exit.
  sweeper.on("error", () => {}).unref();
  const remove = () => {
    process.off("exit", remove);
    sweeper.stdin?.destroy();
    rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  };
  process.on("exit", remove);
  return { path, remove };
}
