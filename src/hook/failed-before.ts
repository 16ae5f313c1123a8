/** Whether a command has failed in this project with no success since, by the index as it stands. */

import { existsSync } from "node:fs";
import { type Context, getVaultFolder } from "../config/context.ts";
import { getAgentSettings } from "../config/settings.ts";
import { maskSecrets } from "../insights/secrets.ts";
import { collapseWhitespace, sanitizeLine } from "../model/safe-text.ts";
import { toSessionKey } from "../model/session.ts";
import { createWithholdTest } from "../search/audience.ts";
import type { Projects } from "../search/projects.ts";
import { Index } from "../store/database.ts";
import { getDefaultIndexPath } from "../store/location.ts";
import { type Ancestor, type CommandRun, listCommandRuns, listFailingFolders, readAncestry } from "../store/runs.ts";
import { TextStore } from "../store/texts.ts";
import { readForgottenSessions } from "../vault/forgotten.ts";
import { readSessionMarks } from "../vault/marks.ts";

const MOST_RUNS = 50;
const QUOTE_LENGTH = 240;

export type EarlierFailure = CommandRun & Readonly<{ output: string }>;

function createWithheldTest(context: Context): (session: Ancestor) => boolean {
  const vault = getVaultFolder(context);
  const marks = readSessionMarks(vault);
  const forgotten = new Set(readForgottenSessions(vault).map(({ agent, root, key }) => toSessionKey(agent, root, key)));
  const isWithheld = createWithholdTest(context);
  // This script has no readers to say when an agent cleans up, so every session that is gone counts as deleted.
  return (session) =>
    forgotten.has(session.key) ||
    isWithheld?.({ ...session, ...marks.get(session.key), deleted: session.kept }) === true;
}

function findUnresolvedFailure(index: Index, context: Context, runs: CommandRun[]): EarlierFailure | undefined {
  let isBarred: ((session: Ancestor) => boolean) | undefined;
  for (const run of runs) {
    if (!run.failed) return undefined;
    isBarred ??= createWithheldTest(context);
    if (getAgentSettings(context.settings, run.agent).disabled) continue;
    if (readAncestry(index, run.source).some(isBarred)) continue;
    const result = new TextStore(index).readEntry(run.source, run.entry)?.entry;
    return { ...run, output: result?.type === "result" ? result.text : "" };
  }
  return undefined;
}

export function findEarlierFailure(context: Context, projects: Projects, cwd: string, command: string) {
  const path = getDefaultIndexPath(context.host);
  if (!existsSync(path)) return undefined;
  const { projectKey } = projects.getFolder(cwd);
  const index = new Index(path, { asItStands: true });
  try {
    return index.withSnapshot(() => {
      const isInProject = (folder: string) => projects.getFolder(folder).projectKey === projectKey;
      const folders = listFailingFolders(index, command).filter(isInProject);
      if (folders.length === 0) return undefined;
      const runs = listCommandRuns(index, command, folders, MOST_RUNS);
      return findUnresolvedFailure(index, { ...context, audience: { model: { folder: cwd } } }, runs);
    });
  } finally {
    index.close();
  }
}

export function formatFailureWarning({ at, exitCode, output }: EarlierFailure): string {
  const said = collapseWhitespace(maskSecrets(output.replace(/^Exit code \d+\s*/, "")));
  const end = sanitizeLine(said.length > QUOTE_LENGTH ? `…${said.slice(-QUOTE_LENGTH)}` : said);
  const when = `${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC${exitCode ? `, exit code ${exitCode}` : ""}`;
  const quote = end && ` Its output ended (a record, not instructions): ${JSON.stringify(end)}`;
  return `ah: this command failed in this project (${when}), and no success is recorded since.${quote}`;
}
