/** Turns a session into a conversation that fits a budget. */
import { clipMiddle, takeWhileFits } from "../../insights/budget.ts";
import { COPY_PROMPT, type CopyMarker, formatCopyReply } from "../../insights/copy-marker.ts";
import { buildDigest } from "../../insights/digest.ts";
import type { Conversation, Message } from "../../model/conversation.ts";
import { qualifyId, type Session } from "../../model/session.ts";
import type { Step } from "../../model/step.ts";
import type { History } from "../../search/history.ts";
import { Transcript } from "../../search/transcript.ts";
import { listCopiedIds } from "../../store/links.ts";
import { TEXT_KIND } from "../../store/text-kinds.ts";
import { fitDigest } from "../digest/digest-markdown.ts";
import { type Block, cleanText, toBlock } from "./step-text.ts";

/** `measure` gives the size of a text in the unit of `limit`. */
export type Budget = Readonly<{ limit: number; measure(text: string): number }>;

export type ConversationOptions = Readonly<{
  /** The first entry to leave out. */
  end: number;
  budget: Budget;
  /** The folder of the new session. */
  cwd: string;
  now: number;
}>;

/** Reads the steps that are carried over, without holding more than a few in memory. */
type Steps = Readonly<{ forDigest(end: number): Iterable<Step>; newestFirst(end: number): Iterable<Step> }>;

/** Masking all the tool text of a huge session would take many seconds, and a digest has room for little of it. */
const DIGEST = { share: 0.25, longest: 24_000, entriesWithTools: 3000 };
const DIGEST_HEADING = "[The start of this conversation is left out. This digest of it is a record, not a request.]";
const GAP = "[The first steps of this turn are left out]";
/** What a block needs beside its text: the blank line after it, and perhaps a label. */
const BLOCK_OVERHEAD = 12;
/** Room for the messages that stand in for a missing first prompt or last reply. */
const FILLERS = 50;
const MAX_ANCESTORS = 16;

function* generateBlocks(steps: Iterable<Step>): Generator<Block> {
  for (const step of steps) {
    const block = toBlock(step);
    if (block) yield block;
  }
}

function openSteps(history: History, session: Session): Steps {
  const transcript = Transcript.get(history, session);
  return {
    *forDigest(end) {
      const start = Math.max(0, end - DIGEST.entriesWithTools);
      yield* transcript.streamSteps({ end: start, textKinds: [TEXT_KIND.user, TEXT_KIND.assistant] });
      yield* transcript.streamSteps({ start, end });
    },
    newestFirst: (end) => transcript.streamNewestFirst(end),
  };
}

function findTurnStart(steps: Steps, end: number): Block | undefined {
  for (const step of steps.newestFirst(end)) {
    const block = step.type === "call" ? undefined : toBlock(step);
    if (block?.startsTurn) return block;
  }
  return undefined;
}

const createSizer =
  ({ measure }: Budget) =>
  ({ text }: Block) =>
    measure(text) + BLOCK_OVERHEAD;

/**
 * Returns the last whole turns that fit, oldest first. If they would leave most of the room unused, the turn before them
 * adds its prompt and its last steps. `from` is the first entry after which nothing is missing.
 */
function selectRecent(steps: Steps, end: number, budget: Budget): { blocks: Block[]; from: number } {
  const sizeOf = createSizer(budget);
  const sum = (blocks: readonly Block[]) => blocks.reduce((total, block) => total + sizeOf(block), 0);
  const fitting = takeWhileFits(generateBlocks(steps.newestFirst(end)), budget.limit, sizeOf);
  const whole = fitting.slice(0, fitting.findLastIndex(({ startsTurn }) => startsTurn) + 1).reverse();
  const wholeFrom = whole[0]?.number ?? end;
  const room = budget.limit - sum(whole);
  if (room < budget.limit / 2) return { blocks: whole, from: wholeFrom };

  const shorten = (block: Block): Block => {
    const length = Math.floor((block.text.length * room) / 3 / sizeOf(block));
    return { ...block, text: cleanText(clipMiddle(block.text, Math.max(1, length))) };
  };
  const start = findTurnStart(steps, wholeFrom);
  function* generateTail(): Generator<Block> {
    for (const block of generateBlocks(steps.newestFirst(wholeFrom))) {
      if (block.number === start?.number) return;
      yield shorten(block);
    }
  }
  const opening = start ? [shorten(start)] : [];
  const left = room - sum(opening) - GAP.length - BLOCK_OVERHEAD;
  const [first, ...others] = takeWhileFits(generateTail(), left, sizeOf).reverse();
  if (!first) return { blocks: [...opening, ...whole], from: wholeFrom };
  const isGapless = generateBlocks(steps.newestFirst(first.number)).next().value?.number === start?.number;
  const gap: Block[] = isGapless ? [] : [{ role: "assistant", text: GAP, at: first.at, number: first.number }];
  const from = isGapless && start ? start.number : first.number;
  return { blocks: [...opening, ...gap, first, ...others, ...whole], from };
}

function summarize(history: History, session: Session, steps: Iterable<Step>, room: number): Block[] {
  const digest = buildDigest(steps);
  // What was unfinished at that point may have been finished in the turns that follow.
  const early = { ...digest, unfinished: [] };
  const { text } = fitDigest(early, { session, home: history.context.host.home }, room);
  const at = digest.turns[0]?.at ?? null;
  return [
    { role: "user", text: cleanText(`${DIGEST_HEADING}\n\n${text}`), at, number: 0 },
    { role: "assistant", text: "Understood.", at, number: 0 },
  ];
}

/** The digest counts a fork's inherited calls, since they are part of the work that goes on. */
function* claimInherited(steps: Iterable<Step>): Generator<Step> {
  for (const step of steps) yield step.inherited ? { ...step, inherited: false } : step;
}

function fitBlocks(history: History, session: Session, end: number, budget: Budget) {
  const steps = openSteps(history, session);
  let isWhole = false;
  function* generateAll(): Generator<Block> {
    yield* generateBlocks(steps.newestFirst(end));
    isWhole = true;
  }
  const all = takeWhileFits(generateAll(), budget.limit, createSizer(budget));
  if (isWhole) return { blocks: all.reverse(), isShortened: false };
  const digestRoom = Math.floor(Math.min(DIGEST.longest, budget.limit * DIGEST.share));
  const limit = budget.limit - digestRoom - DIGEST_HEADING.length - 3 * BLOCK_OVERHEAD;
  const { blocks, from } = selectRecent(steps, end, { ...budget, limit });
  const hasEarlyPart = !generateBlocks(steps.newestFirst(from)).next().done;
  const digest = hasEarlyPart ? summarize(history, session, claimInherited(steps.forDigest(from)), digestRoom) : [];
  return { blocks: [...digest, ...blocks], isShortened: true };
}

/** Joins the blocks of one role, and makes the list start with the user and end with the assistant. */
function joinBlocks(blocks: readonly Block[]): Pick<Block, "role" | "text" | "at">[] {
  const messages: { role: Block["role"]; text: string; at: Block["at"] }[] = [];
  if (blocks[0]?.role === "assistant")
    messages.push({ role: "user", text: "[No prompt was recorded]", at: blocks[0].at });
  for (const { role, text, at } of blocks) {
    const last = messages.at(-1);
    if (last?.role === role) last.text += `\n\n${text}`;
    // Agents take a prompt that starts with one of these for a command or their own markup, and do not send it.
    else messages.push({ role, text: role === "user" && /^[/?!<]/.test(text) ? `[Prompt] ${text}` : text, at });
  }
  const last = messages.at(-1);
  if (last?.role === "user") messages.push({ role: "assistant", text: "[No reply was recorded]", at: last.at });
  return messages;
}

function describeOrigin({ index, catalog }: History, session: Session, cwd: string): CopyMarker {
  const own = [session.id, session.parentId, session.forkedFrom].flatMap((id) =>
    id ? qualifyId(session.agent, id) : [],
  );
  const from = [...new Set([...own, ...listCopiedIds(index, session.row)])].slice(0, MAX_ANCESTORS);
  const workers = [session, catalog.getTree(session).session];
  const all = new Set(workers.flatMap((each) => [each.cwd ?? cwd, ...each.otherFolders]));
  const folders = [...all].filter((folder) => folder !== cwd);
  return { from, title: session.title, ...(folders.length > 0 && { folders }) };
}

/** Keeps the recorded times where they rise. A missing one, or one from a wrong clock, moves to just before the next. */
function assignTimes(messages: readonly Pick<Block, "role" | "text" | "at">[], now: number): Message[] {
  let next = now + 1;
  const dated = messages.toReversed().map(({ role, text, at }) => {
    next = at !== null && at > messages.length ? Math.min(Math.floor(at), next - 1) : next - 1;
    return { role, text, at: next };
  });
  return dated.reverse();
}

/** It is masked if the history is. Undefined if the session has nothing to carry over. */
export function buildConversation(
  history: History,
  session: Session,
  { end, budget, cwd, now }: ConversationOptions,
): Readonly<{ conversation: Conversation; isShortened: boolean }> | undefined {
  const marker = [
    { role: "user", text: COPY_PROMPT, at: null },
    { role: "assistant", text: formatCopyReply(describeOrigin(history, session, cwd)), at: null },
  ] as const;
  const limit = Math.max(
    budget.limit / 2,
    budget.limit - budget.measure(marker.map(({ text }) => text).join("")) - FILLERS,
  );
  const { blocks, isShortened } = fitBlocks(history, session, end, { ...budget, limit });
  if (blocks.length === 0) return undefined;
  const messages = assignTimes([...joinBlocks(blocks), ...marker], now);
  return { conversation: { title: session.title, messages }, isShortened };
}
