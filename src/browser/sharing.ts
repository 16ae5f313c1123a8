/** The tasks that export sessions or hand one to another agent. Secrets are always masked. */
import { lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Context } from "../config/context.ts";
import { expandPath } from "../config/host.ts";
import { prepareHandoff } from "../features/handoff/prepare.ts";
import { listInstalledTargets } from "../features/handoff/targets.ts";
import { exportMarkdown } from "../features/sessions/export-markdown.ts";
import { getIndexedSession, withIndexedHistory, withIndexedSession } from "../history/indexed.ts";
import { shortenPath } from "../model/paths.ts";
import { describeError, getErrorCode, UserError } from "../model/user-error.ts";
import { isFolder } from "../system/is-folder.ts";
import { getOnlyRow, nameBatch, reportBatch, runBatch } from "../view/batch.ts";
import { getExportName } from "../view/dialogs/export.ts";
import type { BrowserTask, ExportRequest, TaskResult } from "../view/effects.ts";
import type { ListRow } from "../view/protocol.ts";

type SharingTask = Extract<BrowserTask, { type: "find-agents" | "prepare-handoff" | "export" }>;

/** Only the last part of the path is created, so that a mistyped path is noticed. */
function prepareFolder(folder: string): void {
  try {
    if (!isFolder(folder)) mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    if (getErrorCode(error) === "EEXIST") throw new UserError(`${folder} is a file. Give a folder.`);
    if (getErrorCode(error) === "ENOENT") throw new UserError(`There is no folder ${join(folder, "..")}`);
    throw new UserError(`Cannot create ${folder}: ${describeError(error)}.`);
  }
}

/** No two names are the same, even on a disk that ignores letter case. */
function nameFiles(rows: readonly ListRow[], folder: string): Map<ListRow, string> {
  const copies = new Map<string, number>();
  const nameFile = ({ session }: ListRow) => {
    const name = getExportName(session).toLowerCase();
    copies.set(name, (copies.get(name) ?? 0) + 1);
    return join(folder, getExportName(session, copies.get(name)));
  };
  return new Map(rows.map((row) => [row, nameFile(row)]));
}

async function exportSessions(request: ExportRequest, context: Context, isClosed: () => boolean): Promise<TaskResult> {
  const { batch, existing } = request;
  const path = expandPath(request.path, context.host);
  const only = getOnlyRow(batch);
  const isFile = only && !isFolder(path) && !/[/\\]$/.test(request.path);
  if (!isFile) prepareFolder(path);
  const files = isFile ? new Map([[only, path]]) : nameFiles(batch.rows, path);
  const taken = [...files.values()].filter((file) => lstatSync(file, { throwIfNoEntry: false }));
  if (existing === "ask" && taken.length > 0) return { type: "exists", request, files: taken };
  const done = await withIndexedHistory(context, { masked: true }, (history) =>
    runBatch(batch, async (row) => {
      // The screen is drawn, and Ctrl-C is read, between sessions.
      await setImmediate();
      if (isClosed()) return;
      const session = getIndexedSession(history, row.session.key);
      if (!exportMarkdown(history, session, files.get(row) ?? path, existing === "replace"))
        throw new UserError("Its file exists.");
    }),
  );
  const place = shortenPath((only && files.get(only)) ?? path, context.host.home);
  const message = reportBatch(done, only ? `Exported to ${place}` : `Exported ${nameBatch(done)} to ${place}`);
  // If nothing was written, the prompt stays open for another path.
  return { type: done.rows.length > 0 ? "exported" : "finished", message };
}

export async function runSharingTask(
  task: SharingTask,
  context: Context,
  isClosed: () => boolean,
): Promise<TaskResult> {
  if (task.type === "export") return exportSessions(task, context, isClosed);
  const { row } = task;
  if (task.type === "find-agents") return { type: "agents", row, at: task.at, agents: listInstalledTargets(context) };
  return withIndexedSession(context, row.session.key, { masked: true }, async (history, session) => {
    const { request, paste } = await prepareHandoff(history, session, { to: task.to, note: task.note });
    return { type: "handoff-prepared", row, request, paste };
  });
}
