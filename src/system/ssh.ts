/** Runs `ah` on another machine through the system's `ssh`. The remote login shell parses every argument. */
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { Host } from "../config/host.ts";
import type { Remote } from "../config/settings.ts";
import { type Launch, quotePosix } from "./launch.ts";
import { prepareLaunch } from "./run.ts";

/** The first argument of an `ah` whose other arguments are percent-encoded. */
export const ESCAPED = "--escaped";

/** Characters that some shell would interpret. zsh expands a word that starts with `=`. */
const SPECIAL = /[^\w./:=-]|^=/gu;
const EMPTY_WORD = "%";
const KEPT_ERROR_LENGTH = 2000;

const percentEncode = (text: string) => Buffer.from(text).toString("hex").replace(/../g, "%$&");

export function unescapeWords(words: readonly string[]): string[] {
  return words.map((word) => (word === EMPTY_WORD ? "" : decodeURIComponent(word)));
}

/**
 * With nvm and similar tools, `node` is in the same folder as `ah` but not on the `PATH` that ssh provides. `sh` adds
 * that folder, since login shells differ in how they set a variable.
 */
const WITH_OWN_FOLDER = `/bin/sh -c 'PATH="\${0%/*}:$PATH" exec "$0" "$@"'`;

function createSshLaunch({ host, ahPath }: Remote, options: readonly string[], words: readonly string[]): Launch {
  const escaped = words.map((word) => word.replace(SPECIAL, percentEncode) || EMPTY_WORD);
  const args = escaped.some((word) => word.includes("%")) ? [ESCAPED, ...escaped] : escaped;
  const program = /^[\w./-]+$/.test(ahPath) ? ahPath : quotePosix(ahPath);
  const command = [...(ahPath.startsWith("/") ? [WITH_OWN_FOLDER] : []), program, ...args].join(" ");
  return { program: "ssh", args: [...options, "--", host, command], cwd: null, env: {} };
}

/** Runs `ah WORDS` on the remote machine, attached to this terminal. */
export function createRemoteLaunch(remote: Remote, words: readonly string[]): Launch {
  return createSshLaunch(remote, ["-t"], words);
}

export type SshPipe = Readonly<{
  lines: AsyncIterator<string>;
  write(text: string): void;
  /** `errors` is the end of its standard error. */
  ended: Promise<Readonly<{ status: number | undefined; errors: string }>>;
  close(): void;
}>;

/** Overrides the parts of a host's ssh configuration that are meant for logins: its command and port forwarding. */
const FOR_DATA = ["RemoteCommand=none", "ClearAllForwardings=yes", "ConnectTimeout=15", "ServerAliveInterval=15"];

/** Runs `ah WORDS` remotely over pipes. ssh can prompt for a password or a host key only with `mayAsk`. */
export async function openPipe(
  remote: Remote,
  words: readonly string[],
  host: Host,
  mayAsk: boolean,
): Promise<SshPipe> {
  const options = [...FOR_DATA, ...(mayAsk ? [] : ["BatchMode=yes"])].flatMap((option) => ["-o", option]);
  // The ssh for a jump host does not inherit BatchMode, so the terminal is taken away as well.
  const detached = !mayAsk && host.platform !== "win32";
  const start = await prepareLaunch(createSshLaunch(remote, ["-T", ...options], words), host);
  const child = start({ buffer: false, detached });
  let errors = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    errors = (errors + text).slice(-KEPT_ERROR_LENGTH);
  });
  return {
    lines: createInterface({ input: child.stdout ?? Readable.from([]) })[Symbol.asyncIterator](),
    write: (text) => void child.stdin?.write(text),
    ended: child.then(({ exitCode }) => ({ status: exitCode, errors })),
    close() {
      child.kill();
      // A process that ssh started, such as a proxy, may keep these streams open.
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
    },
  };
}
