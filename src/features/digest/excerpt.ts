/** Chooses the parts of a digest that fit in a budget. */

import { clip, clipMiddle, within } from "../../insights/budget.ts";
import type { Digest, Turn } from "../../insights/digest.ts";
import { oneLine } from "../../model/safe-text.ts";

export type List = Exclude<keyof Digest, "conclusion" | "concluded">;
/** The part of a digest that is shown, and how many items of each list are not. */
export type Excerpt = Digest & Readonly<{ omitted: Readonly<Record<List, number>> }>;

/** Each part's share of the budget. */
const SHARE = { turns: 0.3, conclusion: 0.25, unfinished: 0.25, files: 0.1, failures: 0.1, commands: 0.08, read: 0.02 };

/** Prefers the first turn and the newest ones, which are the most informative. */
function turnsWithin(turns: readonly Turn[], room: number, conclusion: string | null): Turn[] {
  const each = Math.max(Math.min(room, 160), room / Math.min(turns.length, 20));
  const concluding = conclusion !== null && turns.findLast(({ answer }) => answer !== null);
  const cut = (turn: Turn): Turn => {
    const asked = clip(oneLine(turn.asked.slice(0, 4 * each)), Math.floor(each));
    const left = Math.floor(Math.min(each - asked.length, each * 0.6, Math.max(300, room / 50)));
    const answer = turn !== concluding && left >= 60 && turn.answer?.slice(0, 4 * left);
    return { ...turn, asked, answer: answer ? clip(oneLine(answer), left) : null };
  };
  const size = (turn: Turn) => Math.min(each, turn.asked.length + (turn.answer?.length ?? 0));
  const [first, ...rest] = room < 30 ? [] : within([...turns.slice(0, 1), ...turns.slice(1).reverse()], room, size);
  return first ? [first, ...rest.reverse()].map(cut) : [];
}

export function excerptOf(digest: Digest, room: number): Excerpt {
  const longest = Math.floor(Math.max(100, room / 60));
  const line = (text: string) => clip(oneLine(text), longest);
  const size = (text: string) => Math.min(text.length, longest) + 10;
  const newest = <T extends { number: number }>(items: readonly T[], share: number, sizeOf: (item: T) => number) =>
    within(items.toReversed(), room * share, sizeOf).sort((a, b) => a.number - b.number);
  const conclusion = room * SHARE.conclusion < 30 ? null : digest.conclusion;
  const mostChanged = digest.files.toSorted((a, b) => b.added + b.removed - a.added - a.removed);
  const openLast = digest.failures.toSorted((a, b) => Number(b.resolved) - Number(a.resolved));
  const lists = {
    turns: turnsWithin(digest.turns, room * SHARE.turns, conclusion),
    unfinished: within(digest.unfinished, room * SHARE.unfinished, size).map((text) => clip(text, 2 * longest)),
    files: within(mostChanged, room * SHARE.files, () => 40),
    commands: newest(digest.commands, SHARE.commands, ({ command }) => size(command)).map((ran) => ({
      ...ran,
      command: clip(ran.command, longest),
    })),
    failures: newest(openLast, SHARE.failures, ({ call, output }) => size(call) + size(output)).map((failure) => ({
      ...failure,
      call: clip(failure.call, longest),
      output: line(failure.output),
    })),
    read: within(digest.read, room * SHARE.read, () => 30),
  };
  const left = (name: List) => digest[name].length - lists[name].length;
  return {
    ...lists,
    concluded: digest.concluded,
    conclusion: conclusion && clipMiddle(conclusion, Math.floor(room * SHARE.conclusion)),
    omitted: {
      turns: left("turns"),
      unfinished: left("unfinished"),
      files: left("files"),
      commands: left("commands"),
      failures: left("failures"),
      read: left("read"),
    },
  };
}
