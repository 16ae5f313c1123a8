/** The tools of `ah mcp`. Nothing here loads the SDK or knows the transport. */

import { statSync } from "node:fs";
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { CommandContext } from "../command/command-context.ts";
import type { Command } from "../command/declaration.ts";
import type { AnyValues } from "../command/options.ts";
import { isRooted, type ToolSpec } from "../command/tool.ts";
import { ToolInvocation } from "../command/tool-call.ts";
import { expandRecordedPath } from "../config/host.ts";
import { isInFolder } from "../config/same-folder.ts";
import { listWhyTargets } from "../features/why/with-tracing.ts";
import { findCallingSession } from "../history/current.ts";
import { clipMiddle } from "../insights/budget.ts";
import { maskSecrets } from "../insights/secrets.ts";
import { UserError } from "../model/user-error.ts";
import { LOCAL_COMMANDS } from "../registry/commands.ts";
import { History } from "../search/history.ts";
import { fitResult, type IndexNotes, toIndexBlocks } from "./answer.ts";
import {
  applyDefaults,
  checkArguments,
  getInheritedFilters,
  getToolOptions,
  type InputSchema,
  toInputSchema,
} from "./arguments.ts";
import { MESSAGE_LENGTH, type ToolCaller, toToolError } from "./messages.ts";
import { toToolWording } from "./wording.ts";

/** A shared server's own folder says nothing about where its clients work, so it never stands in for theirs. */
function checkFolderKnown({ isLocal }: ToolSpec, given: AnyValues, { dir, here }: AnyValues): void {
  const unknown =
    typeof given.dir === "string"
      ? !isRooted(given.dir)
      : dir === undefined && !here && (given.all === false || isLocal?.(given));
  if (listWhyTargets(given).some((target) => !isRooted(target)))
    throw new UserError("This shared server does not know your folder. Give why: an absolute path.");
  if (unknown) throw new UserError("This shared server does not know your folder. Give dir as an absolute path.");
}

/** Opens the same history, with the same masking, for a command that runs in `dir`. */
function openHistoryInFolder(dir: string, { context, index, masked, catalog }: History): History {
  const cwd = expandRecordedPath(dir, context.host);
  const isRecorded = () => catalog.sessions.some((session) => session.cwd !== null && isInFolder(session.cwd, cwd));
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory() && !isRecorded())
    throw new UserError(`There is no folder ${cwd}.`);
  return new History({ ...context, host: { ...context.host, cwd } }, index, { masked });
}

export type Tool = Readonly<{
  name: string;
  description: string;
  inputSchema: InputSchema;
  annotations: Readonly<{ readOnlyHint: boolean; destructiveHint?: boolean }>;
  /**
   * Checks `args` itself, and returns a user error as a tool error. Anything else is thrown.
   * `run.history()` decides whether secrets are masked. With no `caller`, the caller is whoever started this process.
   * `getNotes` is asked last, once the history has been opened.
   */
  call(args: unknown, run: CommandContext, caller?: ToolCaller, getNotes?: () => IndexNotes): Promise<CallToolResult>;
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
    async call(args, run, caller, getNotes = () => ({ problems: [] })) {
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
        return fitResult(draft, { ...getNotes(), ofCommand: [...notes] }, given);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        const result = toToolError(rewordMessage(maskSecrets(error.message)));
        return { ...result, content: [...result.content, ...toIndexBlocks(getNotes())] };
      }
    },
  };
}

/** `defaults` are the filters that the server was started with, by the names of `SCOPE`. */
export function createTools(defaults: AnyValues): Tool[] {
  return LOCAL_COMMANDS.flatMap((command) => (command.tools ?? []).map((spec) => createTool(command, spec, defaults)));
}
