/** Proposes lessons from the repeated failures of sessions whose turn has ended. */
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Context, vaultFolder } from "../../config/context.ts";
import { cacheFolder, type Host } from "../../config/host.ts";
import { failureProposals } from "../../features/lessons/rules/failures.ts";
import type { Proposal } from "../../model/lesson.ts";
import type { Session } from "../../model/session.ts";
import { History } from "../../search/history.ts";
import { Transcript } from "../../search/transcript.ts";
import type { Index } from "../../store/database.ts";
import { propose } from "../../vault/lessons.ts";
import { isFirstTime } from "../once.ts";

function waitingFolder(host: Host): string {
  const folder = join(cacheFolder(host), "stopped");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** One process does the work of many events, so each leaves its session's id. */
export function noteStopped(host: Host, id: string | undefined): void {
  if (id && /^[\w-]{1,128}$/.test(id)) writeFileSync(join(waitingFolder(host), id), "", { mode: 0o600 });
}

export function takeStopped(host: Host): string[] {
  const folder = waitingFolder(host);
  const ids = readdirSync(folder);
  for (const id of ids) rmSync(join(folder, id), { force: true });
  return ids;
}

function proposalsOf(history: History, session: Session): Proposal[] {
  const folder = history.folderOf(session);
  if (!folder || session.toolErrors < 2) return [];
  const scope = { kind: "repository", path: folder.project } as const;
  return failureProposals(Transcript.of(history, session).all(), {
    session: session.key,
    scope,
    now: session.modifiedAt,
  });
}

export async function proposeFromStopped(context: Context, index: Index, ids: readonly string[]): Promise<void> {
  if (ids.length === 0) return;
  // A lesson may later be served in any folder.
  const history = new History({ ...context, audience: { model: { folder: null } } }, index);
  const proposals = index
    .snapshot(() =>
      history.catalog.families
        .filter(({ session }) => ids.includes(session.id))
        .flatMap(({ members }) => members.flatMap((member) => proposalsOf(history, member))),
    )
    // A candidate that was removed does not come back at the end of the next turn.
    .filter(({ rule, evidence }) => isFirstTime(context.host, [rule, evidence]));
  if (proposals.length > 0) await propose(vaultFolder(context), proposals, { groups: context.settings.groups });
}
