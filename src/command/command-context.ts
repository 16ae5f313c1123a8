import type { Audience, Context } from "../config/context.ts";
import { UserError } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import type { Index } from "../store/database.ts";
import type { RefreshProgress } from "../sync/refresh.ts";

/** Everything that one run of a command needs. */
export type CommandContext = Readonly<{
  context: Context;
  now: number;
  index: Index;
  /**
   * Updates the index on the first call, and returns the history as of then. The context's audience overrides `masked`.
   * `promptsOnly` also reads the prompt logs, for a command that can show prompts-only sessions. With `liveOnly`, the
   * history holds only the open and recent sessions, and the command waits for no other process and makes no backups.
   */
  history(options?: Readonly<{ masked?: boolean; promptsOnly?: boolean; liveOnly?: boolean }>): Promise<History>;
  /** Masks text that does not come from the history. It is set only if the audience gets masked text. */
  mask?(text: string): string;
  /** The result will be merged with those of other machines, so the command adds no notes about its limits or scope. */
  partial?: boolean;
  /** Something else is drawing on the terminal, so nothing may be asked there. */
  silent?: boolean;
  /** Only the result's data is wanted, so nothing is opened for a person. */
  dataOnly?: boolean;
  /** Asks the user a yes-or-no question. Returns undefined if nobody can be asked. */
  confirm?(question: string): Promise<boolean | undefined>;
  /** Shows the user a message apart from the result. */
  note(text: string): void;
  /** Logs a message for `--debug`. */
  debug(text: string): void;
  /** Reports the progress of indexing, and null when it has ended. */
  onProgress(progress: RefreshProgress | null): void;
}>;

export type Caller = Pick<CommandContext, "note" | "debug" | "onProgress" | "confirm" | "dataOnly"> &
  /** For a command that makes its own context. */
  Readonly<{ audience?: Audience }>;

/** A caller that discards all notes and progress. */
export const SILENT_CALLER: Caller = { note() {}, debug() {}, onProgress() {} };

export function requirePerson({ audience }: Context, act: string): void {
  if (audience?.model)
    throw new UserError(
      `${act} is the user's decision, and an agent ran this command. Ask the user to run it in their own terminal.`,
    );
}
