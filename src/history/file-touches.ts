/** Finds which calls touched which files, through a tool or through the shell. */
import picomatch from "picomatch/posix.js";
import { expandRecordedPath } from "../config/host.ts";
import { isSameFolder } from "../config/same-folder.ts";
import { EDIT_HINTS, type ShellEdit } from "../insights/shell/edits.ts";
import { fold } from "../model/normalize.ts";
import { lastName } from "../model/paths.ts";
import { UserError } from "../model/user-error.ts";
import { fileNamed } from "../search/file-name.ts";
import { fileCalls } from "../store/call-records.ts";
import type { Call } from "./call.ts";
import type { Ground } from "./call-scope.ts";

export type Touch = Readonly<{ call: Call; file: string; shell?: ShellEdit }>;

const GLOB = /[*?[{]/;

/** A command without a result counts, because some agents record no results. */
function tookEffect(call: Call, { despiteFailure }: ShellEdit): boolean {
  return !call.record.failed || (despiteFailure && call.outcome !== "refused");
}

/**
 * With `edited`, returns only changes that may have taken effect. If a command changes a file several times, the last
 * change is returned.
 */
export function shellTouches(call: Call, edited: boolean): Touch[] {
  const edits = call.shellEdits.filter((edit) => !edited || tookEffect(call, edit));
  return [...new Map(edits.map((shell) => [shell.path, { call, file: shell.path, shell }])).values()];
}

function touchesIn(ground: Ground, edited: boolean, pathHolds = ""): Touch[] {
  const byTools = fileCalls(ground.history.index, ground.rows, { edited, pathHolds }).flatMap(([file, record]) => {
    const call = ground.callOf(record);
    return call ? { call, file } : [];
  });
  const byShell = ground.calls({ commandHolds: EDIT_HINTS }).flatMap((call) => shellTouches(call, edited));
  return [...byTools, ...byShell];
}

/**
 * With `--file`, returns only touches of files with that name. Unless a folder was given, the file that the name
 * resolves to from the current folder is also searched for in every session, since it may have been changed from any
 * folder.
 */
export function touches(ground: Ground, { edited }: Readonly<{ edited: boolean }>): Touch[] {
  const { file: typed, all, dir, here } = ground.values;
  if (typed === undefined) return touchesIn(ground, edited);
  if (typed === "") throw new UserError("The file's name is empty. Give the end of its path, or a glob.");
  const { host } = ground.history.context;
  const [named, exact] = [fileNamed(typed, host), expandRecordedPath(typed, host)];
  // Comparing the names first avoids a file system call for every file.
  const exactName = fold(lastName(exact));
  const isExact = ({ file, shell }: Touch) =>
    (fold(lastName(file)) === exactName && isSameFolder(file, exact)) ||
    (shell !== undefined && file.length < 1000 && GLOB.test(file) && picomatch(file)(exact));
  // Every matching path contains the literal end of the pattern, so that can serve as a prefilter.
  const ending = /[\w.-]*$/.exec(typed.slice(-200))?.[0];
  const searched = all || here || dir !== undefined ? ground : ground.widened();
  return touchesIn(searched, edited, ending?.replace(/^\.+$/, "")).filter(
    (touch) => isExact(touch) || (ground.has(touch.call.session) && named(ground.history.maskName(touch.file))),
  );
}
