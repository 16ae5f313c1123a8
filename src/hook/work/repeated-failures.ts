/** Proposes lessons from the repeated failures of sessions whose turn has ended. */
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Context, getVaultFolder } from "../../config/context.ts";
import { getCacheFolder, type Host } from "../../config/host.ts";
import { proposeFromFailures } from "../../features/lessons/rules/failures.ts";
import type { LessonProposal } from "../../model/lesson.ts";
import type { Session } from "../../model/session.ts";
import { History } from "../../search/history.ts";
import { Transcript, WITHOUT_OUTPUT } from "../../search/transcript.ts";
import type { Index } from "../../store/database.ts";
import { proposeLessons } from "../../vault/lessons.ts";
import { isFirstTime } from "../once.ts";

function createStoppedFolder(host: Host): string {
  const folder = join(getCacheFolder(host), "stopped");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** One process does the work of many events, so each leaves its session's id. */
export function recordStopped(host: Host, id: string | undefined): void {
  if (id && /^[\w-]{1,128}$/.test(id)) writeFileSync(join(createStoppedFolder(host), id), "", { mode: 0o600 });
}

export function takeStopped(host: Host): string[] {
  const folder = createStoppedFolder(host);
  const ids = readdirSync(folder);
  for (const id of ids) rmSync(join(folder, id), { force: true });
  return ids;
}

function listProposals(history: History, session: Session): LessonProposal[] {
  const folder = history.getSessionFolder(session);
  if (!folder || session.toolErrors < 2) return [];
  const scope = { kind: "repository", path: folder.project } as const;
  const steps = Transcript.get(history, session).streamSteps({ textKinds: WITHOUT_OUTPUT });
  return proposeFromFailures(steps, { session: session.key, scope, now: session.modifiedAt });
}

export async function proposeFromStopped(context: Context, index: Index, ids: readonly string[]): Promise<void> {
  if (ids.length === 0) return;
  // A lesson may later be served in any folder.
  const history = new History({ ...context, audience: { model: { folder: null } } }, index);
  const proposals = index
    .withSnapshot(() =>
      history.catalog.trees
        .filter(({ session }) => ids.includes(session.id))
        .flatMap(({ members }) => members.flatMap((member) => listProposals(history, member))),
    )
    // A candidate that was removed does not come back at the end of the next turn.
    .filter(({ rule, evidence }) => isFirstTime(context.host, [rule, evidence]));
  if (proposals.length > 0)
    await proposeLessons(getVaultFolder(context), proposals, { groups: context.settings.groups });
}
