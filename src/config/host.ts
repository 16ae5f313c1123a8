import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { attempt } from "../model/attempt.ts";
import { isForeignPath } from "../model/paths.ts";

export type Env = Readonly<Record<string, string | undefined>>;

/** The environment of one run. It is plain data, so that it can be sent to a worker. */
export type Host = Readonly<{ env: Env; home: string; cwd: string; platform: NodeJS.Platform }>;

export function getCurrentHost(): Host {
  // The shell's current folder may have been deleted, such as a removed worktree.
  const cwd = attempt(() => process.cwd()) ?? process.env.PWD ?? homedir();
  return { env: { ...process.env }, home: homedir(), cwd, platform: process.platform };
}

/** An absolute path from one that a person typed, which may start with `~`. */
export function expandPath(path: string, host: Host): string {
  return resolve(host.cwd, /^~($|[/\\])/.test(path) ? join(host.home, path.slice(1)) : path);
}

/** As `expandPath`, for a path that sessions may have recorded. One from another system stays as it is. */
export function expandRecordedPath(path: string, host: Host): string {
  const expanded = expandPath(path, host);
  return isForeignPath(path, host.platform) && !existsSync(expanded) ? path : expanded;
}

/** A folder of the XDG base directory specification, which says to ignore a relative value. */
export function getXdgFolder(host: Host, variable: string, fallback: string): string {
  const value = host.env[variable];
  return value && isAbsolute(value) ? value : join(host.home, fallback);
}

export function getCacheFolder(host: Host): string {
  return join(getXdgFolder(host, "XDG_CACHE_HOME", ".cache"), "ah");
}
