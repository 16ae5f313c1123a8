import { statSync } from "node:fs";
import { basename, dirname, parse } from "node:path";
import type { InstructionFile } from "../../agents/instruction-files.ts";
import type { TrackedFs } from "../../agents/shared/tracked-fs.ts";
import { type MarkdownParts, splitFrontMatter } from "./front-matter.ts";

export type MemoryFile = InstructionFile &
  Readonly<{
    type: string;
    name: string;
    /** The whole text, with `\n` line endings. */
    text: string;
    parts: MarkdownParts;
    size: number;
    modifiedAt: number;
    createdAt: number | null;
  }>;

function deriveName({ kind, path }: InstructionFile): string {
  if (kind === "skill") return basename(dirname(path));
  return kind === "memory" ? parse(path).name : basename(path);
}

export async function readMemoryFile(
  found: InstructionFile,
  disk: TrackedFs,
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
    name: parts.name ?? deriveName(found),
    text,
    parts,
    size: stats.size,
    modifiedAt: stats.mtimeMs,
    // A copied file can have a birth time later than its modification time. Some file systems record no birth time.
    createdAt: stats.birthtimeMs > 0 ? Math.min(stats.birthtimeMs, stats.mtimeMs) : null,
  };
}
