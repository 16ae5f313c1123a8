/** How a command is offered as an MCP tool. */
import { isAbsolute } from "node:path";
import { isWindowsPath } from "../model/paths.ts";
import type { AnyValues, Option, Options } from "./options.ts";
import { BRIEF_CHARS, CLIENT_BYTES } from "./tool-bounds.ts";
import type { AnswerDraft, ToolInvocation } from "./tool-call.ts";

export type ToolSpec = Readonly<{
  /** By default, the command's name. */
  name?: string;
  description: string;
  /** The command's options that are arguments. No other can be reached. */
  takes: readonly string[];
  /** Arguments that the command does not have, or that need another description. */
  own?: Options;
  required?: readonly string[];
  /** The server's filters that do not apply to a call with these arguments. */
  ignores?(given: AnyValues): readonly string[];
  /** With these arguments and no `dir`, it is about the folder that the caller works in. */
  isLocal?(given: AnyValues): boolean;
  /** `dir` is the folder that the command runs in, and no filter. */
  runsInDir?: boolean;
  /** It adds a file to the vault. */
  writes?: boolean;
  answer(call: ToolInvocation): Promise<AnswerDraft>;
}>;

export const PLACE_AND_TIME = ["all", "dir", "agent", "project", "since", "until"];
export const FILTERS = [...PLACE_AND_TIME, "where", "running", "no_archived", "subagents", "limit"];

export const createCountArgument = (usual: number): Option => ({ type: "count", help: `Default ${usual}` });
export const MAX_CHARS: Options = { max_chars: { type: "count", help: `Default: up to ${CLIENT_BYTES} bytes` } };
export function createChoiceArgument(choices: readonly string[], help = ""): Option {
  return { type: "text", choices, help };
}
export const ORDER = { order: createChoiceArgument(["asc", "desc"]) };

export const BRIEF_MAX_CHARS = { max_chars: createCountArgument(BRIEF_CHARS) };
export const REPOSITORY = { dir: { type: "text", help: "A folder of another repository" } } as const;

/** Makes the argument `fields`, whose description names the fields. */
export const createFieldsArgument = (fields: Readonly<Record<string, string>>): Options => ({
  fields: { type: "list", help: `Of ${Object.keys(fields).filter((name) => name !== "remote")}` },
});

/** Whether a path names the same place from every folder. */
export const isRooted = (path: string) => isAbsolute(path) || isWindowsPath(path) || /^~(?:$|\/)/.test(path);
