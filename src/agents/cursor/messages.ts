/** The messages of transcripts and of the terminal agent's chats, which differ only in the names of their blocks. */
import type { Entry, Time } from "../../model/event.ts";
import { type Json, text, time } from "../../model/json.ts";
import { argumentValues } from "../shared/arguments.ts";
import { blocksOf, blockTexts, contentText, imageCount } from "../shared/blocks.ts";
import { exitOf } from "../shared/tools.ts";
import { callOf } from "./tools.ts";

const [OPEN, CLOSE] = ["<user_query>", "</user_query>"];
const STAMP = /<timestamp>(?:\w+, )?([^<(]{1,40})\(UTC(?:([+-])(\d\d?)(?::?(\d\d))?)?\)/;

function stampIn(said: string): Time {
  const [, date, sign = "+", hours = "0", minutes = "00"] = STAMP.exec(said) ?? [];
  return date ? time(`${date.replace(/\s/g, " ")} GMT${sign}${hours.padStart(2, "0")}${minutes}`) : null;
}

/** Text outside the tag is injected, and so is a text that consists only of tags. */
function typedIn(said: string): string {
  const start = said.indexOf(OPEN);
  if (start < 0) return said.trimStart().startsWith("<") ? "" : said.trim();
  const end = said.lastIndexOf(CLOSE);
  return said.slice(start + OPEN.length, end > start ? end : undefined).trim();
}

function promptOf(content: unknown): Entry[] {
  const parts = blockTexts(content);
  const tagged = parts.filter((part) => part.includes(OPEN));
  const typed = (tagged.length > 0 ? tagged : parts).map(typedIn).filter(Boolean).join("\n");
  const images = imageCount(content) || undefined;
  return typed || images ? [{ type: "prompt", at: stampIn(parts.join("\n")), text: typed, images }] : [];
}

function speech(type: "reply" | "thinking", said: unknown): Entry[] {
  // The marker replaces reasoning that was withheld.
  const shown = text(said)?.replaceAll("[REDACTED]", "").trim();
  return shown ? [{ type, at: null, text: shown }] : [];
}

function resultOf(block: Json): Entry {
  const said = contentText(block.content) || argumentValues(block.result).join("\n");
  const code = /^Exit code: (-?\d+)/.exec(said)?.[1];
  const { exitCode, failed } = exitOf(code && Number(code));
  const callId = text(block.toolCallId ?? block.tool_use_id) ?? "";
  return { type: "result", at: null, callId, text: said, exitCode, failed: failed || block.is_error === true };
}

export type Message = Readonly<{ role: unknown; content: unknown }>;

export function entriesOf(messages: readonly Message[], cwd: string | undefined): Entry[] {
  let calls = 0;
  const ofBlock = (block: Json, role: unknown): Entry | Entry[] => {
    if (block.type === "tool-result" || block.type === "tool_result") return resultOf(block);
    if (role !== "assistant") return [];
    if (block.type === "text") return speech("reply", block.text);
    if (block.type === "reasoning" || block.type === "thinking")
      return speech("thinking", block.thinking ?? block.text);
    if (block.type !== "tool_use" && block.type !== "tool-call") return [];
    const id = block.toolCallId ?? block.id ?? `call ${calls++}`;
    return callOf({ at: null, id, name: block.toolName ?? block.name, input: block.args ?? block.input, cwd });
  };
  return messages.flatMap(({ role, content }) => [
    ...blocksOf(content).flatMap((block) => ofBlock(block, role)),
    ...(role === "user" ? promptOf(content) : []),
  ]);
}

/** The folder that the injected `<user_info>` names. */
export function workspaceIn(messages: readonly Message[]): string | undefined {
  const said = messages.slice(0, 3).map(({ role, content }) => (role === "user" ? contentText(content) : ""));
  return /^Workspace Path: (.+)/m.exec(said.find((each) => each.startsWith("<user_info>")) ?? "")?.[1];
}
