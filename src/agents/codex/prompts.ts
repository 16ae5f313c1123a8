import { hash } from "node:crypto";
import type { Prompt, Time } from "../../model/event.ts";
import { asList, asNumber, asRecords, asText, type Json } from "../../model/json.ts";
import { FullReadRequired, type Recorder } from "../agent.ts";
import { extractTexts, findLateAnswers, isInjected, isInjectedEvent, stripEditorContext } from "./message-text.ts";

const SAVED_TURNS = 64;

function parsePrompt(words: string, images: number, at: Time): Prompt | undefined {
  const answers = findLateAnswers(words);
  if (answers) return { type: "prompt", at, text: answers, role: "remark" };
  const typed = isInjectedEvent(words) ? "" : stripEditorContext(words);
  if (images > 0) return { type: "prompt", at, text: typed, images };
  return typed.trim() ? { type: "prompt", at, text: typed } : undefined;
}

function parsePromptItem(item: Json, at: Time): Prompt | undefined {
  const typed = extractTexts(item.content).filter((part) => !isInjected(part));
  const images = asRecords(item.content).filter((part) => part.type === "input_image").length;
  return parsePrompt(typed.join("\n"), images, at);
}

const hashPrompt = (text: string, images?: number) => hash("sha256", `${images} ${text}`, "base64");

const restoreState = (saved: Json) => ({
  /** The checksum of an item that was recorded before its event arrived. */
  shown: asText(saved.shown),
  /** The event has come, so any further items before the answer are injected. */
  prompted: saved.prompted === true,
  hasEvents: saved.hasEvents === true,
  /** The entry numbers of the prompts that have not been rolled back. */
  turns: asList(saved.turns).flatMap((turn) => asNumber(turn) ?? []),
  forgotTurns: saved.forgotTurns === true,
  /** The checksum of the thread's goal, which is recorded again at each change of its status. */
  goal: asText(saved.goal),
  /** The model has called a tool that sets the goal. */
  expectsOwnGoal: saved.expectsOwnGoal === true,
  /** The latest prompt's checksum, until it is answered. An app can also send a goal as a message, in either order. */
  unanswered: asText(saved.unanswered),
});

/**
 * Typed and injected text are both stored as items, but only typed text is followed by an event, so the event decides.
 * The item is used instead if the file ends between the two, or has no such events.
 */
export class PromptTracker {
  #waiting: Prompt | undefined;
  readonly #state: ReturnType<typeof restoreState>;

  constructor(
    private readonly out: Recorder,
    saved: Json,
  ) {
    this.#state = restoreState(saved);
  }

  save(): Json {
    const { turns, forgotTurns } = this.#state;
    return { ...this.#state, turns: turns.slice(-SAVED_TURNS), forgotTurns: forgotTurns || turns.length > SAVED_TURNS };
  }

  addItem(item: Json, at: Time): void {
    const prompt = this.#state.prompted ? undefined : parsePromptItem(item, at);
    if (!prompt) return;
    this.discardPending();
    this.#waiting = prompt;
  }

  addItemWithoutEvent(item: Json, at: Time): void {
    this.#add(parsePromptItem(item, at));
  }

  addVerbatim(prompt: Prompt): void {
    this.#add(prompt);
    this.#state.hasEvents = true;
  }

  addEvent(words: string, images: number, at: Time): void {
    const prompt = parsePrompt(words, images, at);
    if (this.#state.shown === undefined) {
      const waiting = this.#waiting;
      this.#add(waiting && waiting.text === prompt?.text && waiting.images === prompt.images ? waiting : prompt);
    } else if (!prompt || hashPrompt(prompt.text, prompt.images) !== this.#state.shown) throw new FullReadRequired();
    this.#state.shown = undefined;
    this.#waiting = undefined;
    this.#state.prompted = true;
    this.#state.hasEvents = true;
  }

  /** `/goal TEXT` has no message of its own. */
  setGoal(objective: string, at: Time): void {
    const prompt: Prompt = { type: "prompt", at, text: `/goal ${objective.trim()}` };
    if (!objective.trim() || hashPrompt(prompt.text) === this.#state.goal) return;
    this.#state.goal = hashPrompt(prompt.text);
    if (this.#state.expectsOwnGoal) return;
    this.discardPending();
    this.#state.hasEvents = true;
    this.#add(prompt);
  }

  /** Receives each of the model's calls. In code mode a tool is called from a script. */
  noteCall({ name, input }: Json): void {
    this.#state.expectsOwnGoal ||= name === "create_goal" || (asText(input)?.includes("tools.create_goal(") ?? false);
  }

  endTurn(): void {
    this.discardPending();
    this.#state.expectsOwnGoal = false;
  }

  /** Until the file has had an event, the item that the model answers is assumed to be typed. */
  markAnswered(): void {
    if (!this.#state.hasEvents) {
      this.#add(this.#waiting);
      this.#state.shown = undefined;
    }
    this.#state.unanswered = undefined;
    this.discardPending();
  }

  /** An item that has had no event by now was injected. */
  discardPending(): void {
    if (this.#state.shown !== undefined) throw new FullReadRequired();
    this.#waiting = undefined;
    this.#state.prompted = false;
  }

  pause(): void {
    if (!this.#waiting) return;
    this.#add(this.#waiting);
    this.#state.shown = hashPrompt(this.#waiting.text, this.#waiting.images);
  }

  rollBack(turns: number): void {
    if (turns < 1) return;
    if (turns > this.#state.turns.length && this.#state.forgotTurns) throw new FullReadRequired();
    const [first] = this.#state.turns.splice(-turns);
    if (first !== undefined) this.out.rewind(first);
  }

  #add(prompt: Prompt | undefined): void {
    if (!prompt) return;
    const asGoal = hashPrompt(`/goal ${prompt.text.replace(/^\/goal /, "").trim()}`);
    if (asGoal === this.#state.unanswered && asGoal === this.#state.goal) return;
    this.#state.unanswered = asGoal;
    this.#state.turns.push(this.out.next);
    this.out.add(prompt);
  }
}
