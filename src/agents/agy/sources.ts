import { basename, join } from "node:path";
import { asText } from "../../model/json.ts";
import type { Source } from "../agent.ts";
import { createSourceWithCompanions } from "../shared/companions.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";
import { parseChildIds } from "./calls.ts";
import { readCatalog } from "./catalog.ts";

export const IDE_FOLDERS = ["antigravity", "antigravity-ide"];
export const ARTIFACTS = ["task.md", "implementation_plan.md", "walkthrough.md"];
/** These files hold the same steps. The most complete comes first. */
const TRANSCRIPTS = ["transcript_full.jsonl", "transcript.jsonl", "overview.txt"];

type Files = Readonly<{ id: string; transcripts: string[]; stores: string[]; more: string[] }>;

function listFiles(root: string, id: string, stores: string[], disk: TrackedFs): Files {
  const brain = join(root, "brain", id);
  const listPaths = (folder: string) => Array.from(disk.list(join(brain, folder)), ({ path }) => path).sort();
  const logs = listPaths(".system_generated/logs");
  const artifacts = listPaths("").filter((path) => ARTIFACTS.includes(basename(path, ".metadata.json")));
  return {
    id,
    transcripts: TRANSCRIPTS.flatMap((name) => logs.filter((path) => basename(path) === name)),
    stores,
    more: [...artifacts, ...listPaths(".system_generated/tasks").filter((path) => path.endsWith(".log"))],
  };
}

function readChildIds(path: string): string[] {
  const children: string[] = [];
  readRecords(path, UNCOUNTED, (step) => {
    if (step.type === "INVOKE_SUBAGENT") children.push(...parseChildIds(asText(step.content) ?? ""));
  });
  return children;
}

/** Without a summary, only the parent's transcript shows that a conversation is a subagent's. */
function findParents(conversations: readonly Files[], disk: TrackedFs): Map<string, string> {
  return new Map(
    conversations.flatMap(({ id, transcripts: [path] }) => {
      const children = (path && disk.remember(path, () => readChildIds(path))) || [];
      return children.filter((child) => child !== id).map((child): [string, string] => [child, id]);
    }),
  );
}

function createSource({ id, transcripts, stores, more }: Files, facts: Source["facts"], disk: TrackedFs): Source[] {
  const [path, ...rest] = [...transcripts, ...stores];
  const [source] = path ? createSourceWithCompanions(id, path, [...rest, ...more], disk) : [];
  if (!source) return [];
  // Merely opening a database can touch its log's change time.
  const logs = stores
    .map((store) => disk.file(`${store}-wal`))
    .map((log) => (log?.size ? [log.size, log.modifiedAt] : 0));
  return [{ ...source, fingerprint: JSON.stringify([source.fingerprint, logs, facts]), facts }];
}

/** The older `conversations/ID.pb` is encrypted. */
export function listAgySources(root: string, disk: TrackedFs): Source[] {
  const items = disk.list(root);
  const listFolder = (name: string) => items.flatMap((item) => (item.name === name ? disk.list(item.path) : []));
  const databases = listFolder("conversations").filter(({ name }) => name.endsWith(".db"));
  const stores = new Map(databases.map(({ name, path }) => [basename(name, ".db"), [path]]));
  const folders = listFolder("brain").filter(({ isFolder }) => isFolder);
  const ids = new Set([...folders.map(({ name }) => name), ...stores.keys()]);
  if (ids.size === 0) return [];
  const conversations = [...ids].map((id) => listFiles(root, id, stores.get(id) ?? [], disk));
  const { facts, summarised } = readCatalog(root, disk);
  const unplaced = conversations.some(({ id, transcripts }) => transcripts.length > 0 && !summarised.has(id));
  const parents = findParents(unplaced ? conversations : [], disk);
  const resumable = !IDE_FOLDERS.includes(basename(root));
  return conversations.flatMap((files) => {
    const own = facts.get(files.id);
    const parentId = own?.parentId ?? parents.get(files.id);
    return createSource(files, { ...own, parentId, cwd: own?.cwd ?? facts.get(parentId ?? "")?.cwd, resumable }, disk);
  });
}
