/** Keeps every tool's answer within the bytes that clients pass on whole. */

import type { CallToolResult } from "@modelcontextprotocol/server";
import type { AnyValues } from "../command/options.ts";
import { CLIENT_BYTES } from "../command/tool-bounds.ts";
import type { AnswerDraft } from "../command/tool-call.ts";
import { takeWhileFits } from "../insights/budget.ts";
import { type ToolNotes, toToolResult } from "./answer.ts";

/** A caller that gives one of these has chosen the size of the answer. */
const SIZE_ARGUMENTS = ["max_chars", "budget", "max_results", "max_matches"];
const NOTE_BYTES = 8000;
/** Each try aims a little below the limit, so that few are needed. */
const MARGIN = 0.98;
const TOO_LARGE = `Even the shortest form of this answer is over ${CLIENT_BYTES} bytes. Ask for less, or use the ah command in a shell.`;

const countBytes = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

/** A client gives the model either the data or the text, and may give it as JSON. */
const measure = ({ content, structuredContent }: CallToolResult) =>
  Math.max(countBytes(content), countBytes(structuredContent));

function limitNotes(notes: readonly string[]): string[] {
  const kept = takeWhileFits(notes, NOTE_BYTES, countBytes);
  return kept.length < notes.length ? [...kept, `Further notes left out: ${notes.length - kept.length}.`] : kept;
}

export function fitResult(draft: AnswerDraft, notes: ToolNotes, given: AnyValues): CallToolResult {
  if (SIZE_ARGUMENTS.some((name) => given[name] !== undefined)) return toToolResult(draft.cutTo(draft.room), notes);
  const limited = { ...notes, ofCommand: limitNotes(notes.ofCommand), problems: limitNotes(notes.problems) };
  for (let { room } = draft; room > 0; ) {
    const result = toToolResult(draft.cutTo(room), limited);
    const bytes = measure(result);
    if (bytes < CLIENT_BYTES) return result;
    room = Math.floor((room * MARGIN * CLIENT_BYTES) / bytes);
  }
  return toToolResult({ head: {}, cut: TOO_LARGE }, limited);
}
