/** What the CLI and the IDE have in common. */
import { join } from "node:path";
import type { Host } from "../../config/host.ts";
import type { Session } from "../../model/session.ts";
import { movableHome } from "../shared/profile.ts";

export const kiroHome = movableHome("KIRO_HOME", ".kiro");

export const installedAt = ({ home }: Host) => [join(home, ".local/bin/kiro-cli")];

export function resumeArguments({ id }: Session): string[] {
  return ["chat", ...(id.startsWith("sess_") ? ["--v3"] : []), "--resume-id", id];
}
