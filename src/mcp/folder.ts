/** The folder that a call is about. */

import { statSync } from "node:fs";
import type { AnyValues } from "../command/options.ts";
import type { ToolSpec } from "../command/tool.ts";
import { isRooted } from "../command/tool.ts";
import { expandRecordedPath } from "../config/host.ts";
import { isInFolder } from "../config/same-folder.ts";
import { UserError } from "../model/user-error.ts";
import { History } from "../search/history.ts";

/** A shared server's own folder says nothing about where its clients work, so it never stands in for theirs. */
export function checkFolderKnown({ isLocal }: ToolSpec, given: AnyValues, { dir, here }: AnyValues): void {
  const unknown =
    typeof given.dir === "string"
      ? !isRooted(given.dir)
      : dir === undefined && !here && (given.all === false || isLocal?.(given));
  if (unknown) throw new UserError("This shared server does not know your folder. Give dir as an absolute path.");
}

/** Opens the same history, with the same masking, for a command that runs in `dir`. */
export function openHistoryInFolder(dir: string, { context, index, masked, catalog }: History): History {
  const cwd = expandRecordedPath(dir, context.host);
  const isRecorded = () => catalog.sessions.some((session) => session.cwd !== null && isInFolder(session.cwd, cwd));
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory() && !isRecorded())
    throw new UserError(`There is no folder ${cwd}.`);
  return new History({ ...context, host: { ...context.host, cwd } }, index, { masked });
}
