/** Runs a program on one input, without access to the terminal and outside the user's folders. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Host } from "../config/host.ts";
import { pluralize } from "../model/amounts.ts";
import { attempt } from "../model/attempt.ts";
import { sanitizeLine, shorten } from "../model/safe-text.ts";
import { describeError, UserError } from "../model/user-error.ts";
import type { Launch } from "./launch.ts";
import { prepareLaunch } from "./run.ts";

const MAX_OUTPUT_BYTES = 256 * 1024;
const EXIT_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export type ProgramRequest = Readonly<{ input: string; seconds: number }>;

async function readOutput(launch: Launch, request: ProgramRequest, host: Host, ended: AbortSignal): Promise<string> {
  const { input, seconds } = request;
  const start = await prepareLaunch(launch, host);
  ended.throwIfAborted();
  // The child gets its own process group, so that its descendants are killed too and cannot hold its output open.
  const detached = host.platform !== "win32";
  const child = start({ input, detached, maxBuffer: MAX_OUTPUT_BYTES });
  // It may have ended already.
  const kill = () =>
    attempt(() => (detached && child.pid ? process.kill(-child.pid, "SIGKILL") : child.kill("SIGKILL")));
  let stopped = false;
  const stop = () => {
    stopped = true;
    kill();
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const timer = setTimeout(stop, seconds * 1000);
  ended.addEventListener("abort", stop);
  child.once("exit", kill);
  const { failed, isMaxBuffer, exitCode, signal, cause, stdout, stderr } = await child;
  clearTimeout(timer);
  ended.removeEventListener("abort", stop);
  ended.throwIfAborted();
  if (isMaxBuffer) throw new UserError("its answer was too long");
  if (stopped) throw new UserError(`it gave no answer in ${pluralize(seconds, "second")}`);
  if (!failed) return String(stdout);
  const said = shorten(sanitizeLine(String(stderr || stdout || "")), 200);
  const ending = signal ?? (exitCode === undefined ? describeError(cause) : `status ${exitCode}`);
  throw new UserError(`it failed with ${ending}${said && ` (${said})`}`);
}

/** Runs a program in an empty folder and returns its stdout. A signal ends `ah` only once both are cleaned up. */
export async function runIsolated(launch: Omit<Launch, "cwd">, question: ProgramRequest, host: Host): Promise<string> {
  const cwd = await mkdtemp(join(tmpdir(), "ah-ask-"));
  const ending = new AbortController();
  const end = (signal: NodeJS.Signals) => ending.abort(signal);
  for (const signal of EXIT_SIGNALS) process.on(signal, end);
  try {
    return await readOutput({ ...launch, cwd, env: { ...launch.env, OLDPWD: null } }, question, host, ending.signal);
  } finally {
    await rm(cwd, { recursive: true, force: true, maxRetries: 3 }).finally(() => {
      for (const signal of EXIT_SIGNALS) process.off(signal, end);
      if (ending.signal.aborted) process.kill(process.pid, ending.signal.reason);
    });
  }
}
