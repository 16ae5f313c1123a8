import { basename, dirname } from "node:path";
import type { Entry } from "../../model/event.ts";
import type { Recorder, Source } from "../agent.ts";
import { partsOfPath } from "../shared/source-paths.ts";
import { bubbleEntries, bubbleUsage } from "./bubbles.ts";
import { chatRecords, completed, STORE } from "./chat.ts";
import { bubblesOf } from "./composers.ts";
import { entriesOf, type Message, workspaceIn } from "./messages.ts";
import { folderOfSlug } from "./slug.ts";
import { delegationsOf, readTranscript, settled, TRANSCRIPT } from "./transcript.ts";

const isComposer = (path: string) => dirname(path).endsWith(".vscdb");
const isChat = (path: string) => basename(path) === STORE;
const filesIn = (entries: Entry[]) => entries.flatMap((entry) => (entry.type === "call" && entry.files) || []);

function folderOf({ facts }: Source, entries: () => Entry[]): string | undefined {
  return facts?.cwd ?? (facts?.projectRaw && folderOfSlug(facts.projectRaw, filesIn(entries())));
}

function add(entry: Entry, { facts }: Source, out: Recorder): void {
  const isTask = entry.type === "prompt" && (facts?.parentId || facts?.subagent);
  out.add(isTask ? { type: "notice", at: entry.at, notice: "task", text: entry.text } : entry);
}

function readComposer(source: Source, out: Recorder): void {
  const { file, id } = partsOfPath(source.path);
  const bubbles = bubblesOf(file, id, () => out.skip());
  const cwd = folderOf(source, () => bubbles.flatMap((bubble, i) => bubbleEntries(bubble, i, undefined)));
  out.facts({ cwd });
  const transcript = source.others?.find((path) => TRANSCRIPT.test(path));
  const delegations = delegationsOf(transcript);
  bubbles.forEach((bubble, i) => {
    for (const entry of settled(bubbleEntries(bubble, i, cwd), delegations)) add(entry, source, out);
    for (const usage of bubbleUsage(bubble, source.facts?.model ?? null)) out.add(usage);
  });
}

function chatMessages(path: string | undefined, out: Recorder): Message[] {
  return path ? chatRecords(path, () => out.skip()).map(({ role, content }) => ({ role, content })) : [];
}

function readMessages(source: Source, out: Recorder): void {
  const { path, others = [], facts } = source;
  const { messages = [], status } = isChat(path) ? {} : readTranscript(path, out);
  const chat = chatMessages([path, ...others].find(isChat), out);
  const cwd =
    facts?.cwd ?? workspaceIn(chat) ?? workspaceIn(messages) ?? folderOf(source, () => entriesOf(messages, undefined));
  out.facts({ cwd, midTurn: status === undefined ? undefined : false });
  const ofChat = entriesOf(chat, cwd);
  const entries = messages.length > 0 ? completed(entriesOf(messages, cwd), ofChat) : ofChat;
  for (const entry of settled(entries, delegationsOf(path), status === "success")) add(entry, source, out);
  if (status === "error") out.add({ type: "notice", at: null, notice: "error" });
  if (status === "aborted" || status === "cancelled") out.add({ type: "notice", at: null, notice: "interrupted" });
}

export function readSession(source: Source, out: Recorder): undefined {
  (isComposer(source.path) ? readComposer : readMessages)(source, out);
}

/** Returns only messages, because the rows that describe a chat can hold its encryption key. */
export function rawRecords(path: string): string[] | undefined {
  if (!isComposer(path) && !isChat(path)) return undefined;
  const { file, id } = partsOfPath(path);
  const rows = isChat(path) ? chatRecords(path, () => {}) : bubblesOf(file, id, () => {});
  return rows.map((row) => `${JSON.stringify(row)}\n`);
}
