import { basename, dirname, extname, join } from "node:path";
import type { Host } from "../config/host.ts";
import { asRecord, asRecords, asText, asTime, parseJson } from "../model/json.ts";
import type { SessionFacts } from "../model/session.ts";
import type { Agent, Recorder, Source } from "./agent.ts";
import { copilotInstructions } from "./copilot/instructions.ts";
import { replayChangeLog } from "./copilot-vscode/change-log.ts";
import { getRequestModel, parseCopilotVscodeEvents } from "./copilot-vscode/request.ts";
import { copilotVscodeFormat } from "./known-formats.ts";
import { findCopilotVscodeTargets } from "./setup-targets.ts";
import { createSourceWithCompanions } from "./shared/companions.ts";
import { readDocument, readText } from "./shared/documents.ts";
import { parseTimes } from "./shared/events.ts";
import { getEditorHome } from "./shared/folders.ts";
import { isInUse } from "./shared/in-use.ts";
import { pickLatestCopies } from "./shared/latest-copies.ts";
import { listSubfolders } from "./shared/listing.ts";
import { parseUriPath } from "./shared/source-paths.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";

const listRoots = (host: Host) =>
  ["Code", "Code - Insiders", "VSCodium"].map((product) => getEditorHome(host, product));
const getWorkspaceStorage = (root: string) => join(root, "workspaceStorage");
/** These hold the chats of windows without a folder, and chats being transferred to another window. */
const listGlobalFolders = (root: string) =>
  ["emptyWindowChatSessions", "transferredChatSessions"].map((name) => join(root, "globalStorage", name));
const getStem = (path: string) => basename(path, extname(path));

function listSourcesInFile(path: string, disk: TrackedFs): Source[] {
  return createSourceWithCompanions(getStem(path), path, [join(dirname(path), "..", "workspace.json")], disk);
}

function listSources(root: string, disk: TrackedFs): Source[] {
  const folders = listSubfolders(getWorkspaceStorage(root), disk).map(({ path }) => join(path, "chatSessions"));
  const found = [...folders, ...listGlobalFolders(root)].flatMap((folder) => {
    const paths = new Set(disk.list(folder).map(({ path }) => path));
    const current = [...paths].filter((path) => /\.jsonl?$/.test(path) && !paths.has(`${path}l`));
    return current.flatMap((path) => listSourcesInFile(path, disk));
  });
  // Saving a window as a workspace copies its sessions, and only the copy continues.
  return pickLatestCopies(found);
}

/** A window of several folders names only its `.code-workspace` file. */
function readWorkspaceFacts(path: string | undefined): SessionFacts {
  const { folder, workspace } = asRecord(path && parseJson(readText(path)));
  const file = parseUriPath(workspace);
  return { cwd: parseUriPath(folder), projectRaw: file && /([^/\\]+)\.code-workspace$/.exec(file)?.[1] };
}

function read({ path, others }: Source, out: Recorder): undefined {
  const state = asRecord(path.endsWith(".jsonl") ? replayChangeLog(path, out) : readDocument(path));
  const place = readWorkspaceFacts(others?.[0]);
  out.facts({ ...place, id: asText(state.sessionId) || getStem(path), title: asText(state.customTitle) });
  const requests = asRecords(state.requests);
  if (!asTime(requests[0]?.timestamp)) out.facts(parseTimes(state.creationDate, state.lastMessageDate));
  for (const request of requests) {
    out.facts({ model: getRequestModel(request) });
    for (const event of parseCopilotVscodeEvents(request, place.cwd)) out.add(event);
  }
}

export const copilotVscode: Agent = {
  id: "copilot-vscode",
  name: "Copilot Chat in VS Code",
  short: "vs",
  color: "blue",
  checked: "files",
  known: copilotVscodeFormat,
  records: ["tools", "thinking", "tokens", "plans"],
  variables: [],
  roots: listRoots,
  places: (root) => [getWorkspaceStorage(root), ...listGlobalFolders(root)],
  sources: listSources,
  sourcesInFile: listSourcesInFile,
  read,
  setupTargets: findCopilotVscodeTargets,
  instructions: {
    homes: listRoots,
    more: (place) => (!place.global && isInUse(place) && copilotInstructions.project) || {},
  },
  program: "code",
};
