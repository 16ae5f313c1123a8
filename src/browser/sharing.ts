/** The tasks that export a session or hand it to another agent. Secrets are always masked. */
import { join } from "node:path";
import type { Context } from "../config/context.ts";
import { expandPath } from "../config/host.ts";
import { prepareHandoff } from "../features/handoff/prepare.ts";
import { listInstalledTargets } from "../features/handoff/targets.ts";
import { exportMarkdown } from "../features/sessions/export-markdown.ts";
import { withIndexedSession } from "../history/indexed.ts";
import { shortenPath } from "../model/paths.ts";
import { isFolder } from "../system/is-folder.ts";
import { getExportName } from "../view/dialogs/export.ts";
import type { BrowserTask, TaskResult } from "../view/effects.ts";

type SharingTask = Extract<BrowserTask, { type: "find-agents" | "prepare-handoff" | "export" }>;

export async function runSharingTask(task: SharingTask, context: Context): Promise<TaskResult> {
  const { row } = task;
  if (task.type === "find-agents") return { type: "agents", row, agents: listInstalledTargets(context) };
  const { key } = row.session;
  return withIndexedSession(context, key, { masked: true }, async (history, session): Promise<TaskResult> => {
    if (task.type === "prepare-handoff") {
      const { request, paste } = await prepareHandoff(history, session, { to: task.to, note: task.note });
      return { type: "handoff-prepared", row, request, paste };
    }
    const typed = expandPath(task.file, context.host);
    const file = isFolder(typed) || /[/\\]$/.test(task.file) ? join(typed, getExportName(session)) : typed;
    if (!exportMarkdown(history, session, file, task.replace)) return { type: "exists", row, file };
    return { type: "exported", text: `Exported to ${shortenPath(file, context.host.home)}` };
  });
}
