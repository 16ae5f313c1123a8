/** Finds which calls touched which files, through a tool or through the shell. */
import picomatch from "picomatch/posix.js";
import { expandRecordedPath } from "../config/host.ts";
import { isSameFolder } from "../config/same-folder.ts";
import { EDIT_HINTS, type ShellEdit } from "../insights/shell/edits.ts";
import { normalize } from "../model/normalize.ts";
import { getBaseName } from "../model/paths.ts";
import { UserError } from "../model/user-error.ts";
import { createFileNameTest } from "../search/file-name.ts";
import { readFileCalls } from "../store/call-records.ts";
import type { IndexedCall } from "./call.ts";
import type { ScopedCalls } from "./call-scope.ts";

export type FileTouch = Readonly<{ call: IndexedCall; file: string; shell?: ShellEdit }>;

const GLOB = /[*?[{]/;

/** A command without a result counts, because some agents record no results. */
function tookEffect(call: IndexedCall, { despiteFailure }: ShellEdit): boolean {
  return !call.record.failed || (despiteFailure && call.outcome !== "refused");
}

/**
 * With `edited`, returns only changes that may have taken effect. If a command changes a file several times, the last
 * change is returned.
 */
export function listShellTouches(call: IndexedCall, edited: boolean): FileTouch[] {
  const edits = call.shellEdits.filter((edit) => !edited || tookEffect(call, edit));
  return [...new Map(edits.map((shell) => [shell.path, { call, file: shell.path, shell }])).values()];
}

function collectTouches(scope: ScopedCalls, edited: boolean, pathHolds = ""): FileTouch[] {
  const byTools = readFileCalls(scope.history.index, scope.rows, { edited, pathHolds }).flatMap(([file, record]) => {
    const call = scope.toCall(record);
    return call ? { call, file } : [];
  });
  const byShell = scope.listCalls({ commandHolds: EDIT_HINTS }).flatMap((call) => listShellTouches(call, edited));
  return [...byTools, ...byShell];
}

/**
 * With `--file`, returns only touches of files with that name. Unless a folder was given, the file that the name
 * resolves to from the current folder is also searched for in every session, since it may have been changed from any
 * folder.
 */
export function findFileTouches(scope: ScopedCalls, { edited }: Readonly<{ edited: boolean }>): FileTouch[] {
  const { file: typed, all, dir, here } = scope.values;
  if (typed === undefined) return collectTouches(scope, edited);
  if (typed === "") throw new UserError("The file's name is empty. Give the end of its path, or a glob.");
  const { host } = scope.history.context;
  const [named, exact] = [createFileNameTest(typed, host), expandRecordedPath(typed, host)];
  // Comparing the names first avoids a file system call for every file.
  const exactName = normalize(getBaseName(exact));
  const isExact = ({ file, shell }: FileTouch) =>
    (normalize(getBaseName(file)) === exactName && isSameFolder(file, exact)) ||
    (shell !== undefined && file.length < 1000 && GLOB.test(file) && picomatch(file)(exact));
  // Every matching path contains the literal end of the pattern, so that can serve as a prefilter.
  const ending = /[\w.-]*$/.exec(typed.slice(-200))?.[0];
  const searched = all || here || dir !== undefined ? scope : scope.widenToAllFolders();
  return collectTouches(searched, edited, ending?.replace(/^\.+$/, "")).filter(
    (touch) => isExact(touch) || (scope.has(touch.call.session) && named(scope.history.maskName(touch.file))),
  );
}
