/** Chooses the parts of a digest that fit in a budget. */

import { clip, clipMiddle, takeWhileFits } from "../../insights/budget.ts";
import type { Digest, DigestTurn } from "../../insights/digest.ts";
import { collapseWhitespace } from "../../model/safe-text.ts";

export type DigestListName = Exclude<keyof Digest, "conclusion" | "concluded">;
/** The part of a digest that is shown, and how many items of each list are not. */
export type DigestExcerpt = Digest & Readonly<{ omitted: Readonly<Record<DigestListName, number>> }>;

/** Each part's share of the budget. */
const SHARE = { turns: 0.3, conclusion: 0.25, unfinished: 0.25, files: 0.1, failures: 0.1, commands: 0.08, read: 0.02 };

/** Prefers the first turn and the newest ones, which are the most informative. */
function selectTurns(turns: readonly DigestTurn[], room: number, conclusion: string | null): DigestTurn[] {
  const each = Math.max(Math.min(room, 160), room / Math.min(turns.length, 20));
  const concluding = conclusion !== null && turns.findLast(({ answer }) => answer !== null);
  const cut = (turn: DigestTurn): DigestTurn => {
    const asked = clip(collapseWhitespace(turn.asked.slice(0, 4 * each)), Math.floor(each));
    const left = Math.floor(Math.min(each - asked.length, each * 0.6, Math.max(300, room / 50)));
    const answer = turn !== concluding && left >= 60 && turn.answer?.slice(0, 4 * left);
    return { ...turn, asked, answer: answer ? clip(collapseWhitespace(answer), left) : null };
  };
  const measure = (turn: DigestTurn) => Math.min(each, turn.asked.length + (turn.answer?.length ?? 0));
  const [first, ...rest] =
    room < 30 ? [] : takeWhileFits([...turns.slice(0, 1), ...turns.slice(1).reverse()], room, measure);
  return first ? [first, ...rest.reverse()].map(cut) : [];
}

export function excerptDigest(digest: Digest, room: number): DigestExcerpt {
  const longest = Math.floor(Math.max(100, room / 60));
  const clipLine = (text: string) => clip(collapseWhitespace(text), longest);
  const measure = (text: string) => Math.min(text.length, longest) + 10;
  const takeNewest = <T extends { number: number }>(items: readonly T[], share: number, size: (item: T) => number) =>
    takeWhileFits(items.toReversed(), room * share, size).sort((a, b) => a.number - b.number);
  const conclusion = room * SHARE.conclusion < 30 ? null : digest.conclusion;
  const mostChanged = digest.files.toSorted((a, b) => b.added + b.removed - a.added - a.removed);
  const openLast = digest.failures.toSorted((a, b) => Number(b.resolved) - Number(a.resolved));
  const unfinished = takeWhileFits(digest.unfinished, room * SHARE.unfinished, measure);
  const commands = takeNewest(digest.commands, SHARE.commands, ({ command }) => measure(command));
  const failures = takeNewest(openLast, SHARE.failures, ({ call, output }) => measure(call) + measure(output));
  const lists = {
    turns: selectTurns(digest.turns, room * SHARE.turns, conclusion),
    unfinished: unfinished.map((text) => clip(text, 2 * longest)),
    files: takeWhileFits(mostChanged, room * SHARE.files, () => 40),
    commands: commands.map((ran) => ({ ...ran, command: clip(ran.command, longest) })),
    failures: failures.map((each) => ({ ...each, call: clip(each.call, longest), output: clipLine(each.output) })),
    read: takeWhileFits(digest.read, room * SHARE.read, () => 30),
  };
  const countOmitted = (name: DigestListName) => digest[name].length - lists[name].length;
  return {
    ...lists,
    concluded: digest.concluded,
    conclusion: conclusion && clipMiddle(conclusion, Math.floor(room * SHARE.conclusion)),
    omitted: {
      turns: countOmitted("turns"),
      unfinished: countOmitted("unfinished"),
      files: countOmitted("files"),
      commands: countOmitted("commands"),
      failures: countOmitted("failures"),
      read: countOmitted("read"),
    },
  };
}
