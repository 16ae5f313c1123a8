/**
 * Finds tables, folders and files that look like history but that an agent's listing skipped. It opens files, so it
 * runs only for the doctor, for the browser's indexer and after an empty listing. It ignores a file that cannot be
 * opened, because the listing reports those that matter.
 */
import { basename, dirname, sep } from "node:path";
import type { KnownFormat } from "../agents/agent.ts";
import { listRootLocations, listRootSources } from "../agents/root-sources.ts";
import { getAgent } from "../agents/roots.ts";
import { readFirstBytes } from "../agents/shared/documents.ts";
import { type FolderEntry, isDatabaseName, TrackedFs } from "../agents/shared/tracked-fs.ts";
import { findUnknownTables } from "../agents/shared/unknown-tables.ts";
import { pluralize } from "../model/amounts.ts";
import { attempt } from "../model/attempt.ts";
import { groupBy } from "../model/group-by.ts";
import { isWithin } from "../model/paths.ts";
import { type ReadProblem, UNKNOWN_FORMAT } from "../model/session.ts";
import { readForgottenSessions } from "../vault/forgotten.ts";
import type { RootListing } from "./scan.ts";

const MAX_DEPTH = 6;
/** How deep to search for a name with a UUID in folders next to the known locations. */
const MAX_DEPTH_BESIDE = 2;
/** These limits for each root keep the check short, whatever the root contains. */
const MAX_FOLDERS = 5000;
const MAX_OPENED = 300;
/** Some agents have a database for each session. A new format shows in the newest. */
const MAX_DATABASES = 20;
const SAMPLE_BYTES = 64 * 1024;

const HISTORY_NAME = /session|conversation|thread|chat|transcript|message|rollout|history|projects|^tasks.+/i;
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;
/** Hidden files, caches and the user's own backups are not a new format. */
const SET_ASIDE = /^\.|backup|cache|\b(bak|old|orig|copy|tmp|lock)$/i;
const LOG_ENDING = /\.(jsonl|ndjson)$/;
const OPAQUE_ENDING = /\.((jsonl?|ndjson)\.(gz|zst|br|xz|lz4|enc)|pb|cbor|msgpack)$/;
const SPEAKER = /"(role|type|kind|speaker|author|sender|from)"\s*:\s*"(user|human|assistant)|"messages"\s*:\s*\[\s*\{/i;

const stripEndings = (name: string) => name.replace(/\..*/, "");
const isId = (name: string) => name.length >= 8 && /\d/.test(name);

/** What is named after a listed or forgotten session is its side file, or a copy that another store has replaced. */
function collectIds({ root, sources }: RootListing): Set<string> {
  const forgotten = attempt(() => readForgottenSessions(root.vault)) ?? [];
  const names = [
    ...sources.flatMap(({ key, path }) => [key, path]),
    ...forgotten.flatMap(({ key, id, paths }) => [key, id, ...paths]),
  ];
  return new Set(names.map((name) => stripEndings(basename(name))).filter(isId));
}

/** One search of a root for files that its listing never looked at. */
class UnlistedFileSearch {
  readonly #disk = new TrackedFs();
  readonly #known: KnownFormat;
  readonly #seen: ReadonlySet<string>;
  readonly #ids: ReadonlySet<string>;
  readonly #places: readonly string[];
  readonly #listed: ReadonlySet<string>;
  #opened = 0;

  constructor(listed: RootListing, known: KnownFormat) {
    this.#known = known;
    this.#seen = new Set(listed.disk.snapshot.listFiles().map(({ path }) => path));
    this.#ids = collectIds(listed);
    this.#places = listRootLocations(listed.root).filter((place) => place !== listed.root.path);
    this.#listed = new Set(listed.disk.folders);
  }

  /** Any file in a known location may be history. Plugins and caches are nearby, so there the name must suggest it. */
  findFiles(root: string): string[] {
    const parents = new Set([root, ...this.#places.map((place) => dirname(place)).filter((it) => isWithin(it, root))]);
    const beside = [...parents]
      .flatMap((parent) => this.#disk.list(parent))
      .filter(({ path }) => !this.#places.some((place) => isWithin(place, path)))
      .flatMap((item) => this.#pickSuggestive(item, MAX_DEPTH_BESIDE));
    const inside = this.#places.flatMap((place) => this.#disk.list(place));
    return [...new Set([...inside, ...beside].flatMap((item) => this.#findIn(item, MAX_DEPTH)))];
  }

  /** The highest folder above a file that the listing never entered, or else the file's own. */
  findTop(file: string, root: string): string {
    let top = file;
    const isEntered = (folder: string) =>
      folder === root || this.#listed.has(folder) || this.#places.some((place) => isWithin(place, folder));
    while (dirname(top) !== top && !isEntered(dirname(top))) top = dirname(top);
    return top;
  }

  #isKnown({ name, path }: FolderEntry): boolean {
    if (this.#seen.has(path) || this.#ids.has(stripEndings(name)) || SET_ASIDE.test(name)) return true;
    const slashed = path.replaceAll(sep, "/");
    return this.#known.paths?.some((pattern) => pattern.test(slashed)) ?? false;
  }

  #enter({ path, isFolder }: FolderEntry, depth: number): FolderEntry[] {
    return isFolder && depth > 0 && this.#disk.folders.length < MAX_FOLDERS ? this.#disk.list(path) : [];
  }

  #pickSuggestive(item: FolderEntry, depth: number): FolderEntry[] {
    if (this.#isKnown(item)) return [];
    const isNamedSo = depth === MAX_DEPTH_BESIDE && (HISTORY_NAME.test(item.name) || isDatabaseName(item.name));
    if (isNamedSo || UUID.test(item.name)) return [item];
    return this.#enter(item, depth).flatMap((child) => this.#pickSuggestive(child, depth - 1));
  }

  #findIn(item: FolderEntry, depth: number): string[] {
    if (this.#isKnown(item)) return [];
    if (!item.isFolder) return attempt(() => this.#looksLikeHistory(item.path)) ? [item.path] : [];
    return this.#enter(item, depth).flatMap((child) => this.#findIn(child, depth - 1));
  }

  #looksLikeHistory(path: string): boolean {
    const isOpaque = OPAQUE_ENDING.test(path);
    const isLog = LOG_ENDING.test(path);
    if (!(isOpaque || isLog || isDatabaseName(path) || path.endsWith(".json"))) return false;
    if (!this.#disk.file(path)?.size) return false;
    // A log outside the known locations is often an index or telemetry, so its content decides.
    if (isOpaque || (isLog && this.#places.some((place) => isWithin(path, place)))) return true;
    if (this.#opened++ >= MAX_OPENED) return false;
    if (isDatabaseName(path)) return findUnknownTables(path, undefined).length > 0;
    return SPEAKER.test(readFirstBytes(path, SAMPLE_BYTES).toString());
  }
}

type UnknownStore = readonly [path: string, what: string];

/** An agent may have begun a session since the listing, so a file counts only if a later listing skips it too. */
function dropNewSources(listed: RootListing, known: KnownFormat, files: string[]): string[] {
  if (files.length === 0) return files;
  const disk = new TrackedFs();
  const sources = attempt(() => [...listRootSources(listed.root, disk)]);
  if (!sources) return files;
  const later = { ...listed, disk, sources: [...listed.sources, ...sources] };
  const skipped = new Set(new UnlistedFileSearch(later, known).findFiles(listed.root.path));
  return files.filter((file) => skipped.has(file));
}

function checkFiles(listed: RootListing, known: KnownFormat): UnknownStore[] {
  const search = new UnlistedFileSearch(listed, known);
  const unlisted = dropNewSources(listed, known, search.findFiles(listed.root.path));
  const tops = groupBy(unlisted, (file) => search.findTop(file, listed.root.path));
  return Array.from(tops, ([top, files]) => [
    top,
    files[0] === top ? "it looks like history" : `it holds history in ${pluralize(files.length, "file")}`,
  ]);
}

function checkTables({ disk }: RootListing, { tables }: KnownFormat): UnknownStore[] {
  const databases = disk.snapshot.listFiles().filter(({ path }) => isDatabaseName(path));
  const newestFirst = new Set(databases.sort((a, b) => b.changedAt - a.changedAt).map(({ path }) => path));
  return [...newestFirst].slice(0, MAX_DATABASES).flatMap((path): UnknownStore[] => {
    const names = attempt(() => findUnknownTables(path, tables)) ?? [];
    const what = `it holds history in the ${names.length > 1 ? "tables" : "table"} ${names.join(", ")}`;
    return names.length > 0 ? [[path, what]] : [];
  });
}

export function findUnknownStores(listed: RootListing): ReadProblem[] {
  const { root } = listed;
  const { known } = getAgent(root);
  if (!known || root.successor !== undefined) return [];
  const findings = [
    ...(known.tables ? checkTables(listed, known) : []),
    ...(root.patterns ? [] : checkFiles(listed, known)),
  ];
  return findings.map(([path, what]) => ({
    agent: root.agent,
    path,
    reason: `${UNKNOWN_FORMAT}${what}, which this version of ah does not read`,
  }));
}
