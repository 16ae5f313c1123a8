/** Puts one question to a program, away from the terminal and from the user's files. */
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

async function answerOf(launch: Launch, { input, seconds }: Question, host: Host): Promise<string> {
  const start = await prepare(launch, host);
  // In a group of its own, so that what it starts ends with it and cannot hold its output open.
  const detached = host.platform !== "win32";
  const child = start({ input, detached, maxBuffer: MOST_OUTPUT });
  const end = () => {
    try {
      if (detached && child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
      else child.kill("SIGKILL");
    } catch {
      // It has ended already.
    }
  };
  let stopped: string | undefined;
  const stop = (reason: string) => {
    stopped = reason;
    end();
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const interrupt = () => stop("it was interrupted");
  const timer = setTimeout(stop, seconds * 1000, `it gave no answer in ${counted(seconds, "second")}`);
  child.once("exit", end);
  for (const signal of ENDINGS) process.on(signal, interrupt);
  const { failed, isMaxBuffer, exitCode, signal, cause, stdout, stderr } = await child;
  clearTimeout(timer);
  for (const signal of ENDINGS) process.off(signal, interrupt);
  if (stopped) throw new UserError(stopped);
  if (isMaxBuffer) throw new UserError("its answer was too long");
  if (!failed) return String(stdout);
  const said = shorten(safeLine(String(stderr || stdout || "")), 200);
  const ending = signal ?? (exitCode === undefined ? reasonOf(cause) : `status ${exitCode}`);
  throw new UserError(`it failed with ${ending}${said && ` (${said})`}`);
}

/** Its standard output. It runs in an empty folder, which is removed afterwards. */
export async function askApart(launch: Omit<Launch, "cwd">, question: Question, host: Host): Promise<string> {
  const cwd = await mkdtemp(join(tmpdir(), "ah-ask-"));
  try {
    return await answerOf({ ...launch, cwd, env: { ...launch.env, OLDPWD: null } }, question, host);
  } finally {
    await rm(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}
