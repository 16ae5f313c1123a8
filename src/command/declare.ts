import type { Audience, Context } from "../config/context.ts";
import { UserError } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import type { Index } from "../store/database.ts";
import type { Progress } from "../sync/refresh.ts";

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

export function requirePerson({ audience }: Context, act: string): void {
  if (audience?.model)
    throw new UserError(
      `${act} is the user's decision, and an agent ran this command. Ask the user to run it in their own terminal.`,
    );
}
