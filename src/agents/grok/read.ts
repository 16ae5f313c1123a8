import { basename, dirname, join } from "node:path";
import { type Json, record, text, time } from "../../model/json.ts";
import type { Facts } from "../../model/session.ts";
import type { Recorder, Source } from "../agent.ts";
import { pathOfUri } from "../shared/source-paths.ts";
import { Disk } from "../shared/tracked-fs.ts";
import { readContext } from "./context.ts";
import { readLog } from "./log.ts";
import { CONTEXT, SUMMARY, TOTALS } from "./sources.ts";
import { spentByChild, usagesOf, without } from "./tokens.ts";

/** The project's folder is named by its path, percent-encoded, unless that is too long. */
function cwdOf(project: string, disk: Disk): string | undefined {
  const name = basename(project);
  if (/^%2F/i.test(name)) return pathOfUri(`file:///${name.slice(3)}`);
  if (/^[a-z]%3A/i.test(name)) return pathOfUri(`file:///${name}`);
  return disk.text(join(project, ".cwd"))?.trim() || undefined;
}

function factsOf(summary: Json, folder: string, disk: Disk): Facts {
  const info = record(summary.info);
  const kind = text(summary.session_kind) ?? "";
  const origin = text(summary.parent_session_id) || undefined;
  return {
    id: text(info.id) || basename(folder),
    cwd: text(info.cwd) || cwdOf(dirname(folder), disk),
    title: text(summary.generated_title) || text(summary.session_summary) || undefined,
    branch: text(summary.head_branch) || undefined,
    model: text(summary.current_model_id) || undefined,
    subagent: kind.startsWith("subagent"),
    parentId: kind.startsWith("subagent") ? origin : undefined,
    forkedFrom: kind === "subagent" ? undefined : origin,
    automated: typeof summary.hidden === "boolean" ? summary.hidden : kind === "headless",
  };
}

export function readSession({ path, facts: listed }: Source, out: Recorder): undefined {
  const folder = dirname(path);
  const disk = new Disk();
  const summary = disk.json(join(folder, SUMMARY));
  const facts = { ...factsOf(summary, folder, disk), ...listed };
  const createdAt = time(summary.created_at);
  out.facts(facts);
  if (basename(path) !== CONTEXT) return void readLog(path, facts, facts.forkedFrom ? createdAt : null, out);

  const modifiedAt = time(summary.last_active_at) ?? time(summary.updated_at);
  out.facts({ createdAt: createdAt ?? undefined, modifiedAt: modifiedAt ?? undefined });
  readContext(path, facts, out);
  const children = disk.list(join(folder, "subagents")).flatMap(({ name }) => spentByChild(path, name, out));
  for (const usage of usagesOf(disk.json(join(folder, TOTALS)).session, modifiedAt))
    out.add({ ...without(usage, children), model: usage.model ?? facts.model ?? null });
}
