/** Hands the terminal to an agent, after asking what must be asked. */

import { closeSync } from "node:fs";
import { createInterface } from "node:readline/promises";
import { ReadStream } from "node:tty";
import type { Result } from "../command/result.ts";
import type { Host } from "../config/host.ts";
import { sanitizeText } from "../model/safe-text.ts";
import { UserError } from "../model/user-error.ts";
import type { Launch } from "../system/launch.ts";
import { runInTerminal, runQuietly } from "../system/run.ts";
import { openTerminalDevice } from "../system/terminal-device.ts";

type LaunchQuestion = Extract<Result, { type: "question" }>;

/** The exit status that fzf uses, and that a shell uses after Ctrl-C. */
export const CANCELLED = 130;

/** The first letter of the answer, in lower case. Undefined without a terminal. */
export async function askLetter(prompt: string, host: Host): Promise<string | undefined> {
  const fd = process.stderr.isTTY ? openTerminalDevice("input", host) : undefined;
  if (fd === undefined) return undefined;
  const input = new ReadStream(fd);
  const reader = createInterface({ input, output: process.stderr, terminal: false });
  const closed = new Promise<string>((resolve) => reader.once("close", () => resolve("")));
  const answer = await Promise.race([reader.question(sanitizeText(prompt)), closed]);
  reader.close();
  input.destroy();
  return answer.trim().toLowerCase().charAt(0);
}

async function ask({ question, courses, remedy }: LaunchQuestion, host: Host): Promise<readonly Launch[]> {
  const choices = courses.map(({ key, label }) => `${key}: ${label}`).join(", ");
  const letter = await askLetter(`${question}\n${choices}, Enter: cancel > `, host);
  if (letter === undefined) throw new UserError(`${question} ${remedy}`);
  return courses.find(({ key }) => key === letter)?.launches ?? [];
}

function hasTerminal(host: Host): boolean {
  if (!process.stdout.isTTY) return false;
  const fd = openTerminalDevice("input", host);
  if (fd !== undefined) closeSync(fd);
  return fd !== undefined || process.stdin.isTTY;
}

/** Returns the exit status. */
export async function launch(result: Extract<Result, { type: "launch" | "question" }>, host: Host): Promise<number> {
  if (result.type === "launch" && result.unattended && !hasTerminal(host)) throw new UserError(result.unattended);
  const launches = result.type === "launch" ? result.launches : await ask(result, host);
  const last = launches.at(-1);
  for (const earlier of launches.slice(0, -1)) await runQuietly(earlier, host);
  return last ? runInTerminal(last, host) : CANCELLED;
}
