/** The commands that scripts run most, in a bundle of half the size. Loading code is a quarter of their time. */
import type { Command } from "../command/declaration.ts";
import { loadContext } from "../config/load-settings.ts";
import { addRemoteSupport } from "../features/remote/with-remotes.ts";
import { type StartOptions, withExitStatus } from "./entry.ts";
import { runCommand } from "./run-command.ts";
import { parseValues } from "./values.ts";

const COMMANDS: Readonly<Record<string, () => Promise<Command>>> = {
  find: async () => (await import("../features/sessions/find.ts")).find,
  log: async () => (await import("../features/sessions/log.ts")).log,
  search: async () => (await import("../features/sessions/search.ts")).search,
  status: async () => (await import("../features/status/status.ts")).status,
};

async function parsePlainRun([name = "", ...rest]: readonly string[]) {
  const declared = await COMMANDS[name]?.();
  // Only the full bundle can trace a `why:` filter.
  if (!declared || rest.some((word) => word.includes("why:"))) return undefined;
  const command = addRemoteSupport(declared);
  try {
    const { values, ignoredOptions } = parseValues(command, rest);
    const isPlain =
      ignoredOptions.length === 0 && !["help", "version", "interactive", "watch"].some((name) => values[name]);
    return isPlain ? { command, values } : undefined;
  } catch {
    return undefined;
  }
}

/** False, with nothing done, for a line that is dispatch.ts's to answer. */
export async function main(args: readonly string[], { host, onRun }: StartOptions): Promise<boolean> {
  const run = await parsePlainRun(args);
  if (!run) return false;
  onRun(`quick-${run.command.name}`);
  await withExitStatus(args, async () => runCommand(run.command, run.values, await loadContext(host)));
  return true;
}
