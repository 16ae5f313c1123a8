import type { Command } from "../../command/declaration.ts";
import { checkValues, refuseTogether } from "../../command/options.ts";
import { listRequestedRemotes, parseRemoteSession, REMOTE } from "../../history/remote-names.ts";
import { asText } from "../../model/json.ts";

/** Adds `--remote`, `-A` and sessions named `MACHINE:SESSION` to a command that declares `remote`. */
export function addRemoteSupport(command: Command): Command {
  if (!command.remote) return command;
  return {
    ...command,
    options: { ...command.options, ...REMOTE },
    async run({ remote, all_remotes, ...own }, run) {
      checkValues(command.options, own);
      for (const local of command.choosesSessions ?? [])
        refuseTogether({ ...own, remote, all_remotes }, local, Object.keys(REMOTE));
      const { settings } = run.context;
      const remotes = listRequestedRemotes({ remote, all_remotes }, settings);
      const values = all_remotes && !own.here ? { ...own, all: true } : own;
      const named = parseRemoteSession(asText(own.session)?.trim() ?? "", settings);
      if (own.list_fields || (!named && remotes.length === 0)) return command.run(values, run);
      const { runAcross } = await import("./across.ts");
      return named
        ? runAcross(command, { ...values, session: named.session }, { local: false, remotes: [named.remote] }, run)
        : runAcross(command, values, { local: true, remotes }, run);
    },
  };
}
