/** One connection to the `ah` of another machine. Every failure names the machine. */
import type { Host } from "../../config/host.ts";
import type { Remote } from "../../config/settings.ts";
import { toRemoteFolder } from "../../history/remote-names.ts";
import { asText, type Json } from "../../model/json.ts";
import { sanitizeLine, shorten } from "../../model/safe-text.ts";
import { describeError, UserError } from "../../model/user-error.ts";
import { openPipe, type SshPipe } from "../../system/ssh.ts";
import { decodeRemoteMessage, encodeRemoteMessage, PROTOCOL, SERVE } from "./wire.ts";

const SSH_FAILED = 255;
const NOT_STARTED = [126, 127];
const SAME_VERSION = "Install the same version of ah on both machines.";

/** What `env` prints when it cannot find the interpreter of a script. */
const NO_NODE = /\benv: .*\bnode\W{0,2}:/;

function adviseOnStart({ name, ahPath }: Remote, errors: string): string {
  const setting = `ah_path under [remotes.${name}] in ~/.ahrc`;
  if (NO_NODE.test(errors))
    return `ah is there, but node is not on the PATH that ssh gives. Set ${setting} to the absolute path of ah, and link node into that folder if it has none.`;
  return ahPath.includes("/")
    ? `Check that ${setting} is what "command -v ah" prints there.`
    : `Install it there, or set ${setting}.`;
}

function explainDisconnect(remote: Remote, { status, errors }: Awaited<SshPipe["ended"]>, greeted: boolean) {
  const { host, ahPath } = remote;
  const last = shorten(sanitizeLine(errors.trim().split("\n").at(-1) ?? ""), 200).replace(/\.$/, "");
  const said = last || (status === undefined ? "ssh was stopped" : `status ${status}`);
  if (greeted) return `the connection ended early (${said}). Try again.`;
  if (status === SSH_FAILED || status === undefined) return `${said}. Check that this works: ssh ${host}`;
  if (NOT_STARTED.includes(status)) return `cannot start ${ahPath} (${said}). ${adviseOnStart(remote, errors)}`;
  return `${ahPath} did not answer as this version does (${errors.includes(SERVE) ? "it is older" : said}). ${SAME_VERSION}`;
}

export class RemoteLink {
  readonly remote: Remote;
  readonly #pipe: Promise<SshPipe>;
  #greeted = false;

  /** `mayAsk` lets ssh use the terminal, for example to ask for a password. */
  constructor(remote: Remote, host: Host, mayAsk: boolean) {
    this.remote = remote;
    this.#pipe = openPipe(remote, [SERVE], host, mayAsk);
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    this.send({ type: "hello", protocol: PROTOCOL, cwd: toRemoteFolder(host.cwd, host), timeZone });
  }

  /** If it cannot be sent, `receive` says why. */
  send(message: Json): void {
    this.#use((pipe) => pipe.write(encodeRemoteMessage(message)));
  }

  close(): void {
    this.#use((pipe) => pipe.close());
  }

  createError(reason: string): UserError {
    return new UserError(sanitizeLine(`Remote '${this.remote.name}': ${reason}`));
  }

  createMalformedError(): UserError {
    return this.createError(`its answer makes no sense to this version. ${SAME_VERSION}`);
  }

  /** Returns the next message, which is untrusted data. */
  async receive(): Promise<Json> {
    const pipe = await this.#pipe.catch((error) => Promise.reject(this.createError(describeError(error))));
    for (;;) {
      const line = await pipe.lines.next();
      if (line.done) throw this.createError(explainDisconnect(this.remote, await pipe.ended, this.#greeted));
      const message = decodeRemoteMessage(line.value);
      if (message?.type === "error") throw this.createError(asText(message.text) ?? "it failed.");
      if (message && this.#greeted) return message;
      if (message?.type === "hello") this.#greet(message);
    }
  }

  #greet({ protocol, version }: Json): void {
    if (protocol !== PROTOCOL)
      throw this.createError(`it has ah ${asText(version)}, which cannot work with this one. ${SAME_VERSION}`);
    this.#greeted = true;
  }

  #use(work: (pipe: SshPipe) => void): void {
    this.#pipe.then(work, () => {});
  }
}
