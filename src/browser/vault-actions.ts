/** Marks, forgets and restores sessions for the browser. */
import { fileURLToPath } from "node:url";
import { isOnDisk } from "../agents/raw.ts";
import { listRoots } from "../agents/roots.ts";
import { type Context, getVaultFolder } from "../config/context.ts";
import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import { prepareLaunch } from "../system/run.ts";
import { changeEffectiveMarks } from "../vault/marks.ts";
import { type Batch, runBatch } from "../view/batch.ts";
import type { BrowserLaunchBlocker, SessionChange, TaskResult } from "../view/effects.ts";
import type { ListRow } from "../view/protocol.ts";
import { listMarksChanges } from "../view/session-changes.ts";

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

  /** Returns the change as it was made, with the rows on which it failed skipped. */
  async apply(change: SessionChange): Promise<Extract<TaskResult, { type: "changed" }>> {
    if ("marks" in change) {
      const roots = listRoots(this.#context.host, this.#context.settings);
      const inverse = await changeEffectiveMarks(getVaultFolder(this.#context), roots, listMarksChanges(change));
      return { type: "changed", change, inverse };
    }
    const batch = await (change.type === "forget"
      ? this.#forget(change.batch)
      : runBatch(change.batch, ({ session }) => this.restore(session)));
    return { type: "changed", change: { ...change, batch }, inverse: new Map() };
  }

  async restore(session: Session): Promise<void> {
    await this.#run(["vault", "restore"], [session]);
    this.#restored.add(session.key);
  }

  /** One command forgets as many sessions as a command line holds, since each command rewrites the index. */
  #forget(batch: Batch): Promise<Batch> {
    this.hasForgotten = true;
    const size = this.#context.host.platform === "win32" ? 100 : 2000;
    const runs = new Map<ListRow, Promise<void>>();
    return runBatch(batch, (row) => {
      const known = runs.get(row);
      if (known) return known;
      const rows = batch.rows.slice(runs.size, runs.size + size);
      const run = this.#run(
        ["forget", "--yes"],
        rows.map(({ session }) => session),
      );
      for (const each of rows) runs.set(each, run);
      return run;
    });
  }

  /** These commands can take seconds. A separate process keeps the screen responsive, and finishes if the user quits. */
  async #run(command: readonly string[], sessions: readonly Session[]): Promise<void> {
    const agents = [...new Set(sessions.map(({ agent }) => agent))].join(",");
    const paths = sessions.map(({ path }) => path);
    const args = [fileURLToPath(new URL("./ah.js", import.meta.url)), ...command, ...paths, "--agent", agents];
    const start = await prepareLaunch({ program: process.execPath, args, cwd: null, env: {} }, this.#context.host);
    const { failed, stderr } = await start({ stdin: "ignore", stdout: "ignore", detached: true });
    if (!failed) return;
    // Any warnings come before the reason.
    throw new UserError(String(stderr).split("\n").at(-1) || `ah ${command[0]} was stopped before it was done`);
  }
}
