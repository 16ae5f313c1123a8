/** Parses messages in the Gemini API's format: a list of parts, or a plain string. */

import { applyPatch } from "diff";
import type { AgentText, FileChange, Prompt, Time } from "../../model/event.ts";
import { asRecord, asRecords, asText, type Json } from "../../model/json.ts";
import { toAbsolutePath } from "../../model/paths.ts";
import type { FileRecord } from "../agent.ts";
import { collectArgumentValues } from "./arguments.ts";
import { computeChecksums } from "./changes.ts";
import { parseDiffHunks } from "./patch.ts";

const REFERENCED_FILES = /^\s*--- Content from referenced files ---/m;

export function toParts(content: unknown): Json[] {
  return asRecords([content].flat().map((part) => (typeof part === "string" ? { text: part } : part)));
}

export function joinPartTexts(parts: readonly Json[]): string {
  return parts.flatMap((part) => asText(part.text) ?? []).join("\n");
}

/** Returns the typed prompt, without the contents of the `@files` that follow it. */
export function parsePromptParts(parts: readonly Json[], at: Time): Prompt | undefined {
  const [typed = ""] = joinPartTexts(parts).split(REFERENCED_FILES, 1);
  const images = parts.filter((part) => asText(asRecord(part.inlineData).mimeType)?.startsWith("image/")).length;
  return typed.trim() || images ? { type: "prompt", at, text: typed.trim(), images: images || undefined } : undefined;
}

/** Returns the thinking, then the reply. Streaming can split either into several parts. */
export function parseSpeechParts(parts: readonly Json[], at: Time): AgentText[] {
  return (["thinking", "reply"] as const).flatMap((type) => {
    const own = parts.filter((part) => (part.thought === true) === (type === "thinking"));
    const said = own.map((part) => asText(part.text) ?? "").join("");
    return said.trim() ? { type, at, text: said } : [];
  });
}

/** The text of a `functionResponse`. */
export function extractResponseText(functionResponse: unknown): string {
  const { response } = asRecord(functionResponse);
  const { output, error } = asRecord(response);
  return collectArgumentValues(output === undefined && error === undefined ? response : [output, error]).join("\n");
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
export function parseDisplayedChanges(display: unknown, cwd: string | undefined): FileChange[] | undefined {
  const { filePath, fileDiff, originalContent, newContent } = asRecord(display);
  const path = asText(filePath);
  const recorded = asText(fileDiff) ?? "";
  const hunks = parseDiffHunks(recorded);
  if (!path || !hunks.diff) return undefined;
  const kind = !originalContent && hunks.diff.startsWith("@@ -0,0 ") ? "add" : "update";
  return [{ path: toAbsolutePath(path, cwd), kind, ...hunks, ...verifyDiff(recorded, originalContent, newContent) }];
}

/** The whole file before and after an edit, from its `resultDisplay`. */
export function parseDisplayedTexts(id: unknown, display: unknown): FileRecord[] {
  const { originalContent, newContent } = asRecord(display);
  const [callId, before, written] = [asText(id), asText(originalContent) || undefined, asText(newContent)];
  // Long texts may be shortened for the record, so the diff must lead from one to the other.
  const isWhole = verifyDiff(asText(asRecord(display).fileDiff) ?? "", before ?? "", written).checksums !== undefined;
  if (!callId || !isWhole) return [];
  const edit = (text: string) => (text === before ? written : undefined);
  return [
    { type: "call", callId, before, ...(before === undefined || before.includes("\r") ? { written } : { edit }) },
  ];
}
