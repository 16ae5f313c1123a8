/** Resolves a file, a line or a range of lines to the changes that made it. */

import { existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { expandRecordedPath } from "../../config/host.ts";
import { findPathBelow, identifyFolder } from "../../config/same-folder.ts";
import { MASK } from "../../insights/secrets.ts";
import { UserError } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import { Repository } from "../../system/git.ts";
import { isFolder } from "../../system/is-folder.ts";
import { type ChangeOrigin, readWorkingFile } from "./origins.ts";

export type WhyTarget = Readonly<{
  kind: "line" | "range" | "file" | "commit" | "words";
  file?: string;
  line?: number;
  lastLine?: number;
  text?: string;
  repository?: Repository;
  origins: readonly ChangeOrigin[];
  /** For a file: the commits that added the most of its present lines. */
  findMainOrigins?(most: number): Promise<ChangeOrigin[]>;
}>;

/** `FILE`, `FILE:LINE`, `FILE:FIRST-LAST`, or as compilers and grep print it, `FILE:LINE:COLUMN` and `FILE:LINE:`. */
function parseFileTarget(
  typed: string,
  { context: { host } }: History,
): { path: string; line?: number; last?: number } {
  const [, name, first, second] = /^(.+?):(?:(\d+)(?::\d*|-(\d*))?)?$/.exec(typed) ?? [];
  const path = expandRecordedPath(typed, host);
  if (name === undefined || existsSync(path)) return { path };
  // The browser asks while a range is being typed, so its ends may be in either order.
  const [line, last] = first ? [Number(first), Number(second || first)].sort((a, b) => a - b) : [];
  return { path: expandRecordedPath(name, host), line, last };
}

function findExistingFolder(path: string): string {
  return isFolder(path) ? path : findExistingFolder(dirname(path));
}

/** A multi-line secret cannot be recognized from one of its lines, so the whole file is checked. */
function maskLine(history: History, whole: string, line: string): string {
  const text = history.mask(line.trim());
  return history.mask(whole).includes(text) ? text : MASK;
}

/** Returns undefined if it names no file, and so may be a commit or a word. */
export async function resolveFileTarget(
  typed: string,
  history: History,
  maxCommits: number,
): Promise<WhyTarget | undefined> {
  const { path, line, last } = parseFileTarget(typed, history);
  const exists = existsSync(path);
  if (exists && !statSync(path).isFile()) {
    if (/^[\w-]+$/.test(typed)) return undefined;
    throw new UserError(`${typed} is not a file. Name a file, a commit or some words.`);
  }
  const { real } = identifyFolder(path);
  if (real === null) {
    if (line === undefined) return undefined;
    throw new UserError(`${path} is a path on another operating system. Give the file's path on this machine.`);
  }
  const repository = await Repository.open(findExistingFolder(real), history.context.host);
  const missing = new UserError(`There is no file ${path}.`);
  if (typeof repository === "string") {
    if (exists) throw new UserError(`${repository} ah why needs git to trace a file. Try: ah log -a --file FILE`);
    if (line !== undefined) throw missing;
    return undefined;
  }
  const name = findPathBelow(real, repository.top);
  if (name === undefined) throw missing;
  const file = await readWorkingFile(repository, name);
  if (line === undefined) {
    const origins = await file.origins(maxCommits);
    const { length } = file.lines;
    const findMainOrigins = async (most: number) => (length > 0 ? file.findLineOrigins(1, length, most) : []);
    return origins.length > 0 ? { kind: "file", file: name, repository, origins, findMainOrigins } : undefined;
  }
  if (file.text === null) throw missing;
  const origins = await file.findLineOrigins(line, last ?? line);
  const lastLine = Math.min(last ?? line, file.lines.length);
  if (lastLine > line) return { kind: "range", file: name, line, lastLine, repository, origins };
  const text = maskLine(history, file.text, file.lines[line - 1] ?? "");
  return { kind: "line", file: name, line, text, repository, origins };
}
