/** Sends a command to this machine and to others through one interface, in parallel. */

import type { CommandContext } from "../../command/command-context.ts";
import type { Command } from "../../command/declaration.ts";
import { sortByValue } from "../../command/listing.ts";
import { type AnyValues, pickValues } from "../../command/options.ts";
import type { Result, Row, Rows } from "../../command/result.ts";
import { SCOPE } from "../../command/shared-options.ts";
import type { Remote } from "../../config/settings.ts";
import { toRemoteFolder } from "../../history/remote-names.ts";
import { asText } from "../../model/json.ts";
import { describeError, UserError } from "../../model/user-error.ts";
import { RemoteLink } from "./link.ts";
import { locate } from "./locate.ts";
import { receiveResult } from "./replies.ts";

export type Machine = Readonly<{
  /** Null for the local machine. */
  remote: Remote | null;
  ask(command: Command, values: AnyValues): Promise<Result>;
  close(): void;
}>;

/** A machine and the option values to send to it. `idle` means that it has none of the `-n` newest sessions. */
export type MachineRequest = Readonly<{ machine: Machine; values: AnyValues; idle?: boolean }>;

export type MachineRows = Readonly<{ part: MachineRequest; head: Rows; rows: readonly Row[] }>;

export function createLocalMachine(run: CommandContext): Machine {
  return { remote: null, ask: (command, values) => command.run(values, { ...run, partial: true }), close() {} };
}

export function createRemoteMachine(remote: Remote, run: CommandContext, mayAsk: boolean): Machine {
  const { host, audience } = run.context;
  const readers = { forModel: audience?.model !== undefined, redact: audience?.redact };
  const link = new RemoteLink(remote, host, mayAsk);
  return {
    remote,
    ask({ name, remote: support }, values) {
      const dir = asText(values.dir);
      // The current folder is local, so on another machine only -d and --here narrow the scope.
      const scope = { dir: dir === undefined ? dir : toRemoteFolder(dir, host), all: !values.here };
      run.debug(`${remote.name}: asking for ${name}`);
      link.send({ type: "command", name, values: { ...values, ...scope }, ...readers });
      return receiveResult(link, support?.layouts ?? [], host, run.note);
    },
    close: () => link.close(),
  };
}

async function gatherOne(command: Command, part: MachineRequest): Promise<MachineRows> {
  const head = await part.machine.ask(command, part.values);
  if (head.type !== "rows") throw new UserError(`Remote '${part.machine.remote?.name}' sent no rows.`);
  const rows: Row[] = [];
  for await (const row of head.rows) if (!part.idle) rows.push(part.machine.remote ? row : { ...row, remote: null });
  return { part, head, rows };
}

/** A local error, such as a bad pattern, is reported alone and at once. Otherwise every machine that failed is named. */
export async function gather(command: Command, parts: readonly MachineRequest[]): Promise<MachineRows[]> {
  const others = parts.filter(({ machine }) => machine.remote);
  const coming = Promise.allSettled(others.map((part) => gatherOne(command, part)));
  const local = await Promise.all(parts.flatMap((part) => (part.machine.remote ? [] : gatherOne(command, part))));
  const outcomes = await coming;
  const faults = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? describeError(outcome.reason) : []));
  if (faults.length > 0) throw new UserError(faults.join("\n"));
  return [...local, ...outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? outcome.value : []))];
}

/** Asks `locate` with the values named in `options`. The rows come newest first, each with the part that it is from. */
export async function locateOnMachines(parts: readonly MachineRequest[], options: object, more: AnyValues = {}) {
  const asked = parts.map((part) => ({ ...part, values: { ...pickValues(part.values, options), ...more } }));
  const answers = await gather(locate, asked);
  const found = answers.flatMap(({ part: { machine }, rows }) => rows.map((row) => ({ row, machine })));
  return sortByValue(found, ({ row }) => row.modified_at ?? null, {});
}

/** `-n` takes the newest sessions of all machines together, before any pattern, so each is first asked for its times. */
export async function shareLimit(parts: readonly MachineRequest[], limit: number, scope: AnyValues) {
  const newest = (await locateOnMachines(parts, SCOPE, scope)).slice(0, limit);
  return parts.map(({ machine, values }) => {
    const share = newest.filter((found) => found.machine === machine).length;
    return { machine, values: { ...values, limit: share || 1 }, idle: share === 0 };
  });
}
