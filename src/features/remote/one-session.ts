/** Finds the machine that has a command's session, and runs the command there. */

import type { Command } from "../../command/declaration.ts";
import type { Run } from "../../command/declare.ts";
import type { Result, Row } from "../../command/result.ts";
import { ambiguousName } from "../../history/ambiguity.ts";
import { isFullPath } from "../../history/remote-names.ts";
import { text } from "../../model/json.ts";
import { safeLine } from "../../model/safe-text.ts";
import { UserError } from "../../model/user-error.ts";
import { locate } from "./locate.ts";
import { locateIn, type Part } from "./machines.ts";

function ambiguity(name: string, rows: readonly Row[]): UserError {
  return ambiguousName(
    name,
    rows.map(({ path, title }) => ({ label: safeLine(`${path}`), title: safeLine(`${title}`) })),
  );
}

async function holderOf(parts: readonly Part[], name: string | undefined): Promise<Part & { path: string }> {
  const all = await locateIn(parts, locate.options, { most: 1 });
  // Another machine's paths are printed with its name, so a bare one that exists here means this machine.
  const here = name !== undefined && isFullPath(name) ? all.filter(({ machine }) => !machine.remote) : [];
  const found = here.length > 0 ? here : all;
  if (name !== undefined && found.length > 1)
    throw ambiguity(
      name,
      found.map(({ row }) => row),
    );
  const part = parts.find(({ machine }) => machine === found[0]?.machine);
  const path = text(found[0]?.row.path);
  const { remote } = part?.machine ?? {};
  if (part && path) return { ...part, path: remote ? path.slice(remote.name.length + 1) : path };
  const places = parts.map(({ machine }) => (machine.remote ? `on ${machine.remote.name}` : "here")).join(" or ");
  throw new UserError(
    name === undefined
      ? `No sessions found ${places}.`
      : `No session is named '${name}' ${places}. ah log -A lists them with their ids.`,
  );
}

export async function inOneSession(command: Command, parts: readonly Part[], run: Run): Promise<Result> {
  const { machine, values, path } = await holderOf(parts, text(parts[0]?.values.session));
  if (!machine.remote) return command.run(values, run);
  return command.remote?.launch?.(machine.remote, path, values, run) ?? machine.ask(command, values);
}
