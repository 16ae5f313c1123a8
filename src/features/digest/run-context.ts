import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { CommandContext } from "../../command/command-context.ts";
import { resolveOutPath, STANDARD_OUTPUT, saveOutFile } from "../../command/out-file.ts";
import type { Document } from "../../command/result.ts";
import { expandRecordedPath } from "../../config/host.ts";
import { identifyFolder, isSameFolder } from "../../config/same-folder.ts";
import { listSessionsInScope } from "../../history/scope.ts";
import { filterByQuery } from "../../history/select.ts";
import { toSpan } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import type { Session } from "../../model/session.ts";
import { UserError } from "../../model/user-error.ts";
import { buildSessionDigest } from "../../search/session-digest.ts";
import { CONTEXT_TITLE, fitContext } from "./context-summary.ts";
import { createMarkdownDocument, resolveBudget, toDigestSessionRow, toExcerptRow } from "./documents.ts";
import type { ContextValues } from "./options.ts";

const BRIEF = { budget: 6000, detailed: 3, listed: 15 };
const FULL = { budget: 24_000, detailed: 5, listed: 40 };

/** Finds the root of the checkout that contains a folder. One worktree may be inside another. */
function findWorktree(folder: string): string {
  const { real } = identifyFolder(folder);
  if (real === null) return folder;
  return existsSync(join(real, ".git")) || dirname(real) === real ? real : findWorktree(dirname(real));
}

export async function runContext(
  values: ContextValues,
  run: CommandContext,
  isWanted = (_session: Session) => true,
): Promise<Document> {
  const { host } = run.context;
  const history = await run.history({ masked: true });
  const typed = expandRecordedPath(values.dir ?? ".", host);
  const { path, exists, repository, projectName, branch } = history.getFolder(identifyFolder(typed).real ?? typed);
  const folder = repository ? findWorktree(path) : path;
  const named = shortenPath(folder, host.home);
  if (!repository && values.worktree)
    throw new UserError(`${named} is not in a git repository, so it has no worktree.`);

  const isInWorktree = ({ cwd, otherFolders }: Session) =>
    [...(cwd === null ? [] : [cwd]), ...otherFolders].some((each) => isSameFolder(findWorktree(each), folder));
  const scope = { ...values, dir: path, here: repository !== null, limit: 0 };
  const inScope = listSessionsInScope(scope, history, run.now).filter(
    (session) => isWanted(session) && (!values.worktree || isInWorktree(session)),
  );
  const matches = await filterByQuery(inScope.slice(0, values.limit || undefined), values, history);
  if (!exists && inScope.length === 0) throw new UserError(`There is no folder ${shortenPath(path, host.home)}.`);
  const total = values.query ? matches.length : inScope.length;
  const size = values.full ? FULL : BRIEF;
  const listed = matches.slice(0, (values.limit ?? size.listed) || undefined).map(({ session }, i) => ({
    session,
    state: history.getState(session, run.now),
    digest: i < size.detailed ? buildSessionDigest(history, session, { recent: !values.full }) : undefined,
  }));
  const place = repository
    ? `${values.worktree ? "Worktree" : "Repository"} ${named}${branch ? `, now on branch ${branch}` : ""}.`
    : `${named} is not in a git repository, so only this folder is covered.`;
  const isHere = (other: string) => isSameFolder(other, folder);
  const { shown, text } = fitContext(
    { project: projectName, place, folder, isHere, home: host.home, full: !!values.full, sessions: listed, total },
    resolveBudget(values.budget, size.budget),
  );
  const document = createMarkdownDocument(text, {
    ...{ project: projectName, repository, folder, branch, sessions: total },
    recent: shown.recent.map(({ session, state, excerpt }) => ({
      ...toDigestSessionRow(session, state),
      ...toExcerptRow(history, session, excerpt),
    })),
    older: shown.older.map(({ session, state }) => toDigestSessionRow(session, state)),
  });
  if (values.out === undefined || values.out === STANDARD_OUTPUT) return document;
  const file = resolveOutPath(values.out, "context.md", host);
  saveOutFile(file, `${text}\n`, CONTEXT_TITLE);
  const said = `Wrote ${shortenPath(file, host.home, host.cwd)}`;
  return { type: "document", data: { path: file }, lines: [[toSpan(said)]] };
}
