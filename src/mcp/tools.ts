/** The tools of `ah mcp`. Nothing here loads the SDK or knows the transport. */

import type { CallToolResult } from "@modelcontextprotocol/server";
import type { CommandContext } from "../command/command-context.ts";
import type { Command } from "../command/declaration.ts";
import type { AnyValues } from "../command/options.ts";
import type { ToolSpec } from "../command/tool.ts";
import { ToolInvocation } from "../command/tool-call.ts";
import { findCallingSession } from "../history/current.ts";
import { clipMiddle } from "../insights/budget.ts";
import { maskSecrets } from "../insights/secrets.ts";
import { UserError } from "../model/user-error.ts";
import { LOCAL_COMMANDS } from "../registry/commands.ts";
import type { History } from "../search/history.ts";
import { type IndexNotes, toIndexBlocks } from "./answer.ts";
import {
  applyDefaults,
  checkArguments,
  getInheritedFilters,
  getToolOptions,
  type InputSchema,
  toInputSchema,
} from "./arguments.ts";
import { fitResult } from "./fit.ts";
import { checkFolderKnown, openHistoryInFolder } from "./folder.ts";
import { MESSAGE_LENGTH, type ToolCaller, toToolError } from "./messages.ts";
import { toToolWording } from "./wording.ts";

export type Tool = Readonly<{
  name: string;
  description: string;
  inputSchema: InputSchema;
  annotations: Readonly<{ readOnlyHint: boolean; destructiveHint?: boolean }>;
  /**
   * Checks `args` itself, and returns a user error as a tool error. Anything else is thrown.
   * `run.history()` decides whether secrets are masked. With no `caller`, the caller is whoever started this process.
   * `getIndexNotes` is asked last, once the history has been opened.
   */
  call(
    args: unknown,
    run: CommandContext,
    caller?: ToolCaller,
    getIndexNotes?: () => IndexNotes,
  ): Promise<CallToolResult>;
}>;

/** A guess from activity alone could mark a neighbour's session. */
function findStartingSession(history: History, now: number): string | undefined {
  const current = findCallingSession(history, now);
  return current?.by === "activity" ? undefined : (current?.id ?? undefined);
}

function createTool(command: Command, spec: ToolSpec, defaults: AnyValues): Tool {
  const { description, required = [] } = spec;
  const name = spec.name ?? command.name.replaceAll("-", "_");
  const options = getToolOptions(command, spec);
  const rewordMessage = (message: string) => {
    const fields = `The fields are ${Object.keys(command.fields ?? {}).join(", ")}.`;
    return clipMiddle(toToolWording(message.replace("--list-fields lists them all.", fields)), MESSAGE_LENGTH);
  };
  return {
    name,
    description,
    inputSchema: toInputSchema(options, required),
    annotations: spec.writes ? { readOnlyHint: false, destructiveHint: false } : { readOnlyHint: true },
    async call(args, run, caller, getIndexNotes = () => ({ problems: [] })) {
      try {
        const given = checkArguments(name, options, required, args ?? {});
        const asked = applyDefaults(given, getInheritedFilters(command, spec, given, defaults));
        if (caller?.shared) checkFolderKnown(spec, given, asked);
        const opened = await run.history();
        const folder = spec.runsInDir && typeof asked.dir === "string" ? asked.dir : undefined;
        const history = folder === undefined ? opened : openHistoryInFolder(folder, opened);
        const values = folder === undefined ? asked : { ...asked, dir: undefined };
        const mask = (text: string) => history.mask(text);
        const notes = new Set<string>();
        const note = (text: string) => void notes.add(rewordMessage(mask(text)));
        // No command gets another history, whatever it asks for.
        const { context } = history;
        const own = { ...run, context, history: async () => history, mask, note, confirm: undefined, dataOnly: true };
        const sessionId = caller ? caller.sessionId : findStartingSession(opened, run.now);
        const draft = await spec.answer(new ToolInvocation(command, values, own, sessionId));
        return fitResult(draft, { ...getIndexNotes(), ofCommand: [...notes] }, given);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        const result = toToolError(rewordMessage(maskSecrets(error.message)));
        return { ...result, content: [...result.content, ...toIndexBlocks(getIndexNotes())] };
      }
    },
  };
}

/** `defaults` are the filters that the server was started with, by the names of `SCOPE`. */
export function createTools(defaults: AnyValues): Tool[] {
  return LOCAL_COMMANDS.flatMap((command) => (command.tools ?? []).map((spec) => createTool(command, spec, defaults)));
}
