/** Says what one tool call shows of a file, or did to it. */
import type { FileRecord } from "../../../agents/agent.ts";
import { type FileFact, normalizeText } from "../../../insights/file-versions.ts";
import { applyInPlace, readAddedText } from "../../../insights/replay.ts";
import { findShellEdits } from "../../../insights/shell/edits.ts";
import { parseInvocations, type ShellContext } from "../../../insights/shell/invocations.ts";
import { findHereDocument } from "../../../insights/shell/rewrites.ts";
import { resolveShellPath } from "../../../insights/shell/words.ts";
import { isNumbered } from "../../../insights/unified-diff.ts";
import type { FileChange, ToolCall, ToolResult } from "../../../model/event.ts";

export type CallRecordOfFile = Extract<FileRecord, { type: "call" }>;

const LINE_NUMBER = /^ *\d+(?:[\t→]|[:|.] ?|$)/;

function createSeen(source: "read" | "original", text: string, isCut = false): FileFact {
  const gap = text.includes("\ufffd") ? "encoding" : isCut ? "loose" : undefined;
  return { type: "seen", source, text, normalized: true, gap };
}

/** The agent's own record is more exact than the change in the index. Returns undefined if it says too little. */
export function listRecordedFacts({ read, before, written, edit }: CallRecordOfFile): FileFact[] | undefined {
  if (read?.isWhole) return [createSeen("read", read.lines.join("\n"), read.isCut)];
  // The last line of a partial read may be incomplete.
  if (read) return read.isCut ? [] : [{ type: "excerpt", firstLine: read.firstLine, lines: read.lines.slice(0, -1) }];
  const original = before === undefined ? [] : [createSeen("original", before)];
  if (written !== undefined)
    return [...original, { type: "written", source: "write", text: written, normalized: true }];
  return edit && [...original, { type: "edited", normalized: true, apply: (text) => ({ text: edit(text) }) }];
}

/** Output whose format is not known may be numbered, trimmed, wrapped or cut. */
export function createLooseRead(output: string): FileFact {
  const lines = output.split("\n");
  const numbered = lines.filter((line) => LINE_NUMBER.test(line));
  const isListing = numbered.length > 0 && numbered.every((line, i) => Number.parseInt(line, 10) === i + 1);
  const text = isListing ? `${numbered.map((line) => line.replace(LINE_NUMBER, "")).join("\n")}\n` : output;
  return { type: "seen", source: "read", text, gap: "loose" };
}

/** A diff has no carriage returns, but the call's arguments do. */
function readWholeText(change: FileChange, text: string, { input }: ToolCall) {
  if (!change.inexact) return { text };
  const given = input.find((value) => value.includes("\r\n") && normalizeText(value) === normalizeText(text));
  return given === undefined ? { text, gap: "line-ends" as const } : { text: given };
}

export function listChangeFacts(change: FileChange, call: ToolCall): FileFact[] {
  const { kind, diff, inexact, checksums, unterminated } = change;
  if (kind === "add") {
    // An empty diff also stands for content that the format does not record.
    const content = diff === "" && call.input.length < 2 ? {} : readWholeText(change, readAddedText(change), call);
    return [{ type: "written", source: "write", normalized: true, ...content }];
  }
  if (kind === "delete") {
    const text = diff.replace(/^@@.*\n|(?<=^|\n)-/g, "") + (unterminated ? "" : "\n");
    const original: FileFact = { type: "seen", source: "original", ...readWholeText(change, text, call) };
    return [...(diff === "" ? [] : [original]), { type: "deleted" }];
  }
  if (diff === "") return change.movedTo ? [] : [{ type: "written", source: "edit" }];
  // A program that applies a patch may add the final line feed.
  const isPatch = !isNumbered(diff) && call.input.some((value) => value.includes("*** Begin Patch"));
  const apply = (before: string) => {
    const text = applyInPlace(before, change);
    const isUnsure = inexact || before.includes("\r") || (isPatch && !before.endsWith("\n"));
    return text === undefined ? undefined : { text, gap: isUnsure ? ("line-ends" as const) : undefined };
  };
  return [{ type: "edited", apply, checksums }];
}

export function listCommandFacts(
  command: string,
  result: ToolResult | undefined,
  setting: ShellContext,
  isFile: (path: string) => boolean,
): FileFact[] {
  if (result?.cause === "refused") return [];
  const edits = findShellEdits(command, setting).filter(({ path, via }) => via !== "touch" && isFile(path));
  const last = edits.at(-1);
  if (last) {
    if (result?.failed) return [{ type: "changed" }];
    if (last.change === "delete") return [{ type: "deleted" }];
    const isOnlyWrite = edits.length === 1 && last.change === "write" && result && !result.running;
    const text = isOnlyWrite ? findHereDocument(command, last.path, setting) : undefined;
    return [{ type: "written", source: "shell", text }];
  }
  if (!result || result.failed || result.running || !/^\s*cat\s[^|;&<>\n]+$/.test(command)) return [];
  const [{ args: [word = "", ...more] = [], folder = null } = {}] = parseInvocations(command, setting);
  const path = resolveShellPath(word, folder);
  return path !== null && more.length === 0 && isFile(path) ? [createLooseRead(result.text)] : [];
}
