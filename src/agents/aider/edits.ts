import type { FileChange } from "../../model/event.ts";
import { createAddChange } from "../shared/changes.ts";
import { parseDiffHunks, parsePatch } from "../shared/patch.ts";
import { parseSearchReplace } from "../shared/search-replace.ts";

/** Parses a line that holds only a file name, possibly with Markdown formatting. */
function parseFileName(line: string): string | undefined {
  if (line.length > 300 || line.startsWith("```") || /[.:!?]$/.test(line)) return undefined;
  return line.replace(/^[#*` ]+|[*` ]+$/g, "") || undefined;
}

/** A SEARCH/REPLACE block without a file name applies to the previous file. */
function readReplacements(lines: readonly string[]): FileChange[] {
  const blocks = new Map<string, string>();
  let name = "";
  let inBlock = false;
  for (const line of lines) {
    inBlock ||= /^<{5,9} SEARCH/.test(line);
    if (inBlock) blocks.set(name, `${blocks.get(name) ?? ""}${line}\n`);
    else name = parseFileName(line) ?? name;
    inBlock &&= !/^>{5,9} REPLACE/.test(line);
  }
  return Array.from(blocks, ([path, text]) => parseSearchReplace(path, text));
}

function readDiffs(block: string): FileChange[] {
  return block.split(/^--- .*\n\+\+\+ /m).flatMap((part, i) => {
    const path = part.slice(0, part.indexOf("\n")).trim();
    return i === 0 ? [] : { path, kind: "update", ...parseDiffHunks(part.replace(/^@@.*/gm, "@@")) };
  });
}

/** A fenced block is either a unified diff or the full contents of the file named on the line before it. */
function readFenced(lines: readonly string[]): FileChange[] {
  const changes: FileChange[][] = [];
  let open: { fence: string; name: string; block: string } | undefined;
  let name = "";
  for (const line of lines) {
    const fence = /^`{3,}/.exec(line)?.[0];
    if (!open) {
      if (fence) open = { fence, name, block: "" };
      else if (line.trim()) name = parseFileName(line.trimEnd().replace(/:(\**)$/, "$1")) ?? "";
    } else if (line.trim() === open.fence) {
      changes.push(
        /^--- .*\n\+\+\+ /.test(open.block) ? readDiffs(open.block) : [createAddChange(open.name, open.block)],
      );
      [open, name] = [undefined, ""];
    } else open.block += `${line}\n`;
  }
  return changes.flat();
}

/** Returns the edits that a reply proposes, in any of Aider's edit formats, keyed by file name. */
export function readEdits(reply: string): Map<string, FileChange> {
  const lines = reply.split("\n");
  const formats = [readReplacements(lines), parsePatch(reply), readFenced(lines)];
  const edits = new Map<string, FileChange>();
  for (const change of formats.find((changes) => changes.length > 0) ?? []) {
    const earlier = change.kind === "update" ? edits.get(change.path) : undefined;
    edits.set(change.path, earlier ? { ...change, diff: `${earlier.diff}\n${change.diff}` } : change);
  }
  return edits;
}
