/** The tools of `ah mcp`. Nothing here loads the SDK or knows the transport. */

import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Command } from "../command/declaration.ts";
import type { Run } from "../command/declare.ts";
import type { AnyValues } from "../command/options.ts";
import type { Spec } from "../command/tool.ts";
import { Call } from "../command/tool-call.ts";
import { currentSession } from "../history/current.ts";
import { clipMiddle } from "../insights/budget.ts";
import { maskSecrets } from "../insights/secrets.ts";
import { UserError } from "../model/user-error.ts";
import { LOCAL_COMMANDS } from "../registry/commands.ts";
import type { History } from "../search/history.ts";
import { type IndexNotes, toIndexBlocks } from "./answer.ts";
import { checkedArguments, inheritedBy, optionsOf, overDefaults, type Schema, schemaOf } from "./arguments.ts";
import { fitResult } from "./fit.ts";
import { checkFolderKnown, seenFrom } from "./folder.ts";
import { MESSAGE_LENGTH, type ToolCaller, toolError } from "./messages.ts";
import { inToolWords } from "./wording.ts";

export type Tool = Readonly<{
  name: string;
  description: string;
  inputSchema: Schema;
  annotations: Readonly<{ readOnlyHint: boolean; destructiveHint?: boolean }>;
  /**
   * Checks `args` itself, and returns a user error as a tool error. Anything else is thrown.
   * `run.history()` decides whether secrets are masked. With no `caller`, the caller is whoever started this process.
   * `getIndexNotes` is asked last, once the history has been opened.
   */
  call(args: unknown, run: Run, caller?: ToolCaller, getIndexNotes?: () => IndexNotes): Promise<CallToolResult>;
}>;

/** A guess from activity alone could mark a neighbour's session. */
function startedFrom(history: History, now: number): string | undefined {
  const current = currentSession(history, now);
  return current?.by === "activity" ? undefined : (current?.id ?? undefined);
}

function toolOf(command: Command, spec: Spec, defaults: AnyValues): Tool {
  const { description, required = [] } = spec;
  const name = spec.name ?? command.name.replaceAll("-", "_");
  const options = optionsOf(command, spec);
  const worded = (message: string) => {
    const fields = `The fields are ${Object.keys(command.fields ?? {}).join(", ")}.`;
    return clipMiddle(inToolWords(message.replace("--list-fields lists them all.", fields)), MESSAGE_LENGTH);
  };
  return {
    name,
    description,
    inputSchema: schemaOf(options, required),
    annotations: spec.writes ? { readOnlyHint: false, destructiveHint: false } : { readOnlyHint: true },
    async call(args, run, caller, getIndexNotes = () => ({ problems: [] })) {
      try {
        const given = checkedArguments(name, options, required, args ?? {});
        const asked = overDefaults(given, inheritedBy(command, spec, given, defaults));
        if (caller?.shared) checkFolderKnown(spec, given, asked);
        const opened = await run.history();
        const folder = spec.runsInDir && typeof asked.dir === "string" ? asked.dir : undefined;
        const history = folder === undefined ? opened : seenFrom(folder, opened);
        const values = folder === undefined ? asked : { ...asked, dir: undefined };
        const mask = (text: string) => history.mask(text);
        const notes = new Set<string>();
        const note = (text: string) => void notes.add(worded(mask(text)));
        // No command gets another history, whatever it asks for.
        const { context } = history;
        const own = { ...run, context, history: async () => history, mask, note, confirm: undefined, dataOnly: true };
        const sessionId = caller ? caller.sessionId : startedFrom(opened, run.now);
        const draft = await spec.answer(new Call(command, values, own, sessionId));
        return fitResult(draft, { ...getIndexNotes(), ofCommand: [...notes] }, given);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        const result = toolError(worded(maskSecrets(error.message)));
        return { ...result, content: [...result.content, ...toIndexBlocks(getIndexNotes())] };
      }
    },
  };
}

/** `defaults` are the filters that the server was started with, by the names of `SCOPE`. */
export function toolsFor(defaults: AnyValues): Tool[] {
  return LOCAL_COMMANDS.flatMap((command) => (command.tools ?? []).map((spec) => toolOf(command, spec, defaults)));
}
