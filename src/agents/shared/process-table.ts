/** Reads other processes' command lines and folders: from `/proc` on Linux, and from `ps` and `lsof` elsewhere. */

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename } from "node:path";
import type { Env } from "../../config/host.ts";
import { attempt } from "../../model/attempt.ts";
import { readStatFields } from "./processes.ts";

/** `program` is the name of its executable or, under an interpreter, of its script. */
export type ProcessInfo = Readonly<{
  pid: number;
  parent: number;
  program: string;
  words: readonly string[];
  /** Equal for processes with the same controlling terminal, and null for one that has none. */
  terminal: string | null;
}>;
export type ProcessLookup = (pid: number) => ProcessInfo | undefined;

const INTERPRETER = /^(node(js)?|bun|deno|python[\d.]*)$/i;

function findProgramName([executable = "", ...rest]: readonly string[]): string {
  const script = INTERPRETER.test(basename(executable)) ? rest.find((word) => !word.startsWith("-")) : undefined;
  return basename(script ?? executable).replace(/\.([cm]?js|py|exe)$/, "");
}

function readFromProc(pid: number): ProcessInfo | undefined {
  try {
    const [, parent, , , terminal = "0"] = readStatFields(pid) ?? [];
    const words = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
    return {
      pid,
      parent: Number(parent),
      program: findProgramName(words),
      words,
      terminal: terminal === "0" ? null : terminal,
    };
  } catch {
    return undefined;
  }
}

function listFromPs(): ProcessInfo[] {
  try {
    const table = execFileSync("/bin/ps", ["-A", "-ww", "-o", "pid=", "-o", "ppid=", "-o", "tty=", "-o", "args="], {
      encoding: "utf8",
      stdio: ["ignore", "pipe", "ignore"],
      maxBuffer: 64e6,
    });
    return table.split("\n").flatMap((line) => {
      const [pid, parent, tty = "?", ...words] = line.trim().split(/\s+/);
      const terminal = /^[?-]/.test(tty) ? null : tty;
      return pid ? { pid: Number(pid), parent: Number(parent), program: findProgramName(words), words, terminal } : [];
    });
  } catch {
    // Windows has no `ps`, and a sandbox on macOS refuses to start it.
    return [];
  }
}

export function listProcesses(platform: NodeJS.Platform): ProcessInfo[] {
  if (platform !== "linux") return listFromPs();
  return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) && readFromProc(Number(name))) || []);
}

/** Returns a function that finds a process by its id. Where that takes `ps`, one run answers every lookup. */
export function createProcessLookup(platform: NodeJS.Platform, listed?: readonly ProcessInfo[]): ProcessLookup {
  if (platform === "linux") return readFromProc;
  const processes = listed ?? listFromPs();
  return (pid) => processes.find((each) => each.pid === pid);
}

/** An MCP client often starts its servers with a `PATH` that lacks `/usr/sbin`, where macOS has the program. */
const LSOF_PATHS = ["/usr/sbin/lsof", "/usr/bin/lsof", "/usr/local/sbin/lsof"];
const LSOF_TIMEOUT_MS = 5000;

/** Returns the output of `lsof`, or undefined if it is missing or did not finish. It exits with 1 when it finds nothing. */
export function runLsof(args: readonly string[]): string | undefined {
  const program = LSOF_PATHS.find((place) => existsSync(place));
  if (!program) return undefined;
  const { error, signal, stdout } = spawnSync(program, ["-w", "-n", "-P", ...args], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    timeout: LSOF_TIMEOUT_MS,
  });
  return error || signal ? undefined : stdout;
}

export function readWorkingFolder(pid: number, platform: NodeJS.Platform): string | undefined {
  if (platform !== "linux") return runLsof(["-F", "n", "-a", "-p", String(pid), "-d", "cwd"])?.match(/^n(.+)$/m)?.[1];
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return undefined;
  }
}

/** Only Linux shows another process's environment, and only to its owner. Elsewhere the result is undefined. */
export function readEnvironment(pid: number, platform: NodeJS.Platform): Env | undefined {
  if (platform !== "linux") return undefined;
  const variables = attempt(() => readFileSync(`/proc/${pid}/environ`, "utf8"))?.split("\0") ?? [];
  return Object.fromEntries(variables.map((variable) => variable.split(/=(.*)/s)));
}
