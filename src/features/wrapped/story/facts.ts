/** The few things that stand out in a year of conversations. */
import { formatNumber, pluralize } from "../../../model/amounts.ts";
import { getBaseName } from "../../../model/paths.ts";
import type { ConversationAccumulator } from "./accumulator.ts";

const MAX_FACTS = 5;
/** Something that happened once or twice is not a habit. */
const MIN_COUNT = 3;

/** `headline` and `subline` form one sentence, and may contain the user's text. `id`, `count` and `counts` never do. */
export type NotableFact = Readonly<{
  id: string;
  title: string;
  headline: string;
  subline: string;
  count: number;
  counts: string;
}>;

/** `threshold` is the count at which the fact becomes worth showing. */
type Candidate = NotableFact & Readonly<{ threshold: number }>;

function listCandidates(stats: ConversationAccumulator): Candidate[] {
  const { prompts, replies, agreements, agentApologies, ownApologies, longest } = stats;
  const [word, wordCount] = stats.words.top;
  const [phrase, phraseCount] = stats.shortPrompts.top;
  const [path, editCount] = stats.edits.top;
  const formatTimes = (count: number) => pluralize(count, "time");
  const formatPrompts = (count: number) => pluralize(count, "prompt");
  return [
    {
      id: "agreements",
      title: "The yes-machine",
      headline: formatTimes(agreements),
      subline: "an agent told you that you were right.",
      count: agreements,
      counts: "Replies that say you are right or correct, absolutely or otherwise.",
      threshold: replies * 0.002,
    },
    {
      id: "apologies",
      title: "The apology scoreboard",
      headline: `${formatNumber(agentApologies)} : ${formatNumber(ownApologies)}`,
      subline: "Their apologies against yours.",
      count: agentApologies + ownApologies,
      counts: "Replies and prompts with “sorry”, “I apologize”, “apologies”, “my mistake” or “my bad”.",
      threshold: (prompts + replies) * 0.003,
    },
    {
      id: "courtesies",
      title: "Good manners",
      headline: formatPrompts(stats.courtesies),
      subline: "came with a please or a thank-you.",
      count: stats.courtesies,
      counts: "Prompts with “please”, “pls”, “thanks”, “thx” or “thank you”.",
      threshold: prompts * 0.05,
    },
    {
      id: "swearing",
      title: "Strong feelings",
      headline: formatPrompts(stats.swearing),
      subline: "had a word that you would not put in a commit message.",
      count: stats.swearing,
      counts: "Prompts with a common English swear word.",
      threshold: prompts * 0.005,
    },
    {
      id: "interruptions",
      title: "Hold on",
      headline: formatTimes(stats.interruptions),
      subline: "you cut an agent off.",
      count: stats.interruptions,
      counts: "Turns that the agent recorded as interrupted.",
      threshold: prompts * 0.02,
    },
    {
      id: "compactions",
      title: "Where were we?",
      headline: formatTimes(stats.compactions),
      subline: "a conversation had to be compacted.",
      count: stats.compactions,
      counts: "Times that a summary took the place of the context.",
      threshold: prompts * 0.01,
    },
    {
      id: "small_hours",
      title: "Still up",
      headline: formatPrompts(stats.smallHours),
      subline: "went out in the small hours.",
      count: stats.smallHours,
      counts: "Prompts between midnight and 05:00, local time.",
      threshold: prompts * 0.04,
    },
    {
      id: "weekend",
      title: "What weekend?",
      headline: formatPrompts(stats.weekend),
      subline: "went out at weekends.",
      count: stats.weekend,
      counts: "Prompts on a Saturday or Sunday, local time.",
      threshold: prompts * 0.2,
    },
    {
      id: "word",
      title: "Your word of the year",
      headline: `“${word}”`,
      subline: `came up in ${formatPrompts(wordCount)}.`,
      count: wordCount,
      counts: "Prompts with your most used word, leaving out code and common English words.",
      threshold: prompts * 0.03,
    },
    {
      id: "catchphrase",
      title: "Your catchphrase",
      headline: `“${phrase}”`,
      subline: `You sent just that ${formatTimes(phraseCount)}.`,
      count: phraseCount,
      counts: "Times that you sent your most repeated short prompt.",
      threshold: prompts * 0.01,
    },
    {
      id: "file",
      title: "Never quite finished",
      headline: getBaseName(path),
      subline: `was changed ${formatTimes(editCount)}.`,
      count: editCount,
      counts: "Successful calls of an edit tool on the most edited file.",
      threshold: Math.max(5, prompts * 0.02),
    },
    {
      id: "marathon",
      title: "The long conversation",
      headline: formatPrompts(longest.prompts),
      subline: `in one session: “${longest.title}”`,
      count: longest.prompts,
      counts: "Prompts in the session that had the most.",
      threshold: 25,
    },
  ];
}

/** Returns the facts that reach their threshold, ordered by how far they exceed it. */
export function selectNotableFacts(stats: ConversationAccumulator): NotableFact[] {
  const score = ({ count, threshold }: Candidate) => count / Math.max(threshold, MIN_COUNT);
  return listCandidates(stats)
    .filter((candidate) => score(candidate) >= 1)
    .sort((a, b) => score(b) - score(a))
    .slice(0, MAX_FACTS)
    .map(({ threshold: _, ...fact }) => fact);
}
