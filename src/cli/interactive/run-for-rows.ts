/** Running one command on behalf of another. */

import type { CommandContext } from "../../command/command-context.ts";
import type { Command } from "../../command/declaration.ts";
import { type AnyValues, pickValues } from "../../command/options.ts";
import type { Rows } from "../../command/result.ts";
import { SCOPE } from "../../command/shared-options.ts";
import { REMOTE } from "../../history/remote-names.ts";
import { asText, type Json } from "../../model/json.ts";
import { findRegisteredCommand } from "../../registry/commands.ts";

const SCOPE_NAMES = Object.keys({ ...SCOPE, ...REMOTE });

export function requireCommand(name: string): Command {
  const command = findRegisteredCommand(name);
  if (!command) throw new Error(`There is no command ${name}`);
  return command;
}

/** Runs a command with those of the values that it has an option for. */
export async function runForRows(command: Command, values: AnyValues, run: CommandContext): Promise<Rows> {
  const result = await command.run(pickValues(values, command.options), run);
  if (result.type !== "rows") throw new Error(`ah ${command.name} gave no rows`);
  return result;
}

/** The filters only select the list, and must not apply to the row that was picked. */
export function omitScope(values: AnyValues): AnyValues {
  return Object.fromEntries(Object.entries(values).filter(([name]) => !SCOPE_NAMES.includes(name)));
}

export function getMachineValues(row: Json): AnyValues {
  return asText(row.remote) ? { remote: [row.remote] } : {};
}
