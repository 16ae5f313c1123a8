import { basename, dirname, join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import type { Event, Time } from "../model/event.ts";
import { asNumber, asRecord, asRecords, asText, asTexts, asTime, type Json } from "../model/json.ts";
import type { Agent, Recorder, Source } from "./agent.ts";
import { crushFormat } from "./known-formats.ts";
import { findCrushTargets } from "./setup-targets.ts";
import { parseJsonColumn } from "./shared/database.ts";
import { readDocument } from "./shared/documents.ts";
import { createSpeech, createUsage, createUserEntry } from "./shared/events.ts";
import { getConfigHome, getDataHome, getLocalAppData } from "./shared/folders.ts";
import { isInUse } from "./shared/in-use.ts";
import { dedupeSources, SessionTables } from "./shared/session-tables.ts";
import { defineTools } from "./shared/tool-table.ts";
import { findExitStatus } from "./shared/tools.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";

const REQUEUED = "The previous session was interrupted because it got too long";
const EXIT = /^Exit code (\d+)\s*(?:<cwd>.*<\/cwd>\s*)?(?![\s\S])/m;
const MESSAGE_COLUMNS = ["id", "role", "parts", "model", "created_at", "is_summary_message"];
const PLACEHOLDER_TITLE = /^(New( Agent)?|Untitled) Session$/;

const parseCall = defineTools({
  run: ["bash"],
  read: ["view"],
  edit: ["edit", "multiedit"],
  write: ["write"],
  search: ["grep", "glob", "ls", "sourcegraph"],
  fetch: ["fetch", "download", "web_fetch", "web_search"],
  delegate: ["agent", "agentic_fetch"],
  checklist: ["todos"],
});

/** `children` maps call ids to the ids of the subagents that they started. */
type MessageContext = Readonly<{
  cwd: string | undefined;
  isSubagent: boolean;
  children: ReadonlyMap<unknown, string>;
}>;

function parseResult(data: Json, at: Time, { children }: MessageContext): Event {
  const content = asText(data.content) ?? "";
  const { exitCode, failed } = findExitStatus(data.name === "bash" ? content : "", EXIT);
  const callId = asText(data.tool_call_id) ?? "";
  const childId = children.get(callId);
  return { type: "result", at, callId, text: content, failed: failed || data.is_error === true, exitCode, childId };
}

function parsePartEvents(part: Json, role: unknown, at: Time, context: MessageContext): Event[] {
  const data = asRecord(part.data);
  const said = asText(data.text) ?? asText(data.thinking) ?? "";
  switch (part.type) {
    case "text":
      return role === "assistant" ? createSpeech("reply", at, said) : [];
    case "reasoning":
      return createSpeech("thinking", at, said);
    case "tool_call":
      return [parseCall({ at, id: data.id, name: data.name, input: data.input, cwd: context.cwd })];
    case "tool_result":
      return [parseResult(data, at, context)];
    case "shell_command":
      return [
        { type: "notice", at, notice: "shell", text: `${asText(data.command) ?? ""}\n${asText(data.output) ?? ""}` },
      ];
    case "finish":
      if (data.reason === "error") return [{ type: "notice", at, notice: "error", text: asText(data.message) }];
      return data.reason === "canceled" ? [{ type: "notice", at, notice: "interrupted" }] : [];
    default:
      return [];
  }
}

const isImage = ({ type, data }: Json) => type === "image_url" || asText(asRecord(data).MIMEType)?.startsWith("image/");

function parseMessage(row: Json, parts: readonly Json[], context: MessageContext): Event[] {
  const at = asTime(row.created_at);
  const said = asTexts(parts.map(({ type, data }) => type === "text" && asRecord(data).text)).join("\n");
  if (row.is_summary_message) return [{ type: "notice", at, notice: "compacted", text: said }];
  const events = parts.flatMap((part) => parsePartEvents(part, row.role, at, context));
  if (row.role !== "user" || said.startsWith(REQUEUED)) return events;
  return [...createUserEntry(at, said, parts.filter(isImage).length, context.isSubagent), ...events];
}

/** The database does not record the working folder, so it is passed in. */
const createSessionTables = (cwd?: string) =>
  new SessionTables({
    table: "sessions",
    columns: ["parent_session_id", "title", "cost", "created_at", "updated_at", "todos"],
    updated: "updated_at",
    stamps: () => [
      "SELECT session_id AS id, count(*), max(rowid), total(octet_length(parts)) AS size FROM messages GROUP BY 1",
    ],
    rows: (tables, id) => {
      const columns = tables.buildColumnList("messages", MESSAGE_COLUMNS);
      return tables.queryRows(`SELECT ${columns} FROM messages WHERE session_id = ? ORDER BY created_at, rowid`, id);
    },
    read(session, rows, out, tables) {
      const started = [...tables.queryRows("SELECT id FROM sessions WHERE parent_session_id = ?", session.id)];
      const children = new Map(started.map(({ id }) => [String(id).split("$$").at(-1), String(id)]));
      readSession(session, rows, out, { cwd, isSubagent: Boolean(session.parent_session_id), children });
    },
  });

function readSession(session: Json, rows: Iterable<Json>, out: Recorder, context: MessageContext): void {
  const title = asText(session.title)?.replace(PLACEHOLDER_TITLE, "");
  out.facts({ id: asText(session.id), parentId: asText(session.parent_session_id) || undefined, title });
  let model: string | undefined;
  for (const row of rows) {
    const parts = parseJsonColumn(row.parts);
    if (!Array.isArray(parts)) out.skip();
    for (const event of parseMessage(row, asRecords(parts), context)) out.add(event);
    model = asText(row.model) || model;
  }
  out.facts({ model });
  // The token columns hold only the last request. The cost is cumulative, and a parent's includes its subagents'.
  const costUsd = asNumber(session.cost);
  if (!costUsd || context.isSubagent) return;
  out.add({ ...createUsage(asTime(session.updated_at), model, []), costUsd, partial: true });
}

function listSourcesAt(file: string, cwd: string | undefined, disk: TrackedFs): Source[] {
  return createSessionTables(cwd)
    .sources(file, disk)
    .filter(({ key }) => !key.startsWith("title-"))
    .map((source) => ({ ...source, fingerprint: `${source.fingerprint} ${cwd}`, facts: { cwd } }));
}

const findOwningProject = (file: string) => (basename(dirname(file)) === ".crush" ? dirname(dirname(file)) : undefined);

function listSources(root: string, disk: TrackedFs, host: Host): Source[] {
  const registry = join(root, "projects.json");
  const projects = disk.remember(registry, () => asRecords(asRecord(readDocument(registry)).projects));
  const folders = new Map<string, string>();
  for (const project of projects ?? []) {
    const path = asText(project.path);
    if (!path) continue;
    const cwd = path.startsWith("~") ? expandPath(path, host) : path;
    const file = join(expandPath(asText(project.data_dir) || ".crush", { ...host, cwd }), "crush.db");
    // Subfolders of a project share its database.
    if (!folders.has(file) || cwd === findOwningProject(file)) folders.set(file, cwd);
  }
  return dedupeSources([...folders].flatMap(([file, cwd]) => listSourcesAt(file, cwd, disk)));
}

function getDefaultRoot(host: Host): string {
  if (host.env.CRUSH_GLOBAL_DATA) return expandPath(host.env.CRUSH_GLOBAL_DATA, host);
  const isLocal = host.platform === "win32" && !host.env.XDG_DATA_HOME;
  return join(isLocal ? getLocalAppData(host) : getDataHome(host), "crush");
}

const OTHER_AGENTS_FILES = {
  instruction: ["CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", ".cursorrules", ".github/copilot-instructions.md"],
  rule: [".cursor/rules/**/*.{md,mdc}"],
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
  roots: (host) => [getDefaultRoot(host)],
  places: (root) => [root],
  listsByHost: true,
  sources: listSources,
  sourcesInFile: (file, disk) =>
    listSourcesAt(file, findOwningProject(file), disk).map((each) => ({ ...each, key: each.path })),
  read: (source, out) => createSessionTables(source.facts?.cwd).read(source, out),
  raw: (session) => createSessionTables().raw(session),
  setupTargets: findCrushTargets,
  instructions: {
    homes: (host) => [join(getConfigHome(host), "crush"), getDefaultRoot(host)],
    global: { instruction: ["CRUSH.md"], skill: ["skills/*/SKILL.md"] },
    project: { instruction: ["CRUSH.md", "CRUSH.local.md"] },
    more: (place) => (!place.global && isInUse(place) ? OTHER_AGENTS_FILES : {}),
  },
  program: "crush",
  profile: (root, host): Record<string, string> => (root === getDefaultRoot(host) ? {} : { CRUSH_GLOBAL_DATA: root }),
  resume: ({ id }) => ["--session", id],
  // Each project has a database of its own.
  boundToFolder: true,
  start: () => [],
};
