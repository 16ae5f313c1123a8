/** Marks, forgets and restores sessions for the browser. */
import { fileURLToPath } from "node:url";
import { isOnDisk } from "../agents/raw.ts";
import { rootsOf } from "../agents/roots.ts";
import { type Context, vaultFolder } from "../config/context.ts";
import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import { prepare } from "../system/run.ts";
import { changeMarksInForce } from "../vault/marks.ts";
import type { Change, Hindrance } from "../view/effects.ts";

export class Changer {
  /** Whether the user asked to forget a session in this run, even if that has not finished. */
  hasForgotten = false;
  readonly #context: Context;
  /** The list shows these sessions as backups until the indexer has seen their restored files. */
  readonly #restored = new Set<string>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Whether the agent's own copy of the session has been deleted. */
  isGone(session: Session): boolean {
    return !session.remote && ((session.kept && !this.#restored.has(session.key)) || !isOnDisk(session));
  }

  /** Returns the offer to restore a deleted session from its backup. */
  async offer(session: Session): Promise<Hindrance> {
    const { shelvedOf } = await import("../history/copies.ts");
    const { whyNotRestorable } = await import("../history/restore.ts");
    if (!shelvedOf(this.#context, session)) throw new UserError("This session's file has been deleted");
    return { type: "kept", refusal: whyNotRestorable(this.#context, session) };
  }

  async make(change: Change): Promise<void> {
    const { session } = change.row;
    if (change.type === "mark") {
      const roots = rootsOf(this.#context.host, this.#context.settings);
      return changeMarksInForce(vaultFolder(this.#context), roots, session.key, change.marks);
    }
    if (change.type === "forget") {
      this.hasForgotten = true;
      return this.#run(["forget", "--yes"], session);
    }
    await this.#run(["vault", "restore"], session);
    this.#restored.add(session.key);
  }

  /** These commands can take seconds. A separate process keeps the screen responsive, and finishes if the user quits. */
  async #run(command: readonly string[], { agent, path }: Session): Promise<void> {
    const args = [fileURLToPath(new URL("./ah.js", import.meta.url)), ...command, path, "--agent", agent];
    const start = await prepare({ program: process.execPath, args, cwd: null, env: {} }, this.#context.host);
    const { failed, stderr } = await start({ stdin: "ignore", stdout: "ignore", detached: true });
    if (!failed) return;
    // Any warnings come before the reason.
    throw new UserError(String(stderr).split("\n").at(-1) || `ah ${command[0]} was stopped before it was done`);
  }
}
