/** The tasks that export a session or hand it to another agent. Secrets are always masked. */
import { join } from "node:path";
import type { Context } from "../config/context.ts";
import { expandPath } from "../config/host.ts";
import { prepareHandoff } from "../features/handoff/prepare.ts";
import { installedTargets } from "../features/handoff/targets.ts";
import { exportMarkdown } from "../features/sessions/exporting.ts";
import { withIndexed } from "../history/indexed.ts";
import { shortPath } from "../model/paths.ts";
import { isFolder } from "../system/is-folder.ts";
import { exportName } from "../view/dialogs/export.ts";
import type { Answer, Task } from "../view/effects.ts";

type Sharing = Extract<Task, { type: "find-agents" | "package" | "export" }>;

export async function share(task: Sharing, context: Context): Promise<Answer> {
  const { row } = task;
  if (task.type === "find-agents") return { type: "agents", row, agents: installedTargets(context) };
  return withIndexed(context, row.session.key, { masked: true }, async (history, session): Promise<Answer> => {
    if (task.type === "package") {
      const { request, paste } = await prepareHandoff(history, session, { to: task.to, note: task.note });
      return { type: "packaged", row, request, paste };
    }
    const typed = expandPath(task.file, context.host);
    const file = isFolder(typed) || /[/\\]$/.test(task.file) ? join(typed, exportName(session)) : typed;
    if (!exportMarkdown(history, session, file, task.replace)) return { type: "exists", row, file };
    return { type: "exported", text: `Exported to ${shortPath(file, context.host.home)}` };
  });
}
