/** The tasks that export sessions or hand one to another agent. Secrets are always masked. */
import { lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.ts";
import { expandPath } from "../config/host.ts";
import { chooseFormat, type ExportFormat, getExportName } from "../features/export/file-name.ts";
import { prepareHandoff } from "../features/handoff/prepare.ts";
import { listInstalledTargets } from "../features/handoff/targets.ts";
import { getIndexedSession, withIndexedHistory, withIndexedSession } from "../history/indexed.ts";
import { shortenPath } from "../model/paths.ts";
import { describeError, getErrorCode, UserError } from "../model/user-error.ts";
import { isFolder } from "../system/is-folder.ts";
import { getOnlyRow, nameBatch, reportBatch, runBatch } from "../view/batch.ts";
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
function nameFiles(rows: readonly ListRow[], folder: string, format: ExportFormat): Map<ListRow, string> {
  const copies = new Map<string, number>();
  const nameFile = ({ session }: ListRow) => {
    const name = getExportName(session, format).toLowerCase();
    copies.set(name, (copies.get(name) ?? 0) + 1);
    return join(folder, getExportName(session, format, copies.get(name)));
  };
  return new Map(rows.map((row) => [row, nameFile(row)]));
}

/** Keys are read between the pieces, so the user can quit during a long export. */
function* takeUntilClosed(pieces: Iterable<string>, isClosed: () => boolean): Generator<string> {
  for (const piece of pieces) {
    if (isClosed()) throw new UserError("The export was stopped.");
    yield piece;
  }
}

async function exportSessions(request: ExportRequest, context: Context, isClosed: () => boolean): Promise<TaskResult> {
  const { batch, existing } = request;
  const format = chooseFormat(request.path);
  // A name such as `*.md` gives only the format of the files in its folder.
  const typed = request.path.replace(/(^|[/\\])\*\.(?:md|markdown|html?)$/i, "$1./");
  const path = expandPath(typed, context.host);
  const only = getOnlyRow(batch);
  const isFile = only && !isFolder(path) && !/[/\\]$/.test(typed);
  if (!isFile) prepareFolder(path);
  const files = isFile ? new Map([[only, path]]) : nameFiles(batch.rows, path, format);
  const taken = [...files.values()].filter((file) => lstatSync(file, { throwIfNoEntry: false }));
  if (existing === "ask" && taken.length > 0) return { type: "exists", request, files: taken };
  const [{ readExport }, { renderExport, saveExport }] = await Promise.all([
    import("../features/export/document.ts"),
    import("../features/export/save.ts"),
  ]);
  const done = await withIndexedHistory(context, { masked: true }, (history) =>
    runBatch(batch, async (row) => {
      if (isClosed()) return;
      const session = getIndexedSession(history, row.session.key);
      const pieces = takeUntilClosed(renderExport(readExport(history, session), format), isClosed);
      if (!(await saveExport(history, files.get(row) ?? path, pieces, { replace: existing === "replace" })))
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
