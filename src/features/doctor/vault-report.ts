import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { TrackedFs } from "../../agents/shared/tracked-fs.ts";
import { type Context, getVaultFolder } from "../../config/context.ts";
import { getAgentSettings } from "../../config/settings.ts";
import { pluralize } from "../../model/amounts.ts";
import { describeError, getErrorCode } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import { checksumFile } from "../../vault/checksum.ts";
import { checkFormat } from "../../vault/folder.ts";
import { readForgottenSessions } from "../../vault/forgotten.ts";
import { readHits } from "../../vault/lesson-hits.ts";
import { readLessons } from "../../vault/lessons.ts";
import { type Layer, listLayers, readManifest } from "../../vault/manifest.ts";
import { readSessionMarks } from "../../vault/marks.ts";
import { readFolderMoves } from "../../vault/moves.ts";
import { readPack } from "../../vault/packs.ts";
import { getPackPath, getSessionsFolder, listBackupNames, listFolderNames } from "../../vault/paths.ts";
import { readQueryHistory } from "../../vault/queries.ts";
import { listOtherBackupFolders, measureVaultUsage, type VaultUsage } from "../vault/vault-usage.ts";
import { createProblem, createWarning, type DoctorFinding, dedupeFindings, runCheck } from "./findings.ts";

export type VaultReport = Readonly<{
  path: string;
  state: "on" | "off" | "unusable" | "unchecked";
  bytes: number | null;
  /** Counts of listed sessions and subagents: all, those with a backup, and those that exist only as a backup. */
  sessions: number | null;
  copied: number | null;
  kept_only: number | null;
  findings: readonly DoctorFinding[];
}>;

/** `sessions/HOME/` is the deepest folder. */
const DEPTH = 2;

function findUnreadableFiles(vault: string, readers: readonly ((vault: string) => unknown)[]): DoctorFinding[] {
  const unread = readers.flatMap((read) =>
    runCheck(vault, () => {
      read(vault);
      return [];
    }),
  );
  return dedupeFindings(unread);
}

/** Checks the vault files that are required to list any session. */
export function findVaultFaults(context: Context): DoctorFinding[] {
  const readers = [checkFormat, readForgottenSessions, readSessionMarks, readFolderMoves];
  return findUnreadableFiles(getVaultFolder(context), readers);
}

function checkWritableFolder(folder: string): DoctorFinding[] {
  if (!existsSync(folder) && dirname(folder) !== folder) return checkWritableFolder(dirname(folder));
  const toFindings = (reason: string) => [createProblem(`${reason}, so nothing new can be backed up`, folder)];
  try {
    accessSync(folder, constants.W_OK);
    return statSync(folder).isDirectory() ? [] : toFindings("not a folder");
  } catch (error) {
    return toFindings(describeError(error));
  }
}

/** Decompressing the pack verifies each frame's checksum. */
function describePackDamage(pack: string, file: Layer): string | undefined {
  const size = statSync(pack, { throwIfNoEntry: false })?.size;
  if (size === undefined) return "is missing";
  if (size < file.packed) return "is cut short";
  try {
    if (file.packedChecksum !== undefined && checksumFile(pack, 0, file.packed) === file.packedChecksum)
      return undefined;
    for (const _ of readPack(pack, file));
    return undefined;
  } catch (error) {
    return getErrorCode(error) ? `cannot be read (${describeError(error)})` : "is damaged";
  }
}

function findDamagedPacks(manifest: string): DoctorFinding[] {
  const { copies } = readManifest(manifest);
  const newest = new Set(copies.at(-1)?.files.map(({ pack }) => pack));
  const layers = copies
    .flatMap((copy) => copy.files)
    .flatMap((file) => listLayers(file).map((layer) => ({ ...layer, path: file.path })));
  const files = new Map(layers.map((layer) => [layer.pack, layer]));
  return [...files.values()].flatMap((file) => {
    const pack = getPackPath(manifest, file.pack);
    const damage = describePackDamage(pack, file);
    if (!damage) return [];
    // Syncing replaces only a pack of the wrong length, so a damaged one must be removed first.
    const first = damage === "is damaged" ? `remove ${pack} and ` : "";
    const remedy =
      newest.has(file.pack) && existsSync(file.path) ? `; to copy it again, ${first}run ah sync --full` : "";
    return createProblem(`the vault's copy of it ${damage}${remedy}`, file.path);
  });
}

function findDamagedCopies(vault: string): DoctorFinding[] {
  const folder = getSessionsFolder(vault);
  const checkManifest = (manifest: string) => runCheck(manifest, () => findDamagedPacks(manifest));
  const checkFolder = (path: string) =>
    runCheck(path, () => [...listBackupNames(path)].flatMap((name) => checkManifest(join(path, `${name}.json`))));
  return listFolderNames(folder).flatMap((name) => checkFolder(join(folder, name)));
}

function findUnlistedBackups(history: History): DoctorFinding[] {
  const isOn = (agent: string) => !getAgentSettings(history.context.settings, agent).disabled;
  return listOtherBackupFolders(history)
    .filter(({ agent }) => isOn(agent))
    .map(({ agent, root, sessions }) =>
      createWarning(
        `It holds ${pluralize(sessions, "session")} from ${root}, where ah does not look now. To list them, add that to homes under [agents.${agent}] in ~/.ahrc.`,
      ),
    );
}

/** Used when explaining a path, and when the settings, which give the vault's location, failed to load. */
export function createUncheckedVaultReport(context: Context): VaultReport {
  const unknown = { bytes: null, sessions: null, copied: null, kept_only: null };
  return { path: getVaultFolder(context), state: "unchecked", ...unknown, findings: [] };
}

/** Without a history, nothing can be counted. */
export function buildVaultReport(context: Context, history: History | undefined): VaultReport {
  const [path, disk, faults] = [getVaultFolder(context), new TrackedFs(), findVaultFaults(context)];
  const bytes = disk.walk(path, DEPTH).reduce((sum, item) => sum + (disk.file(item.path)?.size ?? 0), 0);
  const uncounted = { path, bytes, sessions: null, copied: null, kept_only: null };
  if (faults.length > 0) return { ...uncounted, state: "unusable", findings: faults };

  const { enabled } = context.settings.vault;
  let usage: VaultUsage[] | undefined;
  const findings = dedupeFindings([
    ...(enabled ? checkWritableFolder(getSessionsFolder(path)) : []),
    ...findUnreadableFiles(path, [readQueryHistory, readLessons, readHits]),
    ...runCheck(getSessionsFolder(path), () => findDamagedCopies(path)),
    ...runCheck(getSessionsFolder(path), () => {
      usage = history && measureVaultUsage(history);
      return history ? findUnlistedBackups(history) : [];
    }),
  ]);
  const sumField = (field: "sessions" | "copied" | "kept_only") =>
    usage?.reduce((sum, row) => sum + row[field], 0) ?? null;
  const counts = { sessions: sumField("sessions"), copied: sumField("copied"), kept_only: sumField("kept_only") };
  return { path, state: enabled ? "on" : "off", bytes, ...counts, findings };
}
