/** Marks, forgets and restores sessions for the browser. */
import { fileURLToPath } from "node:url";
import { isOnDisk } from "../agents/raw.ts";
import { listRoots } from "../agents/roots.ts";
import { type Context, getVaultFolder } from "../config/context.ts";
import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import { prepareLaunch } from "../system/run.ts";
import { changeEffectiveMarks } from "../vault/marks.ts";
import type { BrowserLaunchBlocker, SessionChange } from "../view/effects.ts";

export class VaultActions {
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
  async offerRestore(session: Session): Promise<BrowserLaunchBlocker> {
    const { findSessionBackup } = await import("../history/backups.ts");
    const { explainNotRestorable } = await import("../history/restore.ts");
    if (!findSessionBackup(this.#context, session)) throw new UserError("This session's file has been deleted");
    return { type: "backup-only", refusal: explainNotRestorable(this.#context, session) };
  }

  async apply(change: SessionChange): Promise<void> {
    const { session } = change.row;
    if (change.type === "mark") {
      const roots = listRoots(this.#context.host, this.#context.settings);
      await changeEffectiveMarks(getVaultFolder(this.#context), roots, new Map([[session.key, change.marks]]));
      return;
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
    const start = await prepareLaunch({ program: process.execPath, args, cwd: null, env: {} }, this.#context.host);
    const { failed, stderr } = await start({ stdin: "ignore", stdout: "ignore", detached: true });
    if (!failed) return;
    // Any warnings come before the reason.
    throw new UserError(String(stderr).split("\n").at(-1) || `ah ${command[0]} was stopped before it was done`);
  }
}
