import { basename, dirname, join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import type { Event, Time } from "../model/event.ts";
import { type Json, number, record, records, text, time } from "../model/json.ts";
import type { Agent, Instructions, Recorder, Source } from "./agent.ts";
import { crushFormat } from "./known-formats.ts";
import { wireCrush } from "./setup-targets.ts";
import { jsonColumn } from "./shared/database.ts";
import { readDocument } from "./shared/documents.ts";
import { configHome, dataHome, localAppData } from "./shared/folders.ts";
import { isInUse } from "./shared/in-use.ts";
import { firstOfEach, SessionTables } from "./shared/session-tables.ts";
import { about, checklist, edit, exitIn, read, run, toolTable, write } from "./shared/tools.ts";
import type { Disk } from "./shared/tracked-fs.ts";

const REQUEUED = "The previous session was interrupted because it got too long";
const PLACEHOLDER_TITLE = /^(New( Agent)?|Untitled) Session$/;

const callOf = toolTable({
  bash: run,
  view: read,
  edit,
  multiedit: edit,
  write,
  grep: about("search"),
  glob: about("search"),
  ls: about("search"),
  sourcegraph: about("search"),
  fetch: about("fetch"),
  download: about("fetch"),
  web_fetch: about("fetch"),
  web_search: about("fetch"),
  agent: about("delegate"),
  agentic_fetch: about("delegate"),
  todos: checklist,
});

/** `children` maps call ids to the ids of the subagents that they started. */
type Setting = Readonly<{ cwd: string | undefined; isSubagent: boolean; children: ReadonlyMap<unknown, string> }>;

function resultOf(data: Json, at: Time, { children }: Setting): Event {
  const content = text(data.content) ?? "";
  const { exitCode, failed } = exitIn(
    data.name === "bash" ? content : "",
    /^Exit code (\d+)\s*(?:<cwd>.*<\/cwd>\s*)?(?![\s\S])/m,
  );
  const callId = text(data.tool_call_id) ?? "";
  const childId = children.get(callId);
  return { type: "result", at, callId, text: content, failed: failed || data.is_error === true, exitCode, childId };
}

function partEvents(part: Json, role: unknown, at: Time, setting: Setting): Event[] {
  const data = record(part.data);
  const said = text(data.text) ?? text(data.thinking) ?? "";
  switch (part.type) {
    case "text":
      return role === "assistant" && said.trim() ? [{ type: "reply", at, text: said }] : [];
    case "reasoning":
      return said.trim() ? [{ type: "thinking", at, text: said }] : [];
    case "tool_call":
      return [callOf({ at, id: data.id, name: data.name, input: data.input, cwd: setting.cwd })];
    case "tool_result":
      return [resultOf(data, at, setting)];
    case "shell_command":
      return [{ type: "notice", at, notice: "shell", text: `${text(data.command) ?? ""}\n${text(data.output) ?? ""}` }];
    case "finish":
      if (data.reason === "error") return [{ type: "notice", at, notice: "error", text: text(data.message) }];
      return data.reason === "canceled" ? [{ type: "notice", at, notice: "interrupted" }] : [];
    default:
      return [];
  }
}

const isImage = ({ type, data }: Json) => type === "image_url" || text(record(data).MIMEType)?.startsWith("image/");

function messageEvents(row: Json, parts: readonly Json[], setting: Setting): Event[] {
  const at = time(row.created_at);
  const said = parts.flatMap(({ type, data }) => (type === "text" ? (text(record(data).text) ?? []) : [])).join("\n");
  if (row.is_summary_message) return [{ type: "notice", at, notice: "compacted", text: said }];
  const events = parts.flatMap((part) => partEvents(part, row.role, at, setting));
  const images = parts.filter(isImage).length;
  if (row.role !== "user" || !(said.trim() || images) || said.startsWith(REQUEUED)) return events;
  if (setting.isSubagent) return [{ type: "notice", at, notice: "task", text: said }, ...events];
  return [{ type: "prompt", at, text: said, images }, ...events];
}

/** The database does not record the working folder, so it is passed in. */
const databaseIn = (cwd?: string) =>
  new SessionTables({
    table: "sessions",
    columns: ["parent_session_id", "title", "cost", "created_at", "updated_at", "todos"],
    updated: "updated_at",
    stamps: () => [
      "SELECT session_id AS id, count(*), max(rowid), total(octet_length(parts)) AS size FROM messages GROUP BY 1",
    ],
    rows: (tables, id) => {
      const columns = tables.pick("messages", ["id", "role", "parts", "model", "created_at", "is_summary_message"]);
      return tables.rows(`SELECT ${columns} FROM messages WHERE session_id = ? ORDER BY created_at, rowid`, id);
    },
    read(session, rows, out, tables) {
      const started = [...tables.rows("SELECT id FROM sessions WHERE parent_session_id = ?", session.id)];
      const children = new Map(started.map(({ id }) => [String(id).split("$$").at(-1), String(id)]));
      readSession(session, rows, out, { cwd, isSubagent: Boolean(session.parent_session_id), children });
    },
  });

function readSession(session: Json, rows: Iterable<Json>, out: Recorder, setting: Setting): void {
  const title = text(session.title)?.replace(PLACEHOLDER_TITLE, "");
  out.facts({ id: text(session.id), parentId: text(session.parent_session_id) || undefined, title });
  let model: string | undefined;
  for (const row of rows) {
    const parts = jsonColumn(row.parts);
    if (!Array.isArray(parts)) out.skip();
    for (const event of messageEvents(row, records(parts), setting)) out.add(event);
    model = text(row.model) || model;
  }
  out.facts({ model });
  // The token columns hold only the last request. The cost is cumulative, and a parent's includes its subagents'.
  const costUsd = number(session.cost);
  if (!costUsd || setting.isSubagent) return;
  const unknown = { input: null, output: null, cacheRead: null, cacheWrite: null };
  out.add({ type: "usage", at: time(session.updated_at), model: model ?? null, ...unknown, costUsd, partial: true });
}

function sourcesIn(file: string, cwd: string | undefined, disk: Disk): Source[] {
  return databaseIn(cwd)
    .sources(file, disk)
    .filter(({ key }) => !key.startsWith("title-"))
    .map((source) => ({ ...source, fingerprint: `${source.fingerprint} ${cwd}`, facts: { cwd } }));
}

const ownProject = (file: string) => (basename(dirname(file)) === ".crush" ? dirname(dirname(file)) : undefined);

function sources(root: string, disk: Disk, host: Host): Source[] {
  const registry = join(root, "projects.json");
  const projects = disk.remember(registry, () => records(record(readDocument(registry)).projects));
  const folders = new Map<string, string>();
  for (const project of projects ?? []) {
    const path = text(project.path);
    if (!path) continue;
    const cwd = path.startsWith("~") ? expandPath(path, host) : path;
    const file = join(expandPath(text(project.data_dir) || ".crush", { ...host, cwd }), "crush.db");
    // Subfolders of a project share its database.
    if (!folders.has(file) || cwd === ownProject(file)) folders.set(file, cwd);
  }
  return firstOfEach([...folders].flatMap(([file, cwd]) => sourcesIn(file, cwd, disk)));
}

function standardRoot(host: Host): string {
  if (host.env.CRUSH_GLOBAL_DATA) return expandPath(host.env.CRUSH_GLOBAL_DATA, host);
  return join(host.platform === "win32" && !host.env.XDG_DATA_HOME ? localAppData(host) : dataHome(host), "crush");
}

const BORROWED = {
  instruction: ["CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", ".cursorrules", ".github/copilot-instructions.md"],
  rule: [".cursor/rules/**/*.{md,mdc}"],
};

const instructions: Instructions = {
  homes: (host) => [join(configHome(host), "crush"), standardRoot(host)],
  global: { instruction: ["CRUSH.md"], skill: ["skills/*/SKILL.md"] },
  project: { instruction: ["CRUSH.md", "CRUSH.local.md"] },
  more: (place) => (!place.global && isInUse(place) ? BORROWED : {}),
};

export const crush: Agent = {
  id: "crush",
  name: "Crush",
  short: "cr",
  color: "magenta",
  checked: "description",
  known: crushFormat,
  records: ["tools", "thinking", "subagents", "plans"],
  variables: ["CRUSH_GLOBAL_DATA"],
  roots: (host) => [standardRoot(host)],
  places: (root) => [root],
  listsByHost: true,
  sources,
  sourcesInFile: (file, disk) => sourcesIn(file, ownProject(file), disk).map((each) => ({ ...each, key: each.path })),
  read: (source, out) => databaseIn(source.facts?.cwd).read(source, out),
  raw: (session) => databaseIn().raw(session),
  wire: wireCrush,
  instructions,
  program: "crush",
  profile: (root, host): Record<string, string> => (root === standardRoot(host) ? {} : { CRUSH_GLOBAL_DATA: root }),
  resume: ({ id }) => ["--session", id],
  start: () => [],
};
