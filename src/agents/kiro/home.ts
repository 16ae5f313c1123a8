/** What the CLI and the IDE have in common. */
import { join } from "node:path";
import type { Host } from "../../config/host.ts";
import type { Session } from "../../model/session.ts";
import { defineMovableHome } from "../shared/profile.ts";

export const kiroHome = defineMovableHome("KIRO_HOME", ".kiro");

export const listKiroInstallPaths = ({ home }: Host) => [join(home, ".local/bin/kiro-cli")];

export function getKiroResumeArguments({ id }: Session): string[] {
  return ["chat", ...(id.startsWith("sess_") ? ["--v3"] : []), "--resume-id", id];
}
