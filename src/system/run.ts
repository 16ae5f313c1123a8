import { closeSync, createReadStream, createWriteStream } from "node:fs";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import type { Options } from "execa";
import type { ServerRequest } from "../agents/writer.ts";
import type { Env, Host } from "../config/host.ts";
import { sanitizeLine, shorten } from "../model/safe-text.ts";
import { describeError, UserError } from "../model/user-error.ts";
import { adaptToBatchFile } from "./batch-file.ts";
import { findProgram, listVariableNames } from "./find-program.ts";
import { forwardSignals } from "./forward-signals.ts";
import { isFolder } from "./is-folder.ts";
import type { Launch } from "./launch.ts";
import { openTerminalForChild } from "./terminal-device.ts";

type ProcessExit = Readonly<{ exitCode?: number; signal?: NodeJS.Signals; cause?: unknown }>;

function buildEnvironment(launch: Launch, host: Host): Env {
  const env = { ...host.env };
  const changes = launch.cwd === null ? launch.env : { ...launch.env, PWD: launch.cwd };
  for (const [name, value] of Object.entries(changes)) {
    for (const spelling of listVariableNames(name, host)) delete env[spelling];
    if (value !== null) env[name] = value;
  }
  return env;
}

function createStartError(launch: Launch, reason: string): UserError {
  return new UserError(sanitizeLine(`Cannot start ${launch.program}: ${reason}.`));
}

/** Checks that a program can be started, and returns the function that starts it. */
export async function prepareLaunch(launch: Launch, host: Host) {
  const file = findProgram(launch.program, host);
  if (file === undefined) throw createStartError(launch, "no such program. Install it, or add its folder to PATH");
  if (launch.cwd !== null && !isFolder(launch.cwd)) {
    throw createStartError(launch, `the folder ${launch.cwd} is gone. Choose another folder`);
  }
  const command = adaptToBatchFile({ file, args: launch.args }, host);
  const { execa } = await import("execa");
  const cwd = launch.cwd ?? (isFolder(host.cwd) ? host.cwd : host.home);
  const common = { cwd, env: buildEnvironment(launch, host), extendEnv: false, reject: false, cleanup: false };
  return (options: Options) => {
    try {
      return execa(command.file, command.args, { ...common, ...options });
    } catch (error) {
      throw createStartError(launch, describeError(error));
    }
  };
}

/** The status that a shell would report. */
function getExitStatus(launch: Launch, { exitCode, signal, cause }: ProcessExit): number {
  if (signal !== undefined) return 128 + constants.signals[signal];
  if (exitCode !== undefined && exitCode >= 0) return exitCode;
  throw createStartError(launch, `${describeError(cause)}. Check that it runs from your shell`);
}

async function runInForeground(launch: Launch, host: Host, options: Options, onStart?: () => void): Promise<number> {
  const start = await prepareLaunch(launch, host);
  let child: ReturnType<typeof start>;
  const stopForwarding = forwardSignals(() => child);
  try {
    child = start({ stderr: "inherit", windowsHide: false, forceKillAfterDelay: false, ...options });
    if (child.pid !== undefined) onStart?.();
    return getExitStatus(launch, await child);
  } finally {
    stopForwarding();
  }
}

/** Hands the terminal over and waits. Returns the exit status. `onStart` fires once the program has started. */
export async function runInTerminal(launch: Launch, host: Host, onStart?: () => void): Promise<number> {
  const fd = openTerminalForChild("input", host);
  const stdin = fd === undefined ? "inherit" : createReadStream("", { fd, autoClose: false });
  try {
    return await runInForeground(launch, host, { stdin, stdout: "inherit" }, onStart);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** Like `runInTerminal`, for a program that shows the text on its standard input. */
export async function showInTerminal(launch: Launch, input: string | Readable, host: Host): Promise<number> {
  const fd = openTerminalForChild("output", host);
  const stdout = fd === undefined ? "inherit" : createWriteStream("", { fd, autoClose: false });
  try {
    return await runInForeground(launch, host, { input, stdout });
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** Like `runInTerminal`, for a program that reads lines, draws its own interface and prints lines. */
export async function askInTerminal(launch: Launch, input: string, host: Host) {
  const lines: string[] = [];
  function* collectLine(line: unknown) {
    lines.push(String(line));
    yield line;
  }
  return { status: await runInForeground(launch, host, { input, stdout: collectLine }), lines };
}

/** Runs a program without the terminal and returns its output. If it fails, the error includes the output. */
export async function runQuietly(launch: Launch, host: Host): Promise<string> {
  const start = await prepareLaunch(launch, host);
  const result = await start({ stdin: "ignore", all: true, timeout: 60_000 });
  const status = getExitStatus(launch, result);
  if (status === 0) return String(result.all ?? "");
  const output = result.timedOut ? "timed out after a minute" : shorten(sanitizeLine(String(result.all ?? "")), 400);
  throw new UserError(`${sanitizeLine(launch.program)} failed with status ${status}${output ? `: ${output}` : "."}`);
}

/** Starts a server, and ends it once it has answered. A failure is ignored, since the request is optional. */
export async function sendRequest(program: Omit<Launch, "args">, request: ServerRequest, host: Host): Promise<void> {
  const start = await prepareLaunch({ ...program, args: request.args }, host).catch(() => undefined);
  const child = start?.({ stdin: "pipe", stderr: "ignore", timeout: 20_000 });
  if (!child?.stdout) return;
  child.stdin?.write(request.input);
  const { createInterface } = await import("node:readline");
  createInterface(child.stdout).on("line", (line) => request.isAnswer(line) && child.stdin?.end());
  await child;
}

/** Whether a program accepted the input. Its output is not awaited, since a clipboard tool leaves a child running. */
export async function pipeToProgram(launch: Launch, input: Uint8Array, host: Host): Promise<boolean> {
  const start = await prepareLaunch(launch, host);
  const { exitCode } = await start({ input, stdout: "ignore", stderr: "ignore", timeout: 3000 });
  return exitCode === 0;
}
