import { basename, dirname, join } from "node:path";
import { asRecord, asText, asTime, type Json } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Recorder, Source } from "../agent.ts";
import { parseUriPath } from "../shared/source-paths.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import { readGrokContext } from "./context.ts";
import { readGrokLog } from "./log.ts";
import { CONTEXT, SUMMARY, TOTALS } from "./sources.ts";
import { parseUsageTotals, readChildUsage, subtractChildUsage } from "./tokens.ts";

/** The project's folder is named by its path, percent-encoded, unless that is too long. */
function findWorkingFolder(project: string, disk: TrackedFs): string | undefined {
  const name = basename(project);
  if (/^%2F/i.test(name)) return parseUriPath(`file:///${name.slice(3)}`);
  if (/^[a-z]%3A/i.test(name)) return parseUriPath(`file:///${name}`);
  return disk.text(join(project, ".cwd"))?.trim() || undefined;
}

function parseFacts(summary: Json, folder: string, disk: TrackedFs): SessionFacts {
  const info = asRecord(summary.info);
  const kind = asText(summary.session_kind) ?? "";
  const origin = asText(summary.parent_session_id) || undefined;
  return {
    id: asText(info.id) || basename(folder),
    cwd: asText(info.cwd) || findWorkingFolder(dirname(folder), disk),
    title: asText(summary.generated_title) || asText(summary.session_summary) || undefined,
    branch: asText(summary.head_branch) || undefined,
    model: asText(summary.current_model_id) || undefined,
    subagent: kind.startsWith("subagent"),
    parentId: kind.startsWith("subagent") ? origin : undefined,
    forkedFrom: kind === "subagent" ? undefined : origin,
    automated: typeof summary.hidden === "boolean" ? summary.hidden : kind === "headless",
  };
}

export function readGrokSession({ path, facts: listed }: Source, out: Recorder): undefined {
  const folder = dirname(path);
  const disk = new TrackedFs();
  const summary = disk.json(join(folder, SUMMARY));
  const facts = { ...parseFacts(summary, folder, disk), ...listed };
  const createdAt = asTime(summary.created_at);
  out.facts(facts);
  if (basename(path) !== CONTEXT) return void readGrokLog(path, facts, facts.forkedFrom ? createdAt : null, out);

  const modifiedAt = asTime(summary.last_active_at) ?? asTime(summary.updated_at);
  out.facts({ createdAt: createdAt ?? undefined, modifiedAt: modifiedAt ?? undefined });
  readGrokContext(path, facts, out);
  const children = disk.list(join(folder, "subagents")).flatMap(({ name }) => readChildUsage(path, name, out));
  for (const usage of parseUsageTotals(disk.json(join(folder, TOTALS)).session, modifiedAt))
    out.add({ ...subtractChildUsage(usage, children), model: usage.model ?? facts.model ?? null });
}
