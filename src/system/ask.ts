/** Runs a program on one input, without access to the terminal and outside the user's folders. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Host } from "../config/host.ts";
import { counted } from "../model/amounts.ts";
import { safeLine, shorten } from "../model/safe-text.ts";
import { reasonOf, UserError } from "../model/user-error.ts";
import type { Launch } from "./launch.ts";
import { prepare } from "./run.ts";

const MOST_OUTPUT = 256 * 1024;
const ENDINGS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export type Question = Readonly<{ input: string; seconds: number }>;

async function answerOf(launch: Launch, { input, seconds }: Question, host: Host, ended: AbortSignal): Promise<string> {
  const start = await prepare(launch, host);
  ended.throwIfAborted();
  // The child gets its own process group, so that its descendants are killed too and cannot hold its output open.
  const detached = host.platform !== "win32";
  const child = start({ input, detached, maxBuffer: MOST_OUTPUT });
  const kill = () => {
    try {
      if (detached && child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
      else child.kill("SIGKILL");
    } catch {
      // It has ended already.
    }
  };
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
  if (stopped) throw new UserError(`it gave no answer in ${counted(seconds, "second")}`);
  if (!failed) return String(stdout);
  const said = shorten(safeLine(String(stderr || stdout || "")), 200);
  const ending = signal ?? (exitCode === undefined ? reasonOf(cause) : `status ${exitCode}`);
  throw new UserError(`it failed with ${ending}${said && ` (${said})`}`);
}

/** Runs a program in an empty folder and returns its stdout. A signal ends `ah` only once both are cleaned up. */
export async function askApart(launch: Omit<Launch, "cwd">, question: Question, host: Host): Promise<string> {
  const cwd = await mkdtemp(join(tmpdir(), "ah-ask-"));
  const ending = new AbortController();
  const end = (signal: NodeJS.Signals) => ending.abort(signal);
  for (const signal of ENDINGS) process.on(signal, end);
  try {
    return await answerOf({ ...launch, cwd, env: { ...launch.env, OLDPWD: null } }, question, host, ending.signal);
  } finally {
    await rm(cwd, { recursive: true, force: true, maxRetries: 3 }).finally(() => {
      for (const signal of ENDINGS) process.off(signal, end);
      if (ending.signal.aborted) process.kill(process.pid, ending.signal.reason);
    });
  }
}
