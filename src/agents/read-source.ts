/** Reads a source with its agent's reader, and applies the rules that all agents share about who wrote which text. */

import { detectAwaited } from "../insights/awaited.ts";
import { parseHandoffPrompt } from "../insights/handoff-prompt.ts";
import type { Event } from "../model/event.ts";
import type { Json } from "../model/json.ts";
import type { Link } from "../model/link.ts";
import type { SessionFacts } from "../model/session.ts";
import type { Agent, Bookmark, Recorder, Source } from "./agent.ts";
import { findRemark } from "./shared/remarks.ts";

const MAX_QUESTIONS = 16;

class AttributingRecorder implements Recorder {
  readonly #out: Recorder;
  /** The ids of the calls that are waiting for the user's answer. */
  questions: readonly string[];

  constructor(out: Recorder, questions: readonly string[] = []) {
    this.#out = out;
    this.questions = questions;
  }

  get next(): number {
    return this.#out.next;
  }

  add(event: Event): void {
    this.#out.add(event.type === "prompt" && parseHandoffPrompt(event.text) ? { ...event, role: "carried" } : event);
    if (event.type === "call" && detectAwaited(event) !== "result")
      this.questions = [...this.questions.slice(1 - MAX_QUESTIONS), event.id];
    if (event.type !== "result") return;
    const isAnswer = this.questions.includes(event.callId);
    if (isAnswer) this.questions = this.questions.filter((id) => id !== event.callId);
    const text = findRemark(event, isAnswer);
    if (text) this.#out.add({ type: "prompt", at: event.at, text, role: "remark" });
  }

  facts = (facts: SessionFacts) => this.#out.facts(facts);
  folder = (path: string) => this.#out.folder(path);
  link = (link: Link) => this.#out.link(link);
  count = (record: Json) => this.#out.count?.(record);
  inherit = () => this.#out.inherit();
  rewind = (from: number) => this.#out.rewind(from);
  needs = (path: string) => this.#out.needs(path);
  skip = () => this.#out.skip();
  unfinished = () => this.#out.unfinished();
}

export function readSource(agent: Agent, source: Source, out: Recorder, from?: Bookmark): Bookmark | undefined {
  const recorder = new AttributingRecorder(out, from?.questions);
  const bookmark = agent.read(source, recorder, from);
  return bookmark && { ...bookmark, questions: recorder.questions };
}
