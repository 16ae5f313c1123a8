import { hash } from "node:crypto";
import type { Prompt, Time } from "../../model/event.ts";
import { asList, asNumber, asRecords, asText, type Json } from "../../model/json.ts";
import { FullReadRequired, type Recorder } from "../agent.ts";
import { extractCodexTexts, findLateAnswers, isInjected, isInjectedEvent, stripEditorContext } from "./message-text.ts";

const SAVED_TURNS = 64;

function parsePrompt(words: string, images: number, at: Time): Prompt | undefined {
  const answers = findLateAnswers(words);
  if (answers) return { type: "prompt", at, text: answers, role: "remark" };
  const typed = isInjectedEvent(words) ? "" : stripEditorContext(words);
  if (images > 0) return { type: "prompt", at, text: typed, images };
  return typed.trim() ? { type: "prompt", at, text: typed } : undefined;
}

function parsePromptItem(item: Json, at: Time): Prompt | undefined {
  const typed = extractCodexTexts(item.content).filter((part) => !isInjected(part));
  const images = asRecords(item.content).filter((part) => part.type === "input_image").length;
  return parsePrompt(typed.join("\n"), images, at);
}

function hashPrompt(prompt: Prompt): string {
  return hash("sha256", `${prompt.images} ${prompt.text}`, "base64");
}

/**
 * Typed and injected text are both stored as items, but only typed text is followed by an event, so the event decides.
 * The item is used instead if the file ends between the two, or has no such events.
 */
export class PromptTracker {
  #waiting: Prompt | undefined;
  /** The checksum of an item that was recorded before its event arrived. */
  #shown: string | undefined;
  /** The event has come, so any further items before the answer are injected. */
  #prompted: boolean;
  #hasEvents: boolean;
  /** The entry numbers of the prompts that have not been rolled back. */
  readonly #turns: number[];
  readonly #forgotTurns: boolean;
  /** The checksum of the thread's goal, which is recorded again at each change of its status. */
  #goal: string | undefined;
  /** The model has called a tool that sets the goal. */
  #expectsOwnGoal: boolean;
  /**
   * The checksum of the latest prompt, until the model answers. An app can also send a goal as a message, in either
   * order.
   */
  #unanswered: string | undefined;

  constructor(
    private readonly out: Recorder,
    saved: Json,
  ) {
    this.#shown = asText(saved.shown);
    this.#prompted = saved.prompted === true;
    this.#hasEvents = saved.hasEvents === true;
    this.#turns = asList(saved.turns).flatMap((turn) => asNumber(turn) ?? []);
    this.#forgotTurns = saved.forgotTurns === true;
    this.#goal = asText(saved.goal);
    this.#unanswered = asText(saved.unanswered);
    this.#expectsOwnGoal = saved.expectsOwnGoal === true;
  }

  save(): Json {
    return {
      shown: this.#shown,
      goal: this.#goal,
      unanswered: this.#unanswered,
      expectsOwnGoal: this.#expectsOwnGoal,
      prompted: this.#prompted,
      hasEvents: this.#hasEvents,
      turns: this.#turns.slice(-SAVED_TURNS),
      forgotTurns: this.#forgotTurns || this.#turns.length > SAVED_TURNS,
    };
  }

  addItem(item: Json, at: Time): void {
    const prompt = this.#prompted ? undefined : parsePromptItem(item, at);
    if (!prompt) return;
    this.discardPending();
    this.#waiting = prompt;
  }

  addItemWithoutEvent(item: Json, at: Time): void {
    this.#add(parsePromptItem(item, at));
  }

  addEvent(words: string, images: number, at: Time): void {
    const prompt = parsePrompt(words, images, at);
    if (this.#shown === undefined) {
      const waiting = this.#waiting;
      this.#add(waiting && waiting.text === prompt?.text && waiting.images === prompt.images ? waiting : prompt);
    } else if (!prompt || hashPrompt(prompt) !== this.#shown) throw new FullReadRequired();
    this.#shown = undefined;
    this.#waiting = undefined;
    this.#prompted = true;
    this.#hasEvents = true;
  }

  /** `/goal TEXT` has no message of its own. */
  setGoal(objective: string, at: Time): void {
    const prompt: Prompt = { type: "prompt", at, text: `/goal ${objective.trim()}` };
    if (!objective.trim() || hashPrompt(prompt) === this.#goal) return;
    this.#goal = hashPrompt(prompt);
    if (this.#expectsOwnGoal) return;
    this.discardPending();
    this.#hasEvents = true;
    this.#add(prompt);
  }

  /** Receives each of the model's calls. In code mode a tool is called from a script. */
  noteCall({ name, input }: Json): void {
    this.#expectsOwnGoal ||= name === "create_goal" || (asText(input)?.includes("tools.create_goal(") ?? false);
  }

  endTurn(): void {
    this.discardPending();
    this.#expectsOwnGoal = false;
  }

  /** Until the file has had an event, the item that the model answers is assumed to be typed. */
  markAnswered(): void {
    if (!this.#hasEvents) {
      this.#add(this.#waiting);
      this.#shown = undefined;
    }
    this.#unanswered = undefined;
    this.discardPending();
  }

  /** An item that has had no event by now was injected. */
  discardPending(): void {
    if (this.#shown !== undefined) throw new FullReadRequired();
    this.#waiting = undefined;
    this.#prompted = false;
  }

  pause(): void {
    if (!this.#waiting) return;
    this.#add(this.#waiting);
    this.#shown = hashPrompt(this.#waiting);
  }

  rollBack(turns: number): void {
    if (turns < 1) return;
    if (turns > this.#turns.length && this.#forgotTurns) throw new FullReadRequired();
    const [first] = this.#turns.splice(-turns);
    if (first !== undefined) this.out.rewind(first);
  }

  #add(prompt: Prompt | undefined): void {
    if (!prompt) return;
    const asGoal = hashPrompt({
      type: "prompt",
      at: null,
      text: `/goal ${prompt.text.replace(/^\/goal /, "").trim()}`,
    });
    if (asGoal === this.#unanswered && asGoal === this.#goal) return;
    this.#unanswered = asGoal;
    this.#turns.push(this.out.next);
    this.out.add(prompt);
  }
}
