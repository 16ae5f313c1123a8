/** `sessions/HASH/sess_ID/`, which both the IDE and the CLI's third engine write. */
import { basename, dirname, join } from "node:path";
import type { Entry, Time } from "../../model/event.ts";
import { isRecord, type Json, list, parseJson, record, text, texts, time } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { argumentValues } from "../shared/arguments.ts";
import { contentText } from "../shared/blocks.ts";
import { withCompanions } from "../shared/companions.ts";
import { readText } from "../shared/documents.ts";
import { readRecords } from "../shared/lines.ts";
import { givenTitle } from "../shared/title.ts";
import type { Disk, Item } from "../shared/tracked-fs.ts";
import { callOf, resultOf } from "./tools.ts";

const MESSAGES = "messages.jsonl";

export const isSessionFolderFile = (path: string) => basename(path) === MESSAGES;

/** A file of JSON lines, with the file beside it that holds its folder and title. */
export function withSidecar(path: string, disk: Disk): Source[] {
  if (isSessionFolderFile(path))
    return withCompanions(basename(dirname(path)), path, [join(dirname(path), "session.json")], disk);
  return withCompanions(basename(path, ".jsonl"), path, [path.replace(/\.jsonl$/, ".json")], disk);
}

export function readSidecar({ others }: Source, out: Recorder): Json {
  const side = others?.[0] ? parseJson(readText(others[0])) : {};
  if (!isRecord(side)) out.skip();
  return record(side);
}

export function sessionFolders(root: string, disk: Disk): Item[] {
  const workspaces = disk.list(join(root, "sessions")).filter(({ name, isFolder }) => isFolder && name !== "cli");
  return workspaces.flatMap(({ path }) => disk.list(path)).filter(({ isFolder }) => isFolder);
}

/** Only the system prompt shows which program wrote a session. It need not be the first line. */
function clientOf(path: string): "cli" | "ide" {
  let prompt: unknown;
  readRecords(path, { skip() {}, unfinished() {} }, ({ payload }) => {
    if (record(payload).type === "session_start") prompt = payload;
    return prompt === undefined;
  });
  return argumentValues(prompt).some((value) => value.includes("You are Kiro CLI")) ? "cli" : "ide";
}

export function folderSources(root: string, client: "cli" | "ide", disk: Disk): Source[] {
  const files = sessionFolders(root, disk).map(({ path }) => join(path, MESSAGES));
  return files.flatMap((path) => (disk.remember(path, () => clientOf(path)) === client ? withSidecar(path, disk) : []));
}

function entryOf(payload: Json, at: Time, cwd: string | undefined): Entry | undefined {
  const { type = payload.role, operationType = "Say", toolCallId: id, content } = payload;
  if (type === "tool_call") return callOf({ at, id, name: payload.toolName, input: payload.args, cwd });
  const said = contentText(content);
  if (type === "tool_result")
    return resultOf(id, [said || content], payload.success === false ? "error" : "success", at);
  const images = list(payload.images).length || undefined;
  if (type === "user" && (said.trim() || images)) return { type: "prompt", at, text: said, images };
  if (type !== "assistant" || !said.trim()) return undefined;
  if (operationType === "Summary") return { type: "notice", at, notice: "compacted", text: said };
  if (operationType === "Reasoning") return said.trim() === "..." ? undefined : { type: "thinking", at, text: said };
  return operationType === "Say" ? { type: "reply", at, text: said } : undefined;
}

export function readSessionFolder(source: Source, out: Recorder): void {
  const side = readSidecar(source, out);
  const [cwd, ...further] = [...texts(side.workspacePaths), ...texts(side.rootPaths)];
  for (const folder of further) out.folder(folder);
  let firstPrompt: string | undefined;
  let dated = false;
  readRecords(source.path, out, (row) => {
    // Early files have flat lines.
    const payload = record(row.payload ?? row);
    if (payload.type === "turn_start" || payload.type === "turn_end")
      out.facts({ midTurn: payload.type === "turn_start" });
    const entry = entryOf(payload, time(row.timestamp), cwd);
    if (entry?.type === "prompt") firstPrompt ??= entry.text;
    dated ||= Boolean(entry?.at);
    if (entry) out.add(entry);
  });
  const id = text(side.id) || basename(dirname(source.path));
  out.facts({ id, cwd, title: givenTitle(text(side.title), firstPrompt), model: text(side.modelId) });
  if (!dated)
    out.facts({ createdAt: time(side.createdAt) ?? undefined, modifiedAt: time(side.lastModifiedAt) ?? undefined });
}
