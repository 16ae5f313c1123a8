/** Reads one instruction, rule, memory or skill file. */
import { statSync } from "node:fs";
import { basename, dirname, parse } from "node:path";
import type { Found } from "../../agents/instruction-files.ts";
import type { Disk } from "../../agents/shared/tracked-fs.ts";
import { type Parts, splitFrontMatter } from "./front-matter.ts";

export type MemoryFile = Found &
  Readonly<{
    type: string;
    name: string;
    /** The whole text, with `\n` line endings. */
    text: string;
    parts: Parts;
    size: number;
    modifiedAt: number;
    createdAt: number | null;
  }>;

function nameByPlace({ kind, path }: Found): string {
  if (kind === "skill") return basename(dirname(path));
  return kind === "memory" ? parse(path).name : basename(path);
}

export async function readMemoryFile(
  found: Found,
  disk: Disk,
  mask = (text: string) => text,
): Promise<MemoryFile | undefined> {
  const stored = disk.text(found.path)?.replace(/\r\n?/g, "\n");
  const stats = stored === undefined ? undefined : statSync(found.path, { throwIfNoEntry: false });
  if (stored === undefined || !stats) return undefined;
  if (stored.includes("\0")) {
    disk.fail(found.path, "it is not UTF-8, and may be UTF-16. Save it as UTF-8");
    return undefined;
  }
  const text = mask(stored);
  const parts = await splitFrontMatter(text);
  return {
    ...found,
    type: (found.kind === "memory" && parts.type?.toLowerCase()) || found.kind,
    name: parts.name ?? nameByPlace(found),
    text,
    parts,
    size: stats.size,
    modifiedAt: stats.mtimeMs,
    // A copied file can have a birth time later than its modification time. Some file systems record no birth time.
    createdAt: stats.birthtimeMs > 0 ? Math.min(stats.birthtimeMs, stats.mtimeMs) : null,
  };
}
