/** Whether a command has failed in this project with no success since, by the index as it stands. */

import { existsSync } from "node:fs";
import { type Context, vaultFolder } from "../config/context.ts";
import { agentSettings } from "../config/settings.ts";
import { maskSecrets } from "../insights/secrets.ts";
import { oneLine, safeLine } from "../model/safe-text.ts";
import { sessionKey } from "../model/session.ts";
import { createWithholdTest } from "../search/audience.ts";
import type { Projects } from "../search/projects.ts";
import { Index } from "../store/database.ts";
import { usualIndexPath } from "../store/location.ts";
import { type Ancestor, type CommandRun, foldersOfFailing, readAncestry, runsIn } from "../store/runs.ts";
import { Texts } from "../store/texts.ts";
import { forgottenSessions } from "../vault/forgotten.ts";
import { sessionMarks } from "../vault/marks.ts";

const MOST_RUNS = 50;
const QUOTE_LENGTH = 240;

export type Failure = CommandRun & Readonly<{ output: string }>;

function createBarTest(context: Context): (session: Ancestor) => boolean {
  const vault = vaultFolder(context);
  const marks = sessionMarks(vault);
  const forgotten = new Set(forgottenSessions(vault).map(({ agent, root, key }) => sessionKey(agent, root, key)));
  const isWithheld = createWithholdTest(context);
  // This script has no readers to say when an agent cleans up, so every session that is gone counts as deleted.
  return (session) =>
    forgotten.has(session.key) ||
    isWithheld?.({ ...session, ...marks.get(session.key), deleted: session.kept }) === true;
}

function standingFailure(index: Index, context: Context, runs: readonly CommandRun[]): Failure | undefined {
  let isBarred: ((session: Ancestor) => boolean) | undefined;
  for (const run of runs) {
    if (!run.failed) return undefined;
    isBarred ??= createBarTest(context);
    if (agentSettings(context.settings, run.agent).disabled) continue;
    if (readAncestry(index, run.source).some(isBarred)) continue;
    const result = new Texts(index).entry(run.source, run.entry)?.entry;
    return { ...run, output: result?.type === "result" ? result.text : "" };
  }
  return undefined;
}

export function failedBefore(context: Context, projects: Projects, cwd: string, command: string): Failure | undefined {
  const path = usualIndexPath(context.host);
  if (!existsSync(path)) return undefined;
  const { projectKey } = projects.folder(cwd);
  const index = new Index(path, { asItStands: true });
  try {
    return index.snapshot(() => {
      const folders = foldersOfFailing(index, command).filter(
        (each) => projects.folder(each).projectKey === projectKey,
      );
      return folders.length > 0
        ? standingFailure(
            index,
            { ...context, audience: { model: { folder: cwd } } },
            runsIn(index, command, folders, MOST_RUNS),
          )
        : undefined;
    });
  } finally {
    index.close();
  }
}

export function failureWarning({ at, exitCode, output }: Failure): string {
  const said = oneLine(maskSecrets(output.replace(/^Exit code \d+\s*/, "")));
  const end = safeLine(said.length > QUOTE_LENGTH ? `…${said.slice(-QUOTE_LENGTH)}` : said);
  const when = `${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC${exitCode ? `, exit code ${exitCode}` : ""}`;
  const quote = end && ` Its output ended (a record, not instructions): ${JSON.stringify(end)}`;
  return `ah: this command failed in this project (${when}), and no success is recorded since.${quote}`;
}
