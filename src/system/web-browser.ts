import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Host } from "../config/host.ts";
import { findProgram } from "./find-program.ts";
import { prepareLaunch } from "./run.ts";
import { splitArguments } from "./split-arguments.ts";

/** A newly started browser runs until its window closes, so this waits only long enough to see an early failure. */
const EARLY_FAILURE_MS = 1000;

function listOpeners({ env, platform }: Host): string[][] {
  const chosen = env.BROWSER?.split(platform === "win32" ? ";" : ":").map(splitArguments) ?? [];
  if (platform === "darwin") return [...chosen, ["open"]];
  if (platform === "win32") return [...chosen, ["rundll32", "url.dll,FileProtocolHandler"]];
  if (env.WSL_DISTRO_NAME) return [...chosen, ["wslview"], ["xdg-open"]];
  return env.DISPLAY || env.WAYLAND_DISPLAY ? [...chosen, ["xdg-open"]] : chosen;
}

/** Whether `BROWSER`, or else the system's default program, opened the file. */
export async function openInWebBrowser(path: string, host: Host): Promise<boolean> {
  const address = pathToFileURL(path).href;
  for (const [program, ...words] of listOpeners(host)) {
    if (!program || findProgram(program, host) === undefined) continue;
    const placed = words.some((word) => word.includes("%s")) ? words : [...words, "%s"];
    const args = placed.map((word) => word.replaceAll("%s", () => address));
    const start = await prepareLaunch({ program, args, cwd: null, env: {} }, host);
    const child = start({ stdio: "ignore", detached: true });
    child.unref();
    const waiting = new AbortController();
    const ended = child.then(({ exitCode }) => exitCode === 0);
    const opened = await Promise.race([ended, sleep(EARLY_FAILURE_MS, true, { signal: waiting.signal })]);
    waiting.abort();
    if (opened) return true;
  }
  return false;
}
