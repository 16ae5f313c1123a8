/** Runs `ah hook`. Agents act on a hook's status and output, so every failure is silent and exits with status 0. */
import { writeSync } from "node:fs";
import type { Host } from "../config/host.ts";
import { sanitizeLine } from "../model/safe-text.ts";
import { describeError } from "../model/user-error.ts";
import { formatHookReply, readHookEvent } from "./event.ts";
import { HANDLERS } from "./handlers.ts";

const INPUT_MS = 1000;
const LIMIT_MS = 2500;
const OUTPUT_MS = 500;
const FLAGS = ["--debug", "--color", "--no-color", "--no-pager"];

/** `onCall` is called for the most frequent event, whose compiled code is worth caching. */
export async function runHook(args: readonly string[], host: Host, onCall: () => void): Promise<void> {
  const end = (why: unknown) => {
    try {
      if (args.includes("--debug"))
        writeSync(2, `[${performance.now().toFixed(0)} ms] ${sanitizeLine(describeError(why))}\n`);
    } finally {
      process.exit(0);
    }
  };
  let answer: string | undefined;
  const finish = (why: unknown) => {
    if (answer === undefined) return end(why);
    if (answer) process.stdout.write(answer, (error) => end(error ?? why));
    answer = "";
  };
  process.removeAllListeners("warning").on("uncaughtException", end);
  setTimeout(end, LIMIT_MS + OUTPUT_MS, "standard output was not read");
  setTimeout(finish, LIMIT_MS, "no answer in time: the index is being built, or another process holds it");
  try {
    const waiting = setTimeout(end, INPUT_MS, "standard input was not closed");
    // It is read even after a bad flag, so that the agent does not write to a closed pipe.
    const event = await readHookEvent(process.stdin, host);
    clearTimeout(waiting);
    const unknown = args.find((arg) => !FLAGS.includes(arg));
    if (unknown !== undefined) return end(`ah hook does not take ${unknown}`);
    if (event.name === "PreToolUse") onCall();
    const handler = await HANDLERS.get(event.name)?.();
    await handler?.(event, host, (settled) => {
      if (answer !== "") answer = formatHookReply(event, settled);
    });
    finish(answer ? "answered" : `nothing to add at ${event.name}`);
  } catch (error) {
    finish(error);
  }
}
