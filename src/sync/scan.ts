import { existsSync } from "node:fs";
import type { Source } from "../agents/agent.ts";
import { placesOf, sourcesOf } from "../agents/root-sources.ts";
import type { Root } from "../agents/roots.ts";
import { Disk, isReadable } from "../agents/shared/tracked-fs.ts";
import { counted } from "../model/amounts.ts";
import { isWithin } from "../model/paths.ts";
import type { Place, Problem } from "../model/session.ts";
import { reasonOf } from "../model/user-error.ts";
import { type Index, isDamage } from "../store/database.ts";
import { savedListing } from "../store/listings.ts";
import { type Census, censusOf, holdsExactly, knownSources, type Needs, needsOfSources } from "../store/sources.ts";
import { type Forgotten, forgottenSessions } from "../vault/forgotten.ts";
import { isShelved } from "../vault/paths.ts";
import type { Job } from "./indexer.ts";
import { isKept, keptSources, shelfCensus } from "./kept-sources.ts";
import { addParts } from "./parts.ts";

/** The sources of one root, on disk and in the vault. `shelved` counts those on disk that have a backup. */
export type Listed = Readonly<{ root: Root; sources: readonly Source[]; disk: Disk; shelved: number }>;
/** `seenAt` is the time just before the scan. */
export type Survey = Listed & Readonly<{ census: Census; seenAt: number }>;

function orNothing<T>(path: string, disk: Disk, look: () => Iterable<T>): T[] {
  try {
    return [...look()];
  } catch (error) {
    if (isDamage(error)) throw error;
    disk.fail(path, reasonOf(error));
    return [];
  }
}

/** A subagent whose key begins with a forgotten session's id is excluded too, however late it started. */
function isLetIn(forgotten: readonly Forgotten[]): (source: Source) => boolean {
  if (forgotten.length === 0) return () => true;
  const keys = new Set(forgotten.map(({ key }) => key));
  const ids = new Set<string | undefined>(forgotten.map(({ id }) => id));
  return ({ key }) => !keys.has(key) && !ids.has(/^[^/:]+(?=[/:])/.exec(key)?.[0]);
}

export const forgottenUnder = ([root]: readonly Root[]) => (root ? forgottenSessions(root.vault) : []);

export function surveysOf(index: Index, roots: readonly Root[], forgotten = forgottenUnder(roots)): Survey[] {
  return roots.map((root) => {
    const disk = new Disk(() => savedListing(index, root));
    const seenAt = Date.now();
    const live = orNothing(root.path, disk, () => addParts(index, root, sourcesOf(root, disk)));
    const { shelved, missing } = shelfCensus(root, live, disk);
    const barred = forgotten.filter((each) => each.agent === root.agent && each.root === root.path);
    const sources = [...live, ...keptSources(index, root, missing, live, disk)].filter(isLetIn(barred));
    disk.unlearn(barred.flatMap(({ id, paths }) => [id, ...paths]));
    return { root, sources, census: censusOf(sources), disk, shelved, seenAt };
  });
}

/** The work that makes the index match the disk. The jobs are sorted newest first. */
export type Work = Readonly<{ jobs: readonly Job[]; gone: readonly number[] }>;

function needsChanged(needs: Needs | null): boolean {
  return needs !== null && Object.entries(needs).some(([path, existed]) => isReadable(path) !== existed);
}

export const hasSameNeeds = (index: Index, root: Root) => !needsOfSources(index, root).some(needsChanged);

export function workFor(index: Index, surveys: readonly Survey[], { full = false } = {}): Work {
  const jobs: Job[] = [];
  const gone: number[] = [];
  for (const { root, sources, census, disk, shelved } of surveys) {
    if (!full && holdsExactly(index, root, census) && hasSameNeeds(index, root)) continue;
    const known = knownSources(index, root);
    const hasCopy = (source: Source) => isKept(source) || (shelved > 0 && isShelved(root, source.key));
    for (const source of sources) {
      const before = known.get(source.key);
      known.delete(source.key);
      if (full || !before || before.path !== source.path || needsChanged(before.needs)) {
        jobs.push({ root, source, appendTo: null, shelved: hasCopy(source) });
      } else if (before.fingerprint !== source.fingerprint) {
        jobs.push({ root, source, appendTo: before.id, shelved: hasCopy(source) });
      }
    }
    for (const { id, path } of known.values()) {
      // Files in a temporarily unreadable folder have not been deleted.
      if (!disk.failures.some((failure) => isWithin(path, failure.path))) gone.push(id);
    }
  }
  return { jobs: jobs.sort((a, b) => b.source.modifiedAt - a.source.modifiedAt), gone };
}

export function problemsIn({ root, disk }: Listed): Problem[] {
  return disk.failures.map((failure) => ({ agent: root.agent, ...failure }));
}

export function placesIn({ root, sources, disk }: Listed): Place[] {
  return placesOf(root).map((path) => {
    const start = root.patterns ? path.replace(/[^/\\]*[*?[{].*/s, "") : path;
    const count = sources.filter((source) => !isKept(source) && isWithin(source.path, start)).length;
    const failure = disk.failures.find((failed) => isWithin(start, failed.path))?.reason;
    const state = count > 0 ? "found" : failure ? "failed" : existsSync(start) ? "empty" : "missing";
    const nothing = failure ?? (state === "empty" ? "empty" : "no such folder");
    return { agent: root.agent, path, state, found: count === 0 ? nothing : counted(count, "file") };
  });
}
