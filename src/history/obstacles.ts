import { isAbsolute } from "node:path";
import { agentOf } from "../agents/roots.ts";
import { Disk } from "../agents/shared/tracked-fs.ts";
import type { Context } from "../config/context.ts";
import type { Host } from "../config/host.ts";
import { isSameFolder } from "../config/same-folder.ts";
import type { Live, Session } from "../model/session.ts";
import { Projects } from "../search/projects.ts";
import { findProgram } from "../system/find-program.ts";
import type { Launch } from "../system/launch.ts";
import { folderOf, type LaunchRequest, programOf, UNSAFE_ID } from "./launch.ts";

type Offer = { path: string; note: string };

export type Obstacle =
  | { type: "not-installed"; program: string }
  | { type: "folder-gone"; folder: string; offers: readonly Offer[] }
  | { type: "running"; live: Live }
  | { type: "archived"; unarchive: Launch };

function folderGone(folder: string, host: Host): Obstacle | undefined {
  const projects = new Projects(host.home);
  if (projects.folder(folder).exists) return undefined;
  const main = projects.folder(folder).repository;
  const offers: Offer[] = [];
  if (main !== null && projects.folder(main).exists) {
    const { branch } = projects.folder(main);
    offers.push({ path: main, note: branch ? `main checkout, now on branch ${branch}` : "main checkout" });
  }
  const here = projects.folder(host.cwd);
  if (here.exists && !(main && isSameFolder(host.cwd, main))) {
    offers.push({
      path: host.cwd,
      note: main && !isSameFolder(here.project, main) ? "here, a different project" : "here",
    });
  }
  return { type: "folder-gone", folder, offers };
}

/** Lists what currently prevents a launch, in the order in which the user should be asked about it. */
export function obstaclesTo(context: Context, session: Session, request: LaunchRequest): Obstacle[] {
  // The `ah` on the remote machine makes these checks itself.
  if (session.remote) return [];
  const agent = agentOf(session);
  const { program, env } = programOf(context, session, request);
  const folder = folderOf(session, request, context.host);
  const isThis = (live: Live) => live.id === session.id;
  const live =
    request.mode === "resume" && isAbsolute(session.root)
      ? agent.live?.(session.root, new Disk(), context.host).find(isThis)
      : undefined;
  const archived = request.mode !== "new" && session.archived && !UNSAFE_ID.test(session.id);
  const unarchive = archived ? agent.unarchive?.(session) : undefined;
  const obstacles: (Obstacle | undefined)[] = [
    findProgram(program, context.host) === undefined ? { type: "not-installed", program } : undefined,
    folder === null ? undefined : folderGone(folder, context.host),
    live && !agent.isDetached?.(session, live, context.host) ? { type: "running", live } : undefined,
    unarchive && { type: "archived", unarchive: { program, args: unarchive, cwd: null, env } },
  ];
  return obstacles.filter((obstacle) => obstacle !== undefined);
}
