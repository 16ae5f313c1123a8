/** Joins what `find` found by its words with what is near in meaning. */

import { finish } from "../../model/pausing.ts";
import type { Answer } from "../../search/answer.ts";
import type { Family } from "../../search/catalog.ts";
import type { Ground } from "../../search/loosen.ts";
import { foundByMeaning, nearnessTo } from "../../search/meaning.ts";
import type { Passage } from "../../search/passage.ts";
import { parseQuery } from "../../search/query.ts";
import { byRank } from "../../search/ranking.ts";

/** `meant` is set if only its meaning made it match. */
export type Found = Readonly<{ family: Family; rank: readonly number[]; meant?: Passage }>;

/** Nearness is worth more than any grade, so it decides among the word matches of one tier. */
const GRADES_FOR_NEARNESS = 1e6;

export async function fused(text: string, answer: Answer, ground: Ground, note: (text: string) => void) {
  const nearness = await nearnessTo(text, ground.history);
  if (nearness.note) note(`${nearness.note}.${nearness.unfinished ? " ah sync computes the rest." : ""}`);
  const similarities = new Map(nearness.near.map(({ key, similarity }) => [key, similarity]));
  const matches = answer.ranking.matches.map((match): Found => {
    const { family, grade } = match;
    const nearest = family.members.reduce((most, { key }) => Math.max(most, similarities.get(key) ?? 0), 0);
    return { family, rank: answer.rankOf({ ...match, grade: grade + nearest * GRADES_FOR_NEARNESS }) };
  });
  const byWords = [
    ...matches.sort((a, b) => byRank(a.rank, b.rank)),
    ...answer.similar.map((family) => ({ family, rank: answer.rankOf(family) })),
  ];
  const shown = byWords.map(({ family }) => family);
  const meant = finish(foundByMeaning(parseQuery(text), nearness.near, ground, shown));
  return [...byWords, ...meant.map(({ family, passage, rank }): Found => ({ family, rank, meant: passage }))];
}
