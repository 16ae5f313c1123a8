import { identifyFolder } from "../config/same-folder.ts";
import type { ShellContext } from "../insights/shell/invocations.ts";
import type { Session } from "../model/session.ts";
import { findRecordedKind } from "../store/call-records.ts";
import type { History } from "./history.ts";
import { tryStat } from "./projects.ts";

function findKindOnDisk(path: string): "file" | "folder" | undefined {
  const { real } = identifyFolder(path);
  const stats = real === null ? undefined : tryStat(real);
  return stats && (stats.isDirectory() ? "folder" : "file");
}

/** The context in which a session ran a command. Its own record of a path takes priority over the current disk. */
export function createShellSetting(history: History, session: Session, folder?: string | null): ShellContext {
  return {
    folder: folder ?? session.cwd,
    home: history.context.host.home,
    findKind: (path) => findRecordedKind(history.index, session.row, path) ?? findKindOnDisk(path),
  };
}
