import { vaultFolder } from "../../config/context.ts";
import { isOwnTool } from "../../insights/impact.ts";
import { appliesTo } from "../../insights/lessons/serving.ts";
import type { Lesson } from "../../model/lesson.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { firstUses } from "../../store/calls.ts";
import { readLessons } from "../../vault/lessons.ts";
import { placeOf } from "../lessons/scope.ts";

export type Cutover = Readonly<{ at: number; source: "given" | "lesson" | "mcp" }>;

/** Finds when `ah` first influenced these sessions. The MCP server covers every folder, so its use in any counts. */
export function adoptionOf(history: History, sessions: readonly Session[]): Cutover | undefined {
  const folders = new Set(sessions.flatMap(({ cwd }) => cwd ?? []));
  const places = [...folders].map((folder) => placeOf(history.context, folder));
  const reaches = ({ scope }: Lesson) => scope.kind === "everywhere" || places.some((place) => appliesTo(scope, place));
  const approvals = readLessons(vaultFolder(history.context))
    .filter((lesson) => lesson.state === "approved" && reaches(lesson))
    .map((lesson): Cutover => ({ at: lesson.approvedAt ?? lesson.createdAt, source: "lesson" }));
  const uses = firstUses(history.index, "ah")
    .filter(([name]) => isOwnTool(name))
    .map(([, at]): Cutover => ({ at, source: "mcp" }));
  return [...approvals, ...uses].sort((a, b) => a.at - b.at)[0];
}
