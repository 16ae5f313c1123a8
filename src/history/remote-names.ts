/** How machines, and the sessions and folders on them, are named. */
import { isAbsolute, relative, resolve } from "node:path";
import { listAgentIds } from "../agents/roots.ts";
import { type AnyValues, checkValues, type Options } from "../command/options.ts";
import type { Host } from "../config/host.ts";
import type { Remote, Settings } from "../config/settings.ts";
import { suggestName } from "../model/nearest.ts";
import { isForeignPath } from "../model/paths.ts";
import { UserError } from "../model/user-error.ts";

export const REMOTE = {
  remote: { type: "list", value: "REMOTE", help: "Also look on this remote machine from ~/.ahrc; commas name several" },
  all_remotes: { type: "flag", short: "A", help: "Look in every folder, here and on every remote machine in ~/.ahrc" },
} as const satisfies Options;

export const isFullPath = (path: string) => /^(\/|[a-z]:\\)/i.test(path);

export function resolveRemote({ remotes }: Settings, name: string): Remote {
  const remote = remotes.find((each) => each.name === name);
  if (remote) return remote;
  const names = remotes.map((each) => each.name);
  const remedy = names.length > 0 ? `~/.ahrc has: ${names.join(", ")}` : `Add [remotes.${name}] with a host to ~/.ahrc`;
  throw new UserError(`Unknown remote '${name}'.${suggestName(name, names)} ${remedy}.`);
}

export function listRequestedRemotes({ remote, all_remotes }: AnyValues, settings: Settings): readonly Remote[] {
  const values = { remote, all_remotes };
  checkValues(REMOTE, values);
  if (values.remote?.length === 0) throw new UserError("--remote needs a name from ~/.ahrc, as in --remote dev.");
  const named = (values.remote ?? []).map((name) => resolveRemote(settings, name));
  return values.all_remotes ? settings.remotes : [...new Set(named)];
}

/** Splits `NAME:PATH` or `NAME:ID`. Where a machine is called after an agent, `NAME:ID` means the agent. */
export function parseRemoteSession(typed: string, settings: Settings): { remote: Remote; session: string } | undefined {
  const remote = settings.remotes.find(({ name }) => typed.startsWith(`${name}:`));
  if (!remote) return undefined;
  const session = typed.slice(remote.name.length + 1);
  const isAgent = listAgentIds(settings).includes(remote.name);
  return isAgent && !isFullPath(session) ? undefined : { remote, session };
}

/** Translates a folder for a remote machine. A path under the local home folder maps to the remote home folder. */
export function toRemoteFolder(typed: string, host: Host): string {
  if (/^~($|\/)/.test(typed) || isForeignPath(typed, host.platform)) return typed;
  const path = typed.startsWith("/") ? typed : resolve(host.cwd, typed);
  const inHome = relative(host.home, path);
  if (/^\.\.($|[/\\])/.test(inHome) || isAbsolute(inHome)) return path;
  return `~/${host.platform === "win32" ? inHome.replaceAll("\\", "/") : inHome}`;
}

const KEY_MARK = "\0";

/** A session's key, made distinct among all machines. */
export const toRemoteKey = (remote: string, key: string) => `${KEY_MARK}${remote}${KEY_MARK}${key}`;

export function splitKey(key: string): { remote: string | null; key: string } {
  const [, remote = "", ...rest] = key.split(KEY_MARK);
  return key.startsWith(KEY_MARK) ? { remote, key: rest.join(KEY_MARK) } : { remote: null, key };
}
