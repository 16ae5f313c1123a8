import type { Command } from "../../command/declare.ts";
import { checkValues } from "../../command/options.ts";
import { REMOTE, remoteSession, remotesAsked } from "../../history/remote-names.ts";
import { text } from "../../model/json.ts";

/** The same command with `--remote` and `-A`, and able to take a session that is named with its machine. */
export function withRemotes(command: Command): Command {
  return {
    ...command,
    options: { ...command.options, ...REMOTE },
    async run({ remote, all_remotes, ...own }, run) {
      checkValues(command.options, own);
      const { settings } = run.context;
      const remotes = remotesAsked({ remote, all_remotes }, settings);
      const values = all_remotes && !own.here ? { ...own, all: true } : own;
      const named = remoteSession(text(own.session)?.trim() ?? "", settings);
      if (own.list_fields || (!named && remotes.length === 0)) return command.run(values, run);
      const { runAcross } = await import("./across.ts");
      return named
        ? runAcross(command, { ...values, session: named.session }, { local: false, remotes: [named.remote] }, run)
        : runAcross(command, values, { local: true, remotes }, run);
    },
  };
}
