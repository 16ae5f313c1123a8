/** The few things that stand out in a year of conversations. */
import { counted, grouped } from "../../../model/amounts.ts";
import { lastName } from "../../../model/paths.ts";
import type { Tally } from "./tally.ts";

const MOST_FACTS = 5;
/** Something that happened once or twice is not a habit. */
const LEAST_COUNT = 3;

/** `headline` and `subline` form one sentence, and may contain the user's text. `id`, `count` and `counts` never do. */
export type Fact = Readonly<{
  id: string;
  title: string;
  headline: string;
  subline: string;
  count: number;
  counts: string;
}>;

/** `bar` is the count at which the fact becomes worth showing. */
type Candidate = Fact & Readonly<{ bar: number }>;

function candidatesOf(tally: Tally): Candidate[] {
  const { prompts, replies, agreements, agentApologies, ownApologies, longest } = tally;
  const [word, wordCount] = tally.words.top;
  const [phrase, phraseCount] = tally.shortPrompts.top;
  const [path, editCount] = tally.edits.top;
  const times = (count: number) => counted(count, "time");
  const inPrompts = (count: number) => counted(count, "prompt");
  return [
    {
      id: "agreements",
      title: "The yes-machine",
      headline: times(agreements),
      subline: "an agent told you that you were right.",
      count: agreements,
      counts: "Replies that say you are right or correct, absolutely or otherwise.",
      bar: replies * 0.002,
    },
    {
      id: "apologies",
      title: "The apology scoreboard",
      headline: `${grouped(agentApologies)} : ${grouped(ownApologies)}`,
      subline: "Their apologies against yours.",
      count: agentApologies + ownApologies,
      counts: "Replies and prompts with “sorry”, “I apologize”, “apologies”, “my mistake” or “my bad”.",
      bar: (prompts + replies) * 0.003,
    },
    {
      id: "courtesies",
      title: "Good manners",
      headline: inPrompts(tally.courtesies),
      subline: "came with a please or a thank-you.",
      count: tally.courtesies,
      counts: "Prompts with “please”, “pls”, “thanks”, “thx” or “thank you”.",
      bar: prompts * 0.05,
    },
    {
      id: "swearing",
      title: "Strong feelings",
      headline: inPrompts(tally.swearing),
      subline: "had a word that you would not put in a commit message.",
      count: tally.swearing,
      counts: "Prompts with a common English swear word.",
      bar: prompts * 0.005,
    },
    {
      id: "interruptions",
      title: "Hold on",
      headline: times(tally.interruptions),
      subline: "you cut an agent off.",
      count: tally.interruptions,
      counts: "Turns that the agent recorded as interrupted.",
      bar: prompts * 0.02,
    },
    {
      id: "compactions",
      title: "Where were we?",
      headline: times(tally.compactions),
      subline: "a conversation had to be compacted.",
      count: tally.compactions,
      counts: "Times that a summary took the place of the context.",
      bar: prompts * 0.01,
    },
    {
      id: "small_hours",
      title: "Still up",
      headline: inPrompts(tally.smallHours),
      subline: "went out in the small hours.",
      count: tally.smallHours,
      counts: "Prompts between midnight and 05:00, local time.",
      bar: prompts * 0.04,
    },
    {
      id: "weekend",
      title: "What weekend?",
      headline: inPrompts(tally.weekend),
      subline: "went out at weekends.",
      count: tally.weekend,
      counts: "Prompts on a Saturday or Sunday, local time.",
      bar: prompts * 0.2,
    },
    {
      id: "word",
      title: "Your word of the year",
      headline: `“${word}”`,
      subline: `came up in ${inPrompts(wordCount)}.`,
      count: wordCount,
      counts: "Prompts with your most used word, leaving out code and common English words.",
      bar: prompts * 0.03,
    },
    {
      id: "catchphrase",
      title: "Your catchphrase",
      headline: `“${phrase}”`,
      subline: `You sent just that ${times(phraseCount)}.`,
      count: phraseCount,
      counts: "Times that you sent your most repeated short prompt.",
      bar: prompts * 0.01,
    },
    {
      id: "file",
      title: "Never quite finished",
      headline: lastName(path),
      subline: `was changed ${times(editCount)}.`,
      count: editCount,
      counts: "Successful calls of an edit tool on the most edited file.",
      bar: Math.max(5, prompts * 0.02),
    },
    {
      id: "marathon",
      title: "The long conversation",
      headline: inPrompts(longest.prompts),
      subline: `in one session: “${longest.title}”`,
      count: longest.prompts,
      counts: "Prompts in the session that had the most.",
      bar: 25,
    },
  ];
}

/** Returns the facts that reach their threshold, ordered by how far they exceed it. */
export function notableFacts(tally: Tally): Fact[] {
  const score = ({ count, bar }: Candidate) => count / Math.max(bar, LEAST_COUNT);
  return candidatesOf(tally)
    .filter((candidate) => score(candidate) >= 1)
    .sort((a, b) => score(b) - score(a))
    .slice(0, MOST_FACTS)
    .map(({ bar: _, ...fact }) => fact);
}
