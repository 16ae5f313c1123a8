/** The commands that scripts run most, in a bundle of half the size. Loading code is a quarter of their time. */
import { find } from "../commands/find.ts";
import { log } from "../commands/log.ts";
import { withRemotes } from "../commands/remote/with-remotes.ts";
import { search } from "../commands/search.ts";
import { loadSettings } from "../config/settings.ts";
import { type Start, withExitStatus } from "./entry.ts";
import { runCommand } from "./run-command.ts";
import { parseValues } from "./values.ts";

function plainRun([name, ...rest]: readonly string[]) {
  const [command] = [find, log, search].filter((each) => each.name === name).map(withRemotes);
  try {
    const { values, idle } = parseValues(command ?? null, rest);
    const isPlain = idle.length === 0 && !values.help && !values.version && !values.interactive;
    return command && isPlain ? { command, values } : undefined;
  } catch {
    return undefined;
  }
}

/** False, with nothing done, for a line that is dispatch.ts's to answer. */
export async function main(args: readonly string[], { host, onRun }: Start): Promise<boolean> {
  const run = plainRun(args);
  if (!run) return false;
  onRun(`quick-${run.command.name}`);
  await withExitStatus(args, async () =>
    runCommand(run.command, run.values, { host, settings: await loadSettings(host) }),
  );
  return true;
}
