import { basename, dirname, extname, join } from "node:path";
import type { Host } from "../config/host.ts";
import { parseJson, record, records, text, time } from "../model/json.ts";
import type { Facts } from "../model/session.ts";
import type { Agent, Recorder, Source } from "./agent.ts";
import { copilotInstructions } from "./copilot/instructions.ts";
import { replay } from "./copilot-vscode/change-log.ts";
import { eventsOf, modelOf } from "./copilot-vscode/request.ts";
import { copilotVscodeFormat } from "./known-formats.ts";
import { wireCopilotVscode } from "./setup-targets.ts";
import { withCompanions } from "./shared/companions.ts";
import { readDocument, readText } from "./shared/documents.ts";
import { editorHome } from "./shared/folders.ts";
import { isInUse } from "./shared/in-use.ts";
import { latestCopies } from "./shared/latest-copies.ts";
import { pathOfUri } from "./shared/source-paths.ts";
import type { Disk } from "./shared/tracked-fs.ts";

const roots = (host: Host) => ["Code", "Code - Insiders", "VSCodium"].map((product) => editorHome(host, product));
const workspaces = (root: string) => join(root, "workspaceStorage");
/** These hold the chats of windows without a folder, and chats being transferred to another window. */
const listGlobalFolders = (root: string) =>
  ["emptyWindowChatSessions", "transferredChatSessions"].map((name) => join(root, "globalStorage", name));
const stemOf = (path: string) => basename(path, extname(path));

function sourcesInFile(path: string, disk: Disk): Source[] {
  return withCompanions(stemOf(path), path, [join(dirname(path), "..", "workspace.json")], disk);
}

function sources(root: string, disk: Disk): Source[] {
  const folders = disk
    .list(workspaces(root))
    .flatMap(({ path, isFolder }) => (isFolder ? join(path, "chatSessions") : []));
  const found = [...folders, ...listGlobalFolders(root)].flatMap((folder) => {
    const paths = new Set(disk.list(folder).map(({ path }) => path));
    const current = [...paths].filter((path) => /\.jsonl?$/.test(path) && !paths.has(`${path}l`));
    return current.flatMap((path) => sourcesInFile(path, disk));
  });
  // Saving a window as a workspace copies its sessions, and only the copy continues.
  return latestCopies(found);
}

/** A window of several folders names only its `.code-workspace` file. */
function placeIn(path: string | undefined): Facts {
  const { folder, workspace } = record(path && parseJson(readText(path)));
  const file = pathOfUri(workspace);
  return { cwd: pathOfUri(folder), projectRaw: file && /([^/\\]+)\.code-workspace$/.exec(file)?.[1] };
}

function read({ path, others }: Source, out: Recorder): undefined {
  const state = record(path.endsWith(".jsonl") ? replay(path, out) : readDocument(path));
  const place = placeIn(others?.[0]);
  out.facts({ ...place, id: text(state.sessionId) || stemOf(path), title: text(state.customTitle) });
  const requests = records(state.requests);
  if (!time(requests[0]?.timestamp))
    out.facts({
      createdAt: time(state.creationDate) ?? undefined,
      modifiedAt: time(state.lastMessageDate) ?? undefined,
    });
  for (const request of requests) {
    out.facts({ model: modelOf(request) });
    for (const event of eventsOf(request, place.cwd)) out.add(event);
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
  roots,
  places: (root) => [workspaces(root), ...listGlobalFolders(root)],
  sources,
  sourcesInFile,
  read,
  wire: wireCopilotVscode,
  instructions: {
    homes: roots,
    more: (place) => (!place.global && isInUse(place) && copilotInstructions.project) || {},
  },
  program: "code",
};
