import { existsSync } from "node:fs";
import { namedAgents } from "../../agents/roots.ts";
import type { Context } from "../../config/context.ts";
import type { Host } from "../../config/host.ts";
import { loadSettings } from "../../config/load-settings.ts";
import { NO_SETTINGS, settingsPath } from "../../config/settings.ts";
import { reasonOf } from "../../model/user-error.ts";
import { findProgram } from "../../system/find-program.ts";
import { type Finding, problem } from "./findings.ts";

export type SettingsReport = Readonly<{
  path: string;
  state: "read" | "absent" | "unusable";
  findings: readonly Finding[];
}>;

/** A `fault` would stop any other command. If there is one, the context holds the default settings. */
export type CheckedSettings = Readonly<{ context: Context; report: SettingsReport; fault: Finding | null }>;

function missingThings({ host, settings }: Context): string[] {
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
  const path = settingsPath(host);
  try {
    const context = { host, settings: await loadSettings(host) };
    namedAgents(context.settings);
    const findings = [...context.settings.warnings, ...missingThings(context)].map((message) => problem(message));
    return { context, report: { path, state: existsSync(path) ? "read" : "absent", findings }, fault: null };
  } catch (error) {
    const fault = problem(reasonOf(error));
    return { context: { host, settings: NO_SETTINGS }, report: { path, state: "unusable", findings: [fault] }, fault };
  }
}
