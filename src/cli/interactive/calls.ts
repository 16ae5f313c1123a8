/** Running one command on behalf of another. */
import type { Command } from "../../command/declaration.ts";
import type { Run } from "../../command/declare.ts";
import type { AnyValues } from "../../command/options.ts";
import type { Rows } from "../../command/result.ts";
import { SCOPE } from "../../command/shared-options.ts";
import { REMOTE } from "../../history/remote-names.ts";
import { type Json, text } from "../../model/json.ts";
import { commandNamed } from "../../registry/commands.ts";

const CHOOSING = Object.keys({ ...SCOPE, ...REMOTE });

export function commandCalled(name: string): Command {
  const command = commandNamed(name);
  if (!command) throw new Error(`There is no command ${name}`);
  return command;
}

/** Runs a command with those of the values that it has an option for. */
export async function rowsFrom(command: Command, values: AnyValues, run: Run): Promise<Rows> {
  const own = Object.entries(values).filter(([name]) => Object.hasOwn(command.options, name));
  const result = await command.run(Object.fromEntries(own), run);
  if (result.type !== "rows") throw new Error(`ah ${command.name} gave no rows`);
  return result;
}

/** The filters only select the list, and must not apply to the row that was picked. */
export function withoutScope(values: AnyValues): AnyValues {
  return Object.fromEntries(Object.entries(values).filter(([name]) => !CHOOSING.includes(name)));
}

export function machineOf(row: Json): AnyValues {
  return text(row.remote) ? { remote: [row.remote] } : {};
}
