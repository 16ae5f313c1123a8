/** Runs a command on several machines. */

import type { CommandContext } from "../../command/command-context.ts";
import type { Command } from "../../command/declaration.ts";
import { resolveField, sortByValue } from "../../command/listing.ts";
import type { AnyValues } from "../../command/options.ts";
import type { Result, Row } from "../../command/result.ts";
import type { Remote } from "../../config/settings.ts";
import { asNumber, asText } from "../../model/json.ts";
import {
  createLocalMachine,
  createRemoteMachine,
  gather,
  type Machine,
  type MachineRequest,
  shareLimit,
} from "./machines.ts";
import { runOnSessionMachine } from "./one-session.ts";

const getTime = (row: Row) => row.modified_at ?? row.last_modified_at ?? null;

function sortByField(rows: readonly Row[], { fields = {} }: Command, values: AnyValues): Row[] {
  const typed = asText(values.sort);
  const name = typed === undefined ? undefined : resolveField(fields, typed);
  const getKey = name ? (row: Row) => row[name] ?? null : getTime;
  return sortByValue(sortByValue(rows, getTime, {}), getKey, { asc: values.asc === true });
}

/** Makes one listing out of those of several machines, in the command's own order and under its limits. */
async function mergeListings(command: Command, parts: MachineRequest[], values: AnyValues, run: CommandContext) {
  const { adjustValues, merge, machineField } = command.remote ?? {};
  const adjusted = parts.map((part) => ({ ...part, values: adjustValues?.(part.values) ?? part.values }));
  const answers = await gather(command, adjusted);
  const head = answers[0]?.head;
  if (!head) throw new RangeError("No machine was asked");
  const lists = answers.map(({ rows }) => rows);
  const rows = merge?.(lists, values, run.note) ?? sortByField(lists.flat(), command, values);
  if (machineField === "none" || values.fields || head.columns.includes("remote")) return { ...head, rows };
  if (machineField === "column") return { ...head, rows, columns: [...head.columns, "remote"] };
  return { ...head, rows, named: [...(head.named ?? []), "remote"] };
}

export type MachineSelection = Readonly<{ local: boolean; remotes: readonly Remote[] }>;

async function runOnMachines(command: Command, values: AnyValues, machines: Machine[], run: CommandContext) {
  const whole = machines.map((machine) => ({ machine, values }));
  const limit = values.session === undefined && asNumber(values.limit);
  const scope = command.remote?.everyFolder ? { all: !values.here } : {};
  const parts = limit ? await shareLimit(whole, limit, scope) : whole;
  if (command.options.session) return runOnSessionMachine(command, parts, run);
  return mergeListings(command, parts, values, run);
}

async function* closeAfter<T>(items: Iterable<T> | AsyncIterable<T>, close: () => void): AsyncGenerator<T> {
  try {
    yield* items;
  } finally {
    close();
  }
}

export async function runAcross(command: Command, values: AnyValues, selection: MachineSelection, run: CommandContext) {
  // Several ssh processes that asked for passwords at once would read each other's keystrokes.
  const mayAsk = selection.remotes.length === 1 && !run.silent;
  const others = selection.remotes.map((remote) => createRemoteMachine(remote, run, mayAsk));
  const close = () => {
    for (const machine of others) machine.close();
  };
  try {
    const machines = selection.local ? [createLocalMachine(run), ...others] : others;
    const result: Result = await runOnMachines(command, values, machines, run);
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
