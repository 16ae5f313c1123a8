/** The messages of transcripts and of the terminal agent's chats, which differ only in the names of their blocks. */
import type { Entry, Time } from "../../model/event.ts";
import { asText, asTime, type Json } from "../../model/json.ts";
import { collectArgumentValues } from "../shared/arguments.ts";
import { countImages, extractBlockTexts, joinBlockTexts, toBlocks } from "../shared/blocks.ts";
import { createSpeech, createUserEntry } from "../shared/events.ts";
import { findExitStatus } from "../shared/tools.ts";
import { parseCursorCall } from "./tools.ts";

const [OPEN, CLOSE] = ["<user_query>", "</user_query>"];
const STAMP = /<timestamp>(?:\w+, )?([^<(]{1,40})\(UTC(?:([+-])(\d\d?)(?::?(\d\d))?)?\)/;

function parseTimestamp(said: string): Time {
  const [, date, sign = "+", hours = "0", minutes = "00"] = STAMP.exec(said) ?? [];
  return date ? asTime(`${date.replace(/\s/g, " ")} GMT${sign}${hours.padStart(2, "0")}${minutes}`) : null;
}

/** Text outside the tag is injected, and so is a text that consists only of tags. */
function extractUserQuery(said: string): string {
  const start = said.indexOf(OPEN);
  if (start < 0) return said.trimStart().startsWith("<") ? "" : said.trim();
  const end = said.lastIndexOf(CLOSE);
  return said.slice(start + OPEN.length, end > start ? end : undefined).trim();
}

function parsePrompt(content: unknown): Entry[] {
  const parts = extractBlockTexts(content);
  const tagged = parts.filter((part) => part.includes(OPEN));
  const typed = (tagged.length > 0 ? tagged : parts).map(extractUserQuery).filter(Boolean).join("\n");
  return createUserEntry(parseTimestamp(parts.join("\n")), typed, countImages(content));
}

function parseSpeech(type: "reply" | "thinking", said: unknown): Entry[] {
  // The marker replaces reasoning that was withheld.
  return createSpeech(type, null, asText(said)?.replaceAll("[REDACTED]", "").trim());
}

function parseResult(block: Json): Entry {
  const said = joinBlockTexts(block.content) || collectArgumentValues(block.result).join("\n");
  const { exitCode, failed } = findExitStatus(said, /^Exit code: (-?\d+)/);
  const callId = asText(block.toolCallId ?? block.tool_use_id) ?? "";
  return { type: "result", at: null, callId, text: said, exitCode, failed: failed || block.is_error === true };
}

export type CursorMessage = Readonly<{ role?: unknown; content?: unknown }>;

export function parseCursorEntries(messages: readonly CursorMessage[], cwd: string | undefined): Entry[] {
  let calls = 0;
  const parseBlock = (block: Json, role: unknown): Entry | Entry[] => {
    if (block.type === "tool-result" || block.type === "tool_result") return parseResult(block);
    if (role !== "assistant") return [];
    if (block.type === "text") return parseSpeech("reply", block.text);
    if (block.type === "reasoning" || block.type === "thinking")
      return parseSpeech("thinking", block.thinking ?? block.text);
    if (block.type !== "tool_use" && block.type !== "tool-call") return [];
    const id = block.toolCallId ?? block.id ?? `call ${calls++}`;
    return parseCursorCall({ at: null, id, name: block.toolName ?? block.name, input: block.args ?? block.input, cwd });
  };
  return messages.flatMap(({ role, content }) => [
    ...toBlocks(content).flatMap((block) => parseBlock(block, role)),
    ...(role === "user" ? parsePrompt(content) : []),
  ]);
}

/** The folder that the injected `<user_info>` names. */
export function findWorkspacePath(messages: readonly CursorMessage[]): string | undefined {
  const said = messages.slice(0, 3).map(({ role, content }) => (role === "user" ? joinBlockTexts(content) : ""));
  return /^Workspace Path: (.+)/m.exec(said.find((each) => each.startsWith("<user_info>")) ?? "")?.[1];
}
