/** Parses messages in the Gemini API's format: a list of parts, or a plain string. */

import { applyPatch } from "diff";
import type { FileChange, Prompt, Speech, Time } from "../../model/event.ts";
import { type Json, record, records, text } from "../../model/json.ts";
import { absolutePath } from "../../model/paths.ts";
import { argumentValues } from "./arguments.ts";
import { computeChecksums } from "./changes.ts";
import { hunksIn } from "./patch.ts";

const REFERENCED_FILES = /^\s*--- Content from referenced files ---/m;

export function partsOf(content: unknown): Json[] {
  return records([content].flat().map((part) => (typeof part === "string" ? { text: part } : part)));
}

export function partsText(parts: readonly Json[]): string {
  return parts.flatMap((part) => text(part.text) ?? []).join("\n");
}

/** Returns the typed prompt, without the contents of the `@files` that follow it. */
export function promptOf(parts: readonly Json[], at: Time): Prompt | undefined {
  const [typed = ""] = partsText(parts).split(REFERENCED_FILES, 1);
  const images = parts.filter((part) => text(record(part.inlineData).mimeType)?.startsWith("image/")).length;
  return typed.trim() || images ? { type: "prompt", at, text: typed.trim(), images: images || undefined } : undefined;
}

/** Returns the thinking, then the reply. Streaming can split either into several parts. */
export function speechIn(parts: readonly Json[], at: Time): Speech[] {
  return (["thinking", "reply"] as const).flatMap((type) => {
    const own = parts.filter((part) => (part.thought === true) === (type === "thinking"));
    const said = own.map((part) => text(part.text) ?? "").join("");
    return said.trim() ? { type, at, text: said } : [];
  });
}

/** The text of a `functionResponse`. */
export function responseText(functionResponse: unknown): string {
  const { response } = record(functionResponse);
  const { output, error } = record(response);
  return argumentValues(output === undefined && error === undefined ? response : [output, error]).join("\n");
}

/** Some versions omit whitespace changes from the diff, so it is checked against the file's old and new text. */
function verifyDiff(diff: string, before: unknown, after: unknown): Pick<FileChange, "inexact" | "checksums"> {
  if (typeof before !== "string" || typeof after !== "string") return {};
  try {
    return applyPatch(before, diff) === after ? { checksums: computeChecksums(before, after) } : { inexact: true };
  } catch {
    return { inexact: true };
  }
}

/** The exact change of an edit, from the `resultDisplay` that the terminal showed. */
export function displayedChanges(display: unknown, cwd: string | undefined): FileChange[] | undefined {
  const { filePath, fileDiff, originalContent, newContent } = record(display);
  const path = text(filePath);
  const recorded = text(fileDiff) ?? "";
  const hunks = hunksIn(recorded);
  if (!path || !hunks.diff) return undefined;
  const kind = !originalContent && hunks.diff.startsWith("@@ -0,0 ") ? "add" : "update";
  return [{ path: absolutePath(path, cwd), kind, ...hunks, ...verifyDiff(recorded, originalContent, newContent) }];
}
