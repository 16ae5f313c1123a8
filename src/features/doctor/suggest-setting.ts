/** Suggests the setting that would make `ah` list a file or folder outside the locations that it searches. */
import { basename, dirname } from "node:path";
import type { Agent, Recorder, Source } from "../../agents/agent.ts";
import { AGENTS } from "../../agents/registry.ts";
import { TrackedFs } from "../../agents/shared/tracked-fs.ts";
import type { Host } from "../../config/host.ts";
import type { Event } from "../../model/event.ts";
import { isWithin } from "../../model/paths.ts";
import type { SessionFacts } from "../../model/session.ts";

export type SuggestedSetting = Readonly<{ agent: string; key: "homes" | "extra_patterns"; value: string }>;

/** Every agent's reader is tried, so the number and size of the sampled files are limited. */
const SAMPLES = 3;
const MAX_SAMPLE_BYTES = 16 * 1024 * 1024;

/** Counts the events that a reader gets from a file. Some readers accept any text, but then find no timestamps. */
class CountingRecorder implements Recorder {
  next = 0;
  dated = false;

  add(event: Event): void {
    if (event.type === "usage") return;
    this.next += 1;
    this.dated ||= event.at !== null;
  }

  facts({ createdAt }: SessionFacts): void {
    this.dated ||= createdAt !== undefined;
  }

  folder() {}
  link() {}
  inherit() {}
  rewind() {}
  needs() {}
  skip() {}
  unfinished() {}
}

/** `fitsLayout` means that the files' names and locations already match the agent's layout. */
function countEntries(agent: Agent, sources: () => readonly Source[], fitsLayout = false): number {
  const recorder = new CountingRecorder();
  try {
    const all = sources();
    const small = all.filter(({ size }) => size <= MAX_SAMPLE_BYTES).toSorted((a, b) => b.size - a.size);
    for (const source of small.slice(0, SAMPLES)) agent.read(source, recorder);
    if (fitsLayout && small.length === 0) return all.length;
    return fitsLayout || recorder.dated ? recorder.next : 0;
  } catch {
    return 0;
  }
}

/** Formats resemble each other, so the reader that finds the most entries wins. */
function pickBest<T extends { entries: number }>(tries: readonly T[]): T | undefined {
  return tries.filter(({ entries }) => entries > 0).toSorted((a, b) => b.entries - a.entries)[0];
}

const listWithAncestors = (path: string): string[] =>
  dirname(path) === path ? [] : [path, ...listWithAncestors(dirname(path))];

/** Whether the path fits the layout of a home at `root`. To bound the scan, a scanned root must be its parent. */
function isLaidOut(agent: Agent, root: string, path: string, host: Host): boolean {
  if (isWithin(host.home, root)) return false;
  const fits = (place: string) => (place === root ? root === dirname(path) : isWithin(path, place));
  return root === path || agent.places(root, host).some(fits);
}

function suggestHome(path: string, agents: readonly Agent[], host: Host): SuggestedSetting | undefined {
  const tries = listWithAncestors(path).flatMap((root) =>
    agents.map((agent) => {
      const getSources = () => (isLaidOut(agent, root, path, host) ? agent.sources(root, new TrackedFs(), host) : []);
      const isUnderPath = ({ path: main, others = [] }: Source) =>
        [main, ...others].some((file) => isWithin(file, path));
      const fitsLayout = !agent.places(root, host).includes(root);
      return { agent, root, entries: countEntries(agent, () => getSources().filter(isUnderPath), fitsLayout) };
    }),
  );
  // Where agents share a format, the name of the folder decides between them.
  const isNamedAlike = ({ agent, root }: (typeof tries)[number]) =>
    agent.roots(host).some((usual) => basename(usual) === basename(root));
  const readable = tries.filter(({ entries }) => entries > 0);
  const found = pickBest([...readable.filter(isNamedAlike), ...readable]);
  return found && { agent: found.agent.id, key: "homes", value: found.root };
}

function detectAgent(path: string, agents: readonly Agent[]): string | undefined {
  const file = new TrackedFs().file(path);
  // `TrackedFs` caches a database's listing, so each agent needs its own instance.
  const listSources = (agent: Agent) =>
    file ? (agent.sourcesInFile?.(path, new TrackedFs()) ?? [{ key: path, path, ...file }]) : [];
  return pickBest(agents.map((agent) => ({ agent, entries: countEntries(agent, () => listSources(agent)) })))?.agent.id;
}

const escapeGlob = (path: string) => path.replace(/[*?[{]/g, "[$&]");

function suggestPattern(path: string, files: string[], agents: readonly Agent[]): SuggestedSetting | undefined {
  for (const file of files.slice(0, SAMPLES)) {
    const agent = detectAgent(file, agents);
    const value = file === path ? escapeGlob(path) : `${escapeGlob(path)}/*${/\.[^./\\]+$/.exec(file)?.[0] ?? ""}`;
    if (agent) return { agent, key: "extra_patterns", value };
  }
  return undefined;
}

/** `named` are the agents that the user says may have written it. */
export function suggestSetting(path: string, host: Host, named?: readonly string[]): SuggestedSetting | undefined {
  const agents = AGENTS.filter(({ id }) => named?.includes(id) ?? true);
  const disk = new TrackedFs();
  const isFile = disk.isFile(path);
  const listJsonFiles = () => disk.list(path).flatMap((item) => (/\.jsonl?$/.test(item.name) ? item.path : []));
  const [agent] = named ?? [];
  const key = isFile ? "extra_patterns" : "homes";
  return (
    suggestHome(path, agents, host) ??
    suggestPattern(path, isFile ? [path] : listJsonFiles(), agents) ??
    (agent === undefined ? undefined : { agent, key, value: isFile ? escapeGlob(path) : path })
  );
}
