import { isAbsolute } from "node:path";
import { getAgent } from "../agents/roots.ts";
import { TrackedFs } from "../agents/shared/tracked-fs.ts";
import type { Context } from "../config/context.ts";
import type { Host } from "../config/host.ts";
import { isSameFolder } from "../config/same-folder.ts";
import type { LiveSession, Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import { Projects } from "../search/projects.ts";
import { findProgram } from "../system/find-program.ts";
import type { Launch } from "../system/launch.ts";
import { getLaunchFolder, type LaunchRequest, resolveLaunchProgram, UNSAFE_ID } from "./launch.ts";

type FolderOffer = { path: string; note: string };

export type LaunchBlocker =
  | { type: "not-installed"; program: string }
  | { type: "folder-gone"; folder: string; offers: readonly FolderOffer[] }
  | { type: "running"; live: LiveSession }
  | { type: "archived"; unarchive: Launch };

export function describeBlocker(blocker: LaunchBlocker): string {
  if (blocker.type === "not-installed") return `${blocker.program} is not installed`;
  return { running: "Already running", "folder-gone": "The folder is gone", archived: "Archived" }[blocker.type];
}

/** Throws if the agent or the folder is missing, which no answer of the user's can fix. */
export function refuseBlocked(blockers: readonly LaunchBlocker[], session: Session, agent = session.agent): void {
  for (const blocker of blockers) {
    if (blocker.type === "not-installed")
      throw new UserError(
        `${blocker.program} was not found on PATH. Install it, or set bin under [agents.${agent}] in ~/.ahrc.`,
      );
    if (blocker.type !== "folder-gone") continue;
    const example = `ah resume ${session.id}${agent === session.agent ? "" : ` --in ${agent}`} --cwd ${blocker.offers[0]?.path ?? "PATH"}`;
    throw new UserError(`The folder ${blocker.folder} is gone. Name another, as in: ${example}`);
  }
}

function checkFolder(folder: string, host: Host): LaunchBlocker | undefined {
  const projects = new Projects(host.home);
  if (projects.getFolder(folder).exists) return undefined;
  const main = projects.getFolder(folder).repository;
  const offers: FolderOffer[] = [];
  if (main !== null && projects.getFolder(main).exists) {
    const { branch } = projects.getFolder(main);
    offers.push({ path: main, note: branch ? `main checkout, now on branch ${branch}` : "main checkout" });
  }
  const here = projects.getFolder(host.cwd);
  if (here.exists && !(main && isSameFolder(host.cwd, main))) {
    offers.push({
      path: host.cwd,
      note: main && !isSameFolder(here.project, main) ? "here, a different project" : "here",
    });
  }
  return { type: "folder-gone", folder, offers };
}

function findOpenRecord(session: Session, host: Host): LiveSession | undefined {
  const [agent, disk] = [getAgent(session), new TrackedFs()];
  const open = agent.live?.(session.root, disk, host) ?? [];
  const isThis = ({ id }: LiveSession) => id === session.id;
  return (open.some(isThis) ? (agent.addTerminals?.(open, session.root, disk, host) ?? open) : []).find(isThis);
}

/** Lists what currently prevents a launch, in the order in which the user should be asked about it. */
export function findLaunchBlockers(context: Context, session: Session, request: LaunchRequest): LaunchBlocker[] {
  // The `ah` on the remote machine makes these checks itself.
  if (session.remote) return [];
  const agent = getAgent(session);
  const { program, env } = resolveLaunchProgram(context, session, request);
  const folder = getLaunchFolder(session, request, context.host);
  const live =
    request.mode === "resume" && isAbsolute(session.root) ? findOpenRecord(session, context.host) : undefined;
  const archived = request.mode !== "new" && session.archived && !UNSAFE_ID.test(session.id);
  const unarchive = archived ? agent.unarchive?.(session) : undefined;
  const blockers: (LaunchBlocker | undefined)[] = [
    findProgram(program, context.host) === undefined ? { type: "not-installed", program } : undefined,
    folder === null ? undefined : checkFolder(folder, context.host),
    live && !agent.isDetached?.(session, live, context.host) ? { type: "running", live } : undefined,
    unarchive && { type: "archived", unarchive: { program, args: unarchive, cwd: null, env } },
  ];
  return blockers.filter((blocker) => blocker !== undefined);
}
