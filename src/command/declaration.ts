/** A command's declaration, from which the front ends derive its flags, help, completion, picker, MCP tools and remote use. */
import type { Host } from "../config/host.ts";
import type { Remote } from "../config/settings.ts";
import { type Caller, type CommandContext, requirePerson } from "./command-context.ts";
import { type AnyValues, checkValues, type Options, type Values } from "./options.ts";
import type { PickerSpec } from "./picker.ts";
import type { Document, Result, Row, RowLayout } from "./result.ts";
import type { ToolSpec } from "./tool.ts";

export type OutputFormat = "table" | "tsv" | "ltsv" | "csv" | "json" | "md" | "pretty";

/** How a command runs on several machines. One with a `session` option runs on the machine that has the session. */
export type RemoteSupport = Readonly<{
  /** The layouts that another machine may answer in. Other machines can run the command only if this is set. */
  layouts?: readonly RowLayout[];
  /** The command looks in every folder unless it is given one. */
  everyFolder?: boolean;
  /** Changes the values that each machine is asked with. */
  adjustValues?(values: AnyValues): AnyValues;
  /** Makes one list from each machine's rows. By default they are sorted by `--sort`, or else newest first. */
  merge?(lists: readonly (readonly Row[])[], values: AnyValues, note: CommandContext["note"]): Row[];
  /** Where a row names its machine. By default only the formats with named fields, such as JSON, show it. */
  machineField?: "column" | "none";
  /** Runs on this machine for a session of another, instead of asking that machine to run the command. */
  launch?(remote: Remote, path: string, values: AnyValues, run: CommandContext): Promise<Result>;
}>;

type Description<O extends Options> = Readonly<{
  name: string;
  aliases?: readonly string[];
  summary: string;
  /** Its entry in `ah --help`, which has room for 22 characters. */
  shortSummary: string;
  /** Paragraphs for its own help. */
  details?: readonly string[];
  examples?: readonly (readonly [line: string, meaning: string])[];
  options: O;
  /** Its result's fields, each with what it holds. */
  fields?: Readonly<Record<string, string>>;
  formats: readonly OutputFormat[];
  /** Options that only the command line reads, because they affect how the result is shown. */
  displayOptions?: Options;
  /** Gives the command `-i`. */
  picker?: PickerSpec;
  /** The MCP tools that offer the command. */
  tools?: readonly ToolSpec[];
  /** Gives the command `--remote` and `-A`. */
  remote?: RemoteSupport;
  /** The command can change something, so it refuses global options that it would ignore: the user expects them to narrow the change. */
  changes?: boolean;
  /** Whether these values make it start or change something for its session. It then refuses an empty pipe, and several piped sessions. */
  actsOnSession?(values: AnyValues): boolean;
  /** Flags that make it choose its own sessions on this machine, so that none is piped in, picked or remote. */
  choosesSessions?: readonly string[];
}>;

export type Declaration = Description<Options>;
export type Command = Declaration &
  Readonly<{
    run(values: AnyValues, run: CommandContext): Promise<Result>;
    /** Runs the command for a caller that has neither read the settings nor opened the index. */
    runAlone?(values: AnyValues, host: Host, caller: Caller): Promise<Document>;
  }>;

/** Gives several output fields one description. */
export const describeFields = (names: readonly string[], help: string): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, help]));

/** `needsPerson` names what the values ask for, such as "Approving a lesson", if no agent may do that. */
export function declare<O extends Options>(
  { needsPerson, ...description }: Description<O> & { needsPerson?(values: Values<O>): string | false | undefined },
  work: (values: Values<O>, run: CommandContext) => Promise<Result>,
): Command {
  return {
    ...description,
    async run(values, run) {
      checkValues(description.options, values);
      const act = needsPerson?.(values);
      if (act) requirePerson(run.context, act);
      return work(values, run);
    },
  };
}

/** For a command that must work when the settings or the index do not, and so opens them itself. */
export function declareStandalone<O extends Options>(
  description: Description<O>,
  work: (values: Values<O>, host: Host, caller: Caller) => Promise<Document>,
): Command {
  const runAlone = async (values: AnyValues, host: Host, caller: Caller) => {
    checkValues(description.options, values);
    return work(values, host, caller);
  };
  return { ...description, runAlone, run: (values, run) => runAlone(values, run.context.host, run) };
}
