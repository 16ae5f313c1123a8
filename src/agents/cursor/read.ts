import { basename, dirname } from "node:path";
import type { Entry } from "../../model/event.ts";
import type { Recorder, Source } from "../agent.ts";
import { splitSessionPath } from "../shared/source-paths.ts";
import { parseBubbleEntries, parseBubbleUsage } from "./bubbles.ts";
import { mergeChatEntries, readChatRecords, STORE } from "./chat.ts";
import { readBubbles } from "./composers.ts";
import { findWorkspacePath, parseCursorEntries } from "./messages.ts";
import { resolveSlug } from "./slug.ts";
import { completeResults, createDelegations, readCursorTranscript, TRANSCRIPT } from "./transcript.ts";

const isComposer = (path: string) => dirname(path).endsWith(".vscdb");
const isChat = (path: string) => basename(path) === STORE;
const listCallFiles = (entries: Entry[]) => entries.flatMap((entry) => (entry.type === "call" && entry.files) || []);

function findFolder({ facts }: Source, entries: () => Entry[]): string | undefined {
  return facts?.cwd ?? (facts?.projectRaw && resolveSlug(facts.projectRaw, listCallFiles(entries())));
}

function add(entry: Entry, { facts }: Source, out: Recorder): void {
  const isTask = entry.type === "prompt" && (facts?.parentId || facts?.subagent);
  out.add(isTask ? { type: "notice", at: entry.at, notice: "task", text: entry.text } : entry);
}

function readComposer(source: Source, out: Recorder): void {
  const { file, id } = splitSessionPath(source.path);
  const bubbles = readBubbles(file, id, () => out.skip());
  const cwd = findFolder(source, () => bubbles.flatMap((bubble, i) => parseBubbleEntries(bubble, i, undefined)));
  out.facts({ cwd });
  const transcript = source.others?.find((path) => TRANSCRIPT.test(path));
  const delegations = createDelegations(transcript);
  bubbles.forEach((bubble, i) => {
    for (const entry of completeResults(parseBubbleEntries(bubble, i, cwd), delegations)) add(entry, source, out);
    for (const usage of parseBubbleUsage(bubble, source.facts?.model ?? null)) out.add(usage);
  });
}

function readMessages(source: Source, out: Recorder): void {
  const { path, others = [], facts } = source;
  const { messages = [], status } = isChat(path) ? {} : readCursorTranscript(path, out);
  const store = [path, ...others].find(isChat);
  const chat = store ? readChatRecords(store, () => out.skip()) : [];
  const cwd =
    facts?.cwd ??
    findWorkspacePath(chat) ??
    findWorkspacePath(messages) ??
    findFolder(source, () => parseCursorEntries(messages, undefined));
  out.facts({ cwd, midTurn: status === undefined ? undefined : false });
  const ofChat = parseCursorEntries(chat, cwd);
  const entries = messages.length > 0 ? mergeChatEntries(parseCursorEntries(messages, cwd), ofChat) : ofChat;
  for (const entry of completeResults(entries, createDelegations(path), status === "success")) add(entry, source, out);
  if (status === "error") out.add({ type: "notice", at: null, notice: "error" });
  if (status === "aborted" || status === "cancelled") out.add({ type: "notice", at: null, notice: "interrupted" });
}

export function readCursorSession(source: Source, out: Recorder): undefined {
  (isComposer(source.path) ? readComposer : readMessages)(source, out);
}

/** Returns only messages, because the rows that describe a chat can hold its encryption key. */
export function readRawCursorRecords(path: string): string[] | undefined {
  if (!isComposer(path) && !isChat(path)) return undefined;
  const { file, id } = splitSessionPath(path);
  const rows = isChat(path) ? readChatRecords(path, () => {}) : readBubbles(file, id, () => {});
  return rows.map((row) => `${JSON.stringify(row)}\n`);
}
