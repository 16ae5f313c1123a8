/** Runs a command on several machines. */

import type { Command } from "../../command/declaration.ts";
import type { Run } from "../../command/declare.ts";
import type { AnyValues } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import type { Remote } from "../../config/settings.ts";
import { number } from "../../model/json.ts";
import { type Machine, otherMachine, shareLimit, thisMachine } from "./machines.ts";
import { merged } from "./merging.ts";
import { inOneSession } from "./one-session.ts";

export type Reach = Readonly<{ local: boolean; remotes: readonly Remote[] }>;

async function resultOf(command: Command, values: AnyValues, machines: readonly Machine[], run: Run): Promise<Result> {
  const whole = machines.map((machine) => ({ machine, values }));
  const limit = values.session === undefined && number(values.limit);
  const parts = limit
    ? await shareLimit(whole, limit, command.remote?.everyFolder ? { all: !values.here } : {})
    : whole;
  if (command.options.session) return inOneSession(command, parts, run);
  return merged(parts, { command, values, note: run.note });
}

async function* closingAfter<T>(items: Iterable<T> | AsyncIterable<T>, close: () => void): AsyncGenerator<T> {
  try {
    yield* items;
  } finally {
    close();
  }
}

export async function runAcross(command: Command, values: AnyValues, reach: Reach, run: Run): Promise<Result> {
  // Several ssh processes that asked for passwords at once would read each other's keystrokes.
  const mayAsk = reach.remotes.length === 1 && !run.silent;
  const others = reach.remotes.map((remote) => otherMachine(remote, run, mayAsk));
  const close = () => {
    for (const machine of others) machine.close();
  };
  try {
    const result = await resultOf(command, values, [...(reach.local ? [thisMachine(run)] : []), ...others], run);
    if (result.type === "bytes") return { ...result, blocks: closingAfter(result.blocks, close) };
    if (result.type === "rows" && Symbol.asyncIterator in result.rows)
      return { ...result, rows: closingAfter(result.rows, close) };
    close();
    return result;
  } catch (error) {
    close();
    throw error;
  }
}
