import { dirname, join } from "node:path";
import type { Host } from "../config/host.ts";
import { asRecord, asRecords, asText } from "../model/json.ts";
import type { Agent } from "./agent.ts";
import { listConfiguredGlobs } from "./gemini/instructions.ts";
import { geminiPromptLog } from "./gemini/prompt-log.ts";
import { readGeminiChat } from "./gemini/read.ts";
import { planRestore } from "./gemini/restore.ts";
import { listGeminiSources } from "./gemini/sources.ts";
import { geminiFormat } from "./known-formats.ts";
import { findGeminiTargets } from "./setup-targets.ts";
import { parseDisplayedTexts } from "./shared/parts.ts";
import { defineHomeOverride } from "./shared/profile.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";

const home = defineHomeOverride("GEMINI_CLI_HOME", ".gemini");
const listSandboxes = (host: Host) =>
  host.platform === "darwin" ? home.roots(host).map((root) => join(dirname(root), ".cache", ".gemini")) : [];

const DAYS: Readonly<Record<string, number>> = { h: 1 / 24, d: 1, w: 7, m: 30 };

function parseDays(period: string): number | undefined {
  const [, count, unit = ""] = /^(\d+)([hdwm])$/.exec(period) ?? [];
  return Number(count) * (DAYS[unit] ?? 0) || undefined;
}

/** Gemini turns its clean-up off if the age is invalid or below the minimum. */
export function readRetentionDays(root: string, disk: TrackedFs): number | undefined {
  const { general } = disk.json(join(root, "settings.json"));
  const { enabled, maxAge, minRetention } = asRecord(asRecord(general).sessionRetention);
  const days = enabled === false ? undefined : parseDays(asText(maxAge) ?? "30d");
  return days !== undefined && days >= (parseDays(asText(minRetention) ?? "") ?? 1) ? days : undefined;
}

/** Its file tool refuses a path outside the workspace. It would split a folder's name at a comma, and add each part. */
function allowReading(file: string | undefined): string[] {
  return file && !file.includes(",") ? [`--include-directories=${dirname(file)}`] : [];
}

export const gemini: Agent = {
  id: "gemini",
  name: "Gemini CLI",
  short: "ge",
  color: "blue",
  checked: "files",
  known: geminiFormat,
  records: ["tools", "thinking", "tokens", "subagents", "plans"],
  variables: home.variables,
  roots: (host) => [...home.roots(host), ...listSandboxes(host)],
  profile: (root, host) => (listSandboxes(host).includes(root) ? {} : home.profile(root, host)),
  places: (root) => [join(root, "tmp")],
  sources: listGeminiSources,
  read: readGeminiChat,
  createFileRecordParser: () => (row) =>
    asRecords(row.toolCalls).flatMap(({ id, resultDisplay }) => parseDisplayedTexts(id, resultDisplay)),
  promptLog: geminiPromptLog,
  planRestore,
  deletesAfterDays: readRetentionDays,
  setupTargets: findGeminiTargets,
  instructions: { homes: home.roots, more: listConfiguredGlobs },
  childEnv: { marker: "GEMINI_CLI" },
  program: "gemini",
  // Given a first prompt, a resumed session sends it without the history, and shows neither it nor the reply.
  resume: (session) => ["--resume", session.id],
  boundToFolder: true,
  writer: async () => (await import("./gemini/writer.ts")).geminiWriter,
  start: ({ prompt, reading }) => [...allowReading(reading), ...(prompt ? [`--prompt-interactive=${prompt}`] : [])],
};
