import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { Disk } from "../../agents/shared/tracked-fs.ts";
import { type Context, vaultFolder } from "../../config/context.ts";
import { agentSettings } from "../../config/settings.ts";
import { counted } from "../../model/amounts.ts";
import { errorCode, reasonOf } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import { checkFormat } from "../../vault/folder.ts";
import { forgottenSessions } from "../../vault/forgotten.ts";
import { readHits } from "../../vault/lesson-hits.ts";
import { readLessons } from "../../vault/lessons.ts";
import { type Layer, listLayers, readManifest } from "../../vault/manifest.ts";
import { sessionMarks } from "../../vault/marks.ts";
import { folderMoves } from "../../vault/moves.ts";
import { readPack } from "../../vault/packs.ts";
import { namesIn, packPath, sessionsFolder, shelvedNames } from "../../vault/paths.ts";
import { earlierQueries } from "../../vault/queries.ts";
import { otherShelves, type VaultUsage, vaultUsage } from "../vault/vault-usage.ts";
import { distinctFindings, type Finding, findingsOf, problem, warning } from "./findings.ts";

export type VaultReport = Readonly<{
  path: string;
  state: "on" | "off" | "unusable" | "unchecked";
  bytes: number | null;
  /** Counts of listed sessions and subagents: all, those with a backup, and those that exist only as a backup. */
  sessions: number | null;
  copied: number | null;
  kept_only: number | null;
  findings: readonly Finding[];
}>;

/** `sessions/HOME/` is the deepest folder. */
const DEPTH = 2;

function unreadFiles(vault: string, readers: readonly ((vault: string) => unknown)[]): Finding[] {
  const unread = readers.flatMap((read) =>
    findingsOf(vault, () => {
      read(vault);
      return [];
    }),
  );
  return distinctFindings(unread);
}

/** Checks the vault files that are required to list any session. */
export function vaultFaults(context: Context): Finding[] {
  return unreadFiles(vaultFolder(context), [checkFormat, forgottenSessions, sessionMarks, folderMoves]);
}

function unwritable(folder: string): Finding[] {
  if (!existsSync(folder) && dirname(folder) !== folder) return unwritable(dirname(folder));
  const cannot = (reason: string) => [problem(`${reason}, so nothing new can be backed up`, folder)];
  try {
    accessSync(folder, constants.W_OK);
    return statSync(folder).isDirectory() ? [] : cannot("not a folder");
  } catch (error) {
    return cannot(reasonOf(error));
  }
}

/** Decompresses the pack, which verifies each frame's checksum. */
function damageTo(pack: string, file: Layer): string | undefined {
  const size = statSync(pack, { throwIfNoEntry: false })?.size;
  if (size === undefined) return "is missing";
  if (size < file.packed) return "is cut short";
  try {
    for (const _ of readPack(pack, file));
    return undefined;
  } catch (error) {
    return errorCode(error) ? `cannot be read (${reasonOf(error)})` : "is damaged";
  }
}

function lostPacks(manifest: string): Finding[] {
  const { copies } = readManifest(manifest);
  const newest = new Set(copies.at(-1)?.files.map(({ pack }) => pack));
  const layers = copies
    .flatMap((copy) => copy.files)
    .flatMap((file) => listLayers(file).map((layer) => ({ ...layer, path: file.path })));
  const files = new Map(layers.map((layer) => [layer.pack, layer]));
  return [...files.values()].flatMap((file) => {
    const pack = packPath(manifest, file.pack);
    const damage = damageTo(pack, file);
    if (!damage) return [];
    // Syncing replaces only a pack of the wrong length, so a damaged one must be removed first.
    const first = damage === "is damaged" ? `remove ${pack} and ` : "";
    const remedy =
      newest.has(file.pack) && existsSync(file.path) ? `; to copy it again, ${first}run ah sync --full` : "";
    return problem(`the vault's copy of it ${damage}${remedy}`, file.path);
  });
}

function damagedCopies(vault: string): Finding[] {
  const folder = sessionsFolder(vault);
  const ofShelf = (shelf: string) =>
    [...shelvedNames(shelf)]
      .map((name) => join(shelf, `${name}.json`))
      .flatMap((manifest) => findingsOf(manifest, () => lostPacks(manifest)));
  return namesIn(folder).flatMap((name) => findingsOf(join(folder, name), () => ofShelf(join(folder, name))));
}

function unlisted(history: History): Finding[] {
  const isOn = (agent: string) => !agentSettings(history.context.settings, agent).disabled;
  return otherShelves(history)
    .filter(({ agent }) => isOn(agent))
    .map(({ agent, root, sessions }) =>
      warning(
        `It holds ${counted(sessions, "session")} from ${root}, where ah does not look now. To list them, add that to homes under [agents.${agent}] in ~/.ahrc.`,
      ),
    );
}

/** Used when explaining a path, and when the settings, which give the vault's location, failed to load. */
export function uncheckedVault(context: Context): VaultReport {
  const unknown = { bytes: null, sessions: null, copied: null, kept_only: null };
  return { path: vaultFolder(context), state: "unchecked", ...unknown, findings: [] };
}

/** Without a history, nothing can be counted. */
export function vaultReport(context: Context, history: History | undefined): VaultReport {
  const [path, disk, faults] = [vaultFolder(context), new Disk(), vaultFaults(context)];
  const bytes = disk.walk(path, DEPTH).reduce((sum, item) => sum + (disk.file(item.path)?.size ?? 0), 0);
  const uncounted = { path, bytes, sessions: null, copied: null, kept_only: null };
  if (faults.length > 0) return { ...uncounted, state: "unusable", findings: faults };

  const { enabled } = context.settings.vault;
  let usage: VaultUsage[] | undefined;
  const findings = distinctFindings([
    ...(enabled ? unwritable(sessionsFolder(path)) : []),
    ...unreadFiles(path, [earlierQueries, readLessons, readHits]),
    ...findingsOf(sessionsFolder(path), () => damagedCopies(path)),
    ...findingsOf(sessionsFolder(path), () => {
      usage = history && vaultUsage(history);
      return history ? unlisted(history) : [];
    }),
  ]);
  const total = (field: "sessions" | "copied" | "kept_only") =>
    usage?.reduce((sum, row) => sum + row[field], 0) ?? null;
  const counts = { sessions: total("sessions"), copied: total("copied"), kept_only: total("kept_only") };
  return { path, state: enabled ? "on" : "off", bytes, ...counts, findings };
}
