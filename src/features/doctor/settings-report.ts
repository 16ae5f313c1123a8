import { existsSync } from "node:fs";
import { listAgentRefs } from "../../agents/roots.ts";
import type { Context } from "../../config/context.ts";
import type { Host } from "../../config/host.ts";
import { loadContext } from "../../config/load-settings.ts";
import { getSettingsPath, NO_SETTINGS } from "../../config/settings.ts";
import { describeError } from "../../model/user-error.ts";
import { findProgram } from "../../system/find-program.ts";
import { createProblem, type DoctorFinding } from "./findings.ts";

export type SettingsReport = Readonly<{
  path: string;
  state: "read" | "absent" | "unusable";
  findings: readonly DoctorFinding[];
}>;

/** A `fault` would stop any other command. If there is one, the context holds the default settings. */
export type CheckedSettings = Readonly<{ context: Context; report: SettingsReport; fault: DoctorFinding | null }>;

function describeMissingPaths({ host, settings }: Context): string[] {
  return Object.entries(settings.agents).flatMap(([id, { disabled, bin, homes }]) => {
    if (disabled) return [];
    const gone = homes.filter((home) => !existsSync(home));
    return [
      ...gone.map((home) => `homes under [agents.${id}] names ${home}, which does not exist.`),
      ...(bin && !findProgram(bin, host) ? [`bin under [agents.${id}] names ${bin}, which cannot be run.`] : []),
    ];
  });
}

export async function checkSettings(host: Host): Promise<CheckedSettings> {
  const path = getSettingsPath(host);
  try {
    const context = await loadContext(host);
    listAgentRefs(context.settings);
    const messages = [...context.settings.warnings, ...describeMissingPaths(context)];
    const findings = messages.map((message) => createProblem(message));
    return { context, report: { path, state: existsSync(path) ? "read" : "absent", findings }, fault: null };
  } catch (error) {
    const fault = createProblem(describeError(error));
    return { context: { host, settings: NO_SETTINGS }, report: { path, state: "unusable", findings: [fault] }, fault };
  }
}
