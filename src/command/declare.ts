import type { Audience, Context } from "../config/context.ts";
import type { Host } from "../config/host.ts";
import { UserError } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import type { Index } from "../store/database.ts";
import type { Progress } from "../sync/refresh.ts";
import { type AnyValues, checkValues, type Options, type Values } from "./options.ts";
import type { Document, Result } from "./result.ts";

/** What one run of a command works with. */
export type Run = Readonly<{
  context: Context;
  now: number;
  index: Index;
  /**
   * Brings the index up to date, once, and gives the history as of then. The context's audience wins over `masked`.
   * `promptsOnly`: the command may meet such a session, so the prompt logs are read too.
   */
  history(options?: Readonly<{ masked?: boolean; promptsOnly?: boolean }>): Promise<History>;
  /** Set when the audience gets masked text, for text that does not come through the history. */
  mask?(text: string): string;
  /** The result is to be merged with those of other machines, so it says nothing of its own limits or scope. */
  partial?: boolean;
  /** Something else is drawing on the terminal, so nothing may be asked there. */
  silent?: boolean;
  /** Only the result's data is wanted, so nothing is opened for a person. */
  dataOnly?: boolean;
  /** Asks the person, if there is one to ask. */
  confirm?(question: string): Promise<boolean | undefined>;
  /** Tells the person something beside the result. */
  note(text: string): void;
  /** Tells what is going on, to a caller that asked to know. */
  debug(text: string): void;
  /** Null when the waiting is over. */
  onProgress(progress: Progress | null): void;
}>;

export type Caller = Pick<Run, "note" | "debug" | "onProgress" | "confirm" | "dataOnly"> &
  /** For a command that makes its own context. */
  Readonly<{ audience?: Audience }>;

/** A caller with nobody to tell. */
export const UNHEARD: Caller = { note() {}, debug() {}, onProgress() {} };

export type Format = "table" | "tsv" | "ltsv" | "csv" | "json" | "md" | "pretty";

type Description<O extends Options> = Readonly<{
  name: string;
  aliases?: readonly string[];
  summary: string;
  /** Paragraphs for its own help. */
  details?: readonly string[];
  examples?: readonly (readonly [line: string, meaning: string])[];
  options: O;
  /** Its result's fields, each with what it holds. */
  fields?: Readonly<Record<string, string>>;
  formats: readonly Format[];
  /** It changes something, so a global option that it has no use for is refused: the person expects it to narrow the change. */
  changes?: boolean;
  /** Whether these values make it start or change something for its session. It then refuses an empty pipe, and several piped sessions. */
  actsOnSession?(values: AnyValues): boolean;
}>;

export type Declaration = Description<Options>;
export type Command = Declaration &
  Readonly<{
    run(values: AnyValues, run: Run): Promise<Result>;
    /** The same, for a caller that has neither read the settings nor opened the index. */
    runAlone?(values: AnyValues, host: Host, caller: Caller): Promise<Document>;
  }>;

export function requirePerson({ audience }: Context, act: string): void {
  if (audience?.model)
    throw new UserError(
      `${act} is the user's decision, and an agent ran this command. Ask the user to run it in their own terminal.`,
    );
}

/** `needsPerson` names what the values ask for, such as "Approving a lesson", if no agent may do that. */
export function declare<O extends Options>(
  {
    needsPerson,
    ...description
  }: Description<O> & Readonly<{ needsPerson?(values: Values<O>): string | false | undefined }>,
  work: (values: Values<O>, run: Run) => Promise<Result>,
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
