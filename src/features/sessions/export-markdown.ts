/** A whole session as a Markdown file. */
import { lstatSync } from "node:fs";
import { dirname } from "node:path";
import { getAgent } from "../../agents/roots.ts";
import { formatMarkdownMessage } from "../../history/markdown.ts";
import { readMessages } from "../../history/messages.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import { describeError, getErrorCode, UserError } from "../../model/user-error.ts";
import { writeAtomically, writeNewFile } from "../../runtime/atomic-write.ts";
import type { History } from "../../search/history.ts";

const BATCH_LENGTH = 64 * 1024;

function* generateMarkdown(history: History, session: Session): Generator<string> {
  const { id, branch, modifiedAt } = session;
  const time = new Date(modifiedAt).toISOString();
  const facts = [getAgent(session).name, id, history.getProjectName(session), branch, time];
  yield `# ${sanitizeLine(session.title)}\n\n${sanitizeLine(history.mask(facts.filter(Boolean).join(" · ")))}\n`;
  for (const message of readMessages(history, session, { tools: true }))
    yield* ["\n", ...formatMarkdownMessage(message)];
}

function* joinIntoBatches(pieces: Iterable<string>): Generator<string> {
  let batch = "";
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < BATCH_LENGTH) continue;
    yield batch;
    batch = "";
  }
  yield batch;
}

function replaceFile(path: string, pieces: Iterable<string>): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false)
    throw new UserError(`${path} is not a plain file, so it is not replaced.`);
  writeAtomically(path, pieces, { durable: false, locked: false });
}

/** False if the file exists and was not to be replaced. */
export function exportMarkdown(history: History, session: Session, path: string, replace: boolean): boolean {
  try {
    (replace ? replaceFile : writeNewFile)(path, joinIntoBatches(generateMarkdown(history, session)));
    return true;
  } catch (error) {
    if (getErrorCode(error) === "EEXIST") return false;
    if (getErrorCode(error) === "ENOENT") throw new UserError(`There is no folder ${dirname(path)}`);
    if (error instanceof Error && "syscall" in error)
      throw new UserError(`Cannot write ${path}: ${describeError(error)}.`);
    throw error;
  }
}
