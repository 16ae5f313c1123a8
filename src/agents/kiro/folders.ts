/** `sessions/HASH/sess_ID/`, which both the IDE and the CLI's third engine write. */
import { basename, dirname, join } from "node:path";
import type { Entry, Time } from "../../model/event.ts";
import { asList, asRecord, asText, asTexts, asTime, isRecord, type Json, parseJson } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { collectArgumentValues } from "../shared/arguments.ts";
import { joinBlockTexts } from "../shared/blocks.ts";
import { createSourceWithCompanions } from "../shared/companions.ts";
import { readText } from "../shared/documents.ts";
import { createUserEntry, parseTimes } from "../shared/events.ts";
import { readRecords } from "../shared/lines.ts";
import { listSubfolders } from "../shared/listing.ts";
import { dropDefaultTitle } from "../shared/title.ts";
import type { FolderEntry, TrackedFs } from "../shared/tracked-fs.ts";
import { parseKiroCall, parseKiroResult } from "./tools.ts";

const MESSAGES = "messages.jsonl";

export const isSessionFolderFile = (path: string) => basename(path) === MESSAGES;

/** A file of JSON lines, with the file beside it that holds its folder and title. */
export function createSourceWithSidecar(path: string, disk: TrackedFs): Source[] {
  if (isSessionFolderFile(path))
    return createSourceWithCompanions(basename(dirname(path)), path, [join(dirname(path), "session.json")], disk);
  return createSourceWithCompanions(basename(path, ".jsonl"), path, [path.replace(/\.jsonl$/, ".json")], disk);
}

export function readSidecar({ others }: Source, out: Recorder): Json {
  const side = others?.[0] ? parseJson(readText(others[0])) : {};
  if (!isRecord(side)) out.skip();
  return asRecord(side);
}

export function listKiroSessionFolders(root: string, disk: TrackedFs): FolderEntry[] {
  const workspaces = disk.list(join(root, "sessions")).filter(({ name, isFolder }) => isFolder && name !== "cli");
  return workspaces.flatMap(({ path }) => listSubfolders(path, disk));
}

/** Only the system prompt shows which program wrote a session. It need not be the first line. */
function detectClient(path: string): "cli" | "ide" {
  let prompt: unknown;
  readRecords(path, { skip() {}, unfinished() {} }, ({ payload }) => {
    if (asRecord(payload).type === "session_start") prompt = payload;
    return prompt === undefined;
  });
  return collectArgumentValues(prompt).some((value) => value.includes("You are Kiro CLI")) ? "cli" : "ide";
}

export function listFolderSources(root: string, client: "cli" | "ide", disk: TrackedFs): Source[] {
  const files = listKiroSessionFolders(root, disk).map(({ path }) => join(path, MESSAGES));
  return files.flatMap((path) =>
    disk.remember(path, () => detectClient(path)) === client ? createSourceWithSidecar(path, disk) : [],
  );
}

function parseEntry(payload: Json, at: Time, cwd: string | undefined): Entry | undefined {
  const { type = payload.role, operationType = "Say", toolCallId: id, content } = payload;
  if (type === "tool_call") return parseKiroCall({ at, id, name: payload.toolName, input: payload.args, cwd });
  const said = joinBlockTexts(content);
  if (type === "tool_result")
    return parseKiroResult(id, [said || content], payload.success === false ? "error" : "success", at);
  if (type === "user") return createUserEntry(at, said, asList(payload.images).length)[0];
  if (type !== "assistant" || !said.trim()) return undefined;
  if (operationType === "Summary") return { type: "notice", at, notice: "compacted", text: said };
  if (operationType === "Reasoning") return said.trim() === "..." ? undefined : { type: "thinking", at, text: said };
  return operationType === "Say" ? { type: "reply", at, text: said } : undefined;
}

export function readSessionFolder(source: Source, out: Recorder): void {
  const side = readSidecar(source, out);
  const [cwd, ...further] = [...asTexts(side.workspacePaths), ...asTexts(side.rootPaths)];
  for (const folder of further) out.folder(folder);
  let firstPrompt: string | undefined;
  let dated = false;
  readRecords(source.path, out, (row) => {
    // Early files have flat lines.
    const payload = asRecord(row.payload ?? row);
    if (payload.type === "turn_start" || payload.type === "turn_end")
      out.facts({ midTurn: payload.type === "turn_start" });
    const entry = parseEntry(payload, asTime(row.timestamp), cwd);
    if (entry?.type === "prompt") firstPrompt ??= entry.text;
    dated ||= Boolean(entry?.at);
    if (entry) out.add(entry);
  });
  const id = asText(side.id) || basename(dirname(source.path));
  out.facts({ id, cwd, title: dropDefaultTitle(asText(side.title), firstPrompt), model: asText(side.modelId) });
  if (!dated) out.facts(parseTimes(side.createdAt, side.lastModifiedAt));
}
