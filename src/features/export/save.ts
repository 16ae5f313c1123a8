/** Writes an export to its file. */
import { lstatSync } from "node:fs";
import { dirname } from "node:path";
import { getRealPath } from "../../config/real-path.ts";
import { isWithin } from "../../model/paths.ts";
import { describeError, getErrorCode, UserError } from "../../model/user-error.ts";
import { streamAtomically } from "../../runtime/atomic-write.ts";
import type { History } from "../../search/history.ts";
import type { ExportDocument } from "./document.ts";
import type { ExportFormat } from "./file-name.ts";
import { streamMarkdown } from "./markdown.ts";
import { streamHtml } from "./page.ts";

const BATCH_LENGTH = 32 * 1024;

/** The file's text, in pieces that are made as they are read. */
export function* renderExport(document: ExportDocument, format: ExportFormat): Generator<string> {
  let batch = "";
  for (const piece of format === "html" ? streamHtml(document) : streamMarkdown(document)) {
    batch += piece;
    if (batch.length < BATCH_LENGTH) continue;
    yield batch;
    batch = "";
  }
  yield batch;
}

function isTranscript({ catalog }: History, path: string): boolean {
  const names = [path, getRealPath(path)];
  return [...catalog.sessions, ...catalog.withheld].some((session) =>
    names.some((name) => isWithin(session.path, name)),
  );
}

/** Returns false if the file exists and was not to be replaced. */
export async function saveExport(
  history: History,
  path: string,
  pieces: Iterable<string>,
  options: Readonly<{ replace: boolean }>,
): Promise<boolean> {
  try {
    const old = lstatSync(path, { throwIfNoEntry: false });
    if (old && !old.isFile()) throw new UserError(`${path} is not a plain file, so it is not replaced.`);
    if (old && isTranscript(history, path))
      throw new UserError(`${path} is an agent's history, so it is not replaced.`);
    return (!old || options.replace) && (await streamAtomically(path, pieces, options));
  } catch (error) {
    if (getErrorCode(error) === "ENOENT") throw new UserError(`There is no folder ${dirname(path)}`);
    if (error instanceof Error && "syscall" in error)
      throw new UserError(`Cannot write ${path}: ${describeError(error)}.`);
    throw error;
  }
}
