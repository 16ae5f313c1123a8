/** The few things that stand out in a year of conversations. */
import { counted, grouped } from "../../model/amounts.ts";
import { lastName } from "../../model/paths.ts";
import type { Tally } from "./tally.ts";

const MOST_FACTS = 5;
/** Once or twice is no habit. */
const LEAST_COUNT = 3;

/** `headline` may hold the user's text. `id`, `count` and `counts` never do. */
export type Fact = Readonly<{ id: string; title: string; headline: string; count: number; counts: string }>;

/** `bar` is the count from which it is worth telling. */
type Candidate = Fact & Readonly<{ bar: number }>;

function candidatesOf(tally: Tally): Candidate[] {
  const { prompts, replies, agreements, agentApologies, ownApologies, longest } = tally;
  const [word, wordCount] = tally.words.top;
  const [phrase, phraseCount] = tally.shortPrompts.top;
  const [path, editCount] = tally.edits.top;
  const times = (count: number) => counted(count, "time");
  return [
    {
      id: "agreements",
      title: "The yes-machine",
      headline: `You were told “you’re right” ${times(agreements)}`,
      count: agreements,
      counts: "Replies that say you are right or correct, absolutely or otherwise.",
      bar: replies * 0.002,
    },
    {
      id: "apologies",
      title: "The apology scoreboard",
      headline: `Agents ${grouped(agentApologies)}, you ${grouped(ownApologies)}`,
      count: agentApologies + ownApologies,
      counts: "Replies and prompts with “sorry”, “I apologize”, “apologies”, “my mistake” or “my bad”.",
      bar: (prompts + replies) * 0.003,
    },
    {
      id: "courtesies",
      title: "Good manners",
      headline: `You said please or thanks in ${counted(tally.courtesies, "prompt")}`,
      count: tally.courtesies,
      counts: "Prompts with “please”, “thanks” or “thank you”.",
      bar: prompts * 0.05,
    },
    {
      id: "swearing",
      title: "Strong feelings",
      headline: `You swore in ${counted(tally.swearing, "prompt")}`,
      count: tally.swearing,
      counts: "Prompts with a common English swear word.",
      bar: prompts * 0.005,
    },
    {
      id: "interruptions",
      title: "Hold on",
      headline: `You cut an agent off ${times(tally.interruptions)}`,
      count: tally.interruptions,
      counts: "Turns that the agent recorded as interrupted.",
      bar: prompts * 0.02,
    },
    {
      id: "compactions",
      title: "Where were we?",
      headline: `The conversation was compacted ${times(tally.compactions)}`,
      count: tally.compactions,
      counts: "Times that a summary took the place of the context.",
      bar: prompts * 0.01,
    },
    {
      id: "small_hours",
      title: "Still up",
      headline: `You sent ${counted(tally.smallHours, "prompt")} in the small hours`,
      count: tally.smallHours,
      counts: "Prompts between midnight and 05:00, local time.",
      bar: prompts * 0.04,
    },
    {
      id: "weekend",
      title: "What weekend?",
      headline: `You sent ${counted(tally.weekend, "prompt")} at weekends`,
      count: tally.weekend,
      counts: "Prompts on a Saturday or Sunday, local time.",
      bar: prompts * 0.2,
    },
    {
      id: "word",
      title: "Your word of the year",
      headline: `“${word}”, in ${counted(wordCount, "prompt")}`,
      count: wordCount,
      counts: "Prompts with your most used word, leaving out code and common English words.",
      bar: prompts * 0.03,
    },
    {
      id: "catchphrase",
      title: "Your catchphrase",
      headline: `“${phrase}”, ${times(phraseCount)}`,
      count: phraseCount,
      counts: "Times that you sent your most repeated short prompt.",
      bar: prompts * 0.01,
    },
    {
      id: "file",
      title: "Never quite finished",
      headline: `${lastName(path)} was changed ${times(editCount)}`,
      count: editCount,
      counts: "Successful calls of an edit tool on the most edited file.",
      bar: Math.max(5, prompts * 0.02),
    },
    {
      id: "marathon",
      title: "The long conversation",
      headline: `${counted(longest.prompts, "prompt")} in “${longest.title}”`,
      count: longest.prompts,
      counts: "Prompts in the session that had the most.",
      bar: 25,
    },
  ];
}

/** Those that pass their bar, the furthest past it first. */
export function notableFacts(tally: Tally): Fact[] {
  const score = ({ count, bar }: Candidate) => count / Math.max(bar, LEAST_COUNT);
  return candidatesOf(tally)
    .filter((candidate) => score(candidate) >= 1)
    .sort((a, b) => score(b) - score(a))
    .slice(0, MOST_FACTS)
    .map(({ bar: _, ...fact }) => fact);
}
