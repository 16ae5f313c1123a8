/** Counts of what was said and done in conversations. Each phrase counts once in a message. */
import type { Entry } from "../../../model/event.ts";
import { collapseWhitespace } from "../../../model/safe-text.ts";
import { extractProse, segmentWords, toSignificantWord } from "./words.ts";

const AGREEMENT = /\byou(?:'re| are) (?:(?:absolutely|completely|totally|quite) )?(?:right|correct)\b/i;
const APOLOGY = /\b(?:sorry|i apologi[sz]e|apologies|my (?:mistake|bad))\b/i;
/** Most replies have neither phrase, and need not be cleaned. */
const AGREEMENT_OR_APOLOGY_HINT = /you(?:['’]re| are) |sorry|apologi|my (?:mistake|bad)/i;
const COURTESY = /\b(?:please|pls|thanks|thank you|thx)\b/i;
const SWEARING = /\b(?:fuck\w*|shit\w*|damn(?:it|ed)?|dammit|crap|wtf|ffs)\b/i;
const SMALL_HOURS_END = 5;
const SHORT_PROMPT = 40;

class Counter extends Map<string, number> {
  add(key: string, count = 1): void {
    this.set(key, (this.get(key) ?? 0) + count);
  }

  /** Ties go to the first key in alphabetical order. */
  get top(): readonly [key: string, count: number] {
    let best: [string, number] = ["", 0];
    for (const each of this) if (each[1] > best[1] || (each[1] === best[1] && each[0] < best[0])) best = each;
    return best;
  }
}

/** The part of one session that falls in the period. */
export type Conversation = Readonly<{
  title: string;
  project: string;
  /** Its prompts, replies and notices. */
  entries: Iterable<Entry>;
  calls: number;
  /** A path for each change. */
  edited: readonly string[];
}>;

const TOTALS = [
  "replies",
  "calls",
  "agreements",
  "agentApologies",
  "ownApologies",
  "courtesies",
  "swearing",
  "interruptions",
  "compactions",
  "smallHours",
  "weekend",
] as const;
const COUNTERS = ["words", "shortPrompts", "projects", "edits"] as const;

/** An accumulator's data, as another thread can send it. */
export type ConversationCounts = Pick<ConversationAccumulator, (typeof TOTALS)[number] | "longest" | "lengths"> &
  Record<(typeof COUNTERS)[number], ReadonlyMap<string, number>>;

export class ConversationAccumulator {
  replies = 0;
  calls = 0;
  agreements = 0;
  agentApologies = 0;
  ownApologies = 0;
  courtesies = 0;
  swearing = 0;
  interruptions = 0;
  compactions = 0;
  smallHours = 0;
  weekend = 0;
  longest = { title: "", prompts: 0 };
  /** The number of words in each prompt. */
  readonly lengths: number[] = [];
  /** Counts of prompts by word, by whole text and by project. */
  readonly words = new Counter();
  readonly shortPrompts = new Counter();
  readonly projects = new Counter();
  readonly edits = new Counter();

  get prompts(): number {
    return this.lengths.length;
  }

  add({ title, project, entries, calls, edited }: Conversation): void {
    const before = this.prompts;
    for (const entry of entries) {
      if (entry.type === "prompt" && !entry.role) {
        this.#addPrompt(entry.text, entry.at);
        this.projects.add(project);
      } else if (entry.type === "reply") this.#addReply(entry.text);
      else if (entry.type === "notice" && entry.notice === "interrupted") this.interruptions++;
      else if (entry.type === "notice" && entry.notice === "compacted") this.compactions++;
    }
    this.calls += calls;
    for (const path of edited) this.edits.add(path);
    if (this.prompts - before > this.longest.prompts) this.longest = { title, prompts: this.prompts - before };
  }

  merge(other: ConversationCounts): void {
    for (const name of TOTALS) this[name] += other[name];
    for (const name of COUNTERS) for (const [key, count] of other[name]) this[name].add(key, count);
    for (const length of other.lengths) this.lengths.push(length);
    if (other.longest.prompts > this.longest.prompts) this.longest = other.longest;
  }

  #addPrompt(text: string, at: number | null): void {
    const prose = extractProse(text);
    const words = segmentWords(prose);
    this.lengths.push(words.length);
    for (const word of new Set(words.map(toSignificantWord))) if (word !== null) this.words.add(word);
    if (text.length <= SHORT_PROMPT && words.length > 0) {
      const phrase = collapseWhitespace(text).toLowerCase();
      this.shortPrompts.add(phrase.replace(/[.!]+$/, "") || phrase);
    }
    if (APOLOGY.test(prose)) this.ownApologies++;
    if (COURTESY.test(prose)) this.courtesies++;
    if (SWEARING.test(prose)) this.swearing++;
    if (at === null) return;
    const time = new Date(at);
    if (time.getHours() < SMALL_HOURS_END) this.smallHours++;
    if (time.getDay() % 6 === 0) this.weekend++;
  }

  #addReply(text: string): void {
    this.replies++;
    if (!AGREEMENT_OR_APOLOGY_HINT.test(text)) return;
    const prose = extractProse(text);
    if (AGREEMENT.test(prose)) this.agreements++;
    if (APOLOGY.test(prose)) this.agentApologies++;
  }
}
