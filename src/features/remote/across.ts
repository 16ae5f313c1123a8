/** Runs a command on several machines. */

import type { CommandContext } from "../../command/command-context.ts";
import type { Command } from "../../command/declaration.ts";
import type { AnyValues } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import type { Remote } from "../../config/settings.ts";
import { asNumber } from "../../model/json.ts";
import { createLocalMachine, createRemoteMachine, type Machine, shareLimit } from "./machines.ts";
import { mergeListings } from "./merging.ts";
import { runOnSessionMachine } from "./one-session.ts";

export type MachineSelection = Readonly<{ local: boolean; remotes: readonly Remote[] }>;

async function runOnMachines(
  command: Command,
  values: AnyValues,
  machines: readonly Machine[],
  run: CommandContext,
): Promise<Result> {
  const whole = machines.map((machine) => ({ machine, values }));
  const limit = values.session === undefined && asNumber(values.limit);
  const parts = limit
    ? await shareLimit(whole, limit, command.remote?.everyFolder ? { all: !values.here } : {})
    : whole;
  if (command.options.session) return runOnSessionMachine(command, parts, run);
  return mergeListings(parts, { command, values, note: run.note });
}

async function* closeAfter<T>(items: Iterable<T> | AsyncIterable<T>, close: () => void): AsyncGenerator<T> {
  try {
    yield* items;
  } finally {
    close();
  }
}

export async function runAcross(
  command: Command,
  values: AnyValues,
  selection: MachineSelection,
  run: CommandContext,
): Promise<Result> {
  // Several ssh processes that asked for passwords at once would read each other's keystrokes.
  const mayAsk = selection.remotes.length === 1 && !run.silent;
  const others = selection.remotes.map((remote) => createRemoteMachine(remote, run, mayAsk));
  const close = () => {
    for (const machine of others) machine.close();
  };
  try {
    const result = await runOnMachines(
      command,
      values,
      [...(selection.local ? [createLocalMachine(run)] : []), ...others],
      run,
    );
    if (result.type === "bytes") return { ...result, blocks: closeAfter(result.blocks, close) };
    if (result.type === "rows" && Symbol.asyncIterator in result.rows)
      return { ...result, rows: closeAfter(result.rows, close) };
    close();
    return result;
  } catch (error) {
    close();
    throw error;
  }
}
