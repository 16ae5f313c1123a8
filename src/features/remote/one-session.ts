/** Finds the machine that has a command's session, and runs the command there. */

import type { CommandContext } from "../../command/command-context.ts";
import type { Command } from "../../command/declaration.ts";
import { createAmbiguityError } from "../../history/ambiguity.ts";
import { isFullPath } from "../../history/remote-names.ts";
import { asText } from "../../model/json.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import { UserError } from "../../model/user-error.ts";
import { locate } from "./locate.ts";
import { locateOnMachines, type MachineRequest } from "./machines.ts";

async function findSessionMachine(parts: readonly MachineRequest[], name: string | undefined) {
  const all = await locateOnMachines(parts, locate.options, { most: 1 });
  // Another machine's paths are printed with its name, so a bare one that exists here means this machine.
  const here = name !== undefined && isFullPath(name) ? all.filter(({ machine }) => !machine.remote) : [];
  const found = here.length > 0 ? here : all;
  const choices = found.map(({ row }) => ({ label: sanitizeLine(`${row.path}`), title: sanitizeLine(`${row.title}`) }));
  if (name !== undefined && found.length > 1) throw createAmbiguityError(name, choices);
  const part = parts.find(({ machine }) => machine === found[0]?.machine);
  const path = asText(found[0]?.row.path);
  const { remote } = part?.machine ?? {};
  if (part && path) return { ...part, path: remote ? path.slice(remote.name.length + 1) : path };
  const places = parts.map(({ machine }) => (machine.remote ? `on ${machine.remote.name}` : "here")).join(" or ");
  if (name === undefined) throw new UserError(`No sessions found ${places}.`);
  throw new UserError(`No session is named '${name}' ${places}. ah log -A lists them with their ids.`);
}

export async function runOnSessionMachine(command: Command, parts: readonly MachineRequest[], run: CommandContext) {
  const { machine, values, path } = await findSessionMachine(parts, asText(parts[0]?.values.session));
  if (!machine.remote) return command.run(values, run);
  return command.remote?.launch?.(machine.remote, path, values, run) ?? machine.ask(command, values);
}
