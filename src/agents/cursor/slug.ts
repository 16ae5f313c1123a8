/** A project's folder is named by a slug of its path, which cannot be reversed but can be matched. */
import { join } from "node:path";
import { TrackedFs } from "../shared/tracked-fs.ts";

const MAX_LISTINGS = 200;
/** A long slug is truncated, and a hash is appended. */
const CUT = /^(.{40,})-[0-9a-f]{7}$/;

const toSlug = (path: string) => path.replace(/[^a-zA-Z0-9]+/g, "-").replace(/^-|-$/g, "");

/** The one of these folders that has the slug. */
export function matchSlug(slug: string, folders: readonly string[]): string | undefined {
  const start = CUT.exec(slug)?.[1];
  const exact = folders.find((folder) => toSlug(folder).toLowerCase() === slug.toLowerCase());
  const alike = start && !exact ? folders.filter((folder) => toSlug(folder).startsWith(start)) : [];
  return exact ?? (alike.length === 1 ? alike[0] : undefined);
}

function findOnDisk(slug: string): string | undefined {
  const disk = new TrackedFs();
  const waiting = [process.platform === "win32" ? `${slug.charAt(0)}:\\` : "/"];
  for (const folder of waiting) {
    if (toSlug(folder) === slug) return folder;
    if (disk.folders.length > MAX_LISTINGS) break;
    for (const { name, isFolder } of disk.list(folder)) {
      const path = join(folder, name);
      if (isFolder && toSlug(name) && `${slug}-`.startsWith(`${toSlug(path)}-`)) waiting.push(path);
    }
  }
  return undefined;
}

/** Tries the folders above the files that the session used, and then those on this machine. */
export function resolveSlug(slug: string, files: readonly string[]): string | undefined {
  const above = files.flatMap((file) => Array.from(file.matchAll(/[/\\]/g), ({ index }) => file.slice(0, index)));
  return matchSlug(slug, [...new Set(above)]) ?? findOnDisk(slug);
}
