/** Reads a source with its agent's reader, and applies the rules that all agents share about who wrote which text. */

import { detectAwaited } from "../insights/awaited.ts";
import { parseHandoffPrompt } from "../insights/handoff-prompt.ts";
import type { Agent, Bookmark, Recorder, Source } from "./agent.ts";
import { findRemark } from "./shared/remarks.ts";

const MAX_QUESTIONS = 16;

export function readSource(agent: Agent, source: Source, out: Recorder, from?: Bookmark): Bookmark | undefined {
  // The ids of the calls that are waiting for the user's answer.
  let questions = from?.questions ?? [];
  const recorder: Recorder = {
    get next() {
      return out.next;
    },
    add(event) {
      out.add(event.type === "prompt" && parseHandoffPrompt(event.text) ? { ...event, role: "carried" } : event);
      if (event.type === "call" && detectAwaited(event) !== "result")
        questions = [...questions.slice(1 - MAX_QUESTIONS), event.id];
      if (event.type !== "result") return;
      const isAnswer = questions.includes(event.callId);
      if (isAnswer) questions = questions.filter((id) => id !== event.callId);
      const text = findRemark(event, isAnswer);
      if (text) out.add({ type: "prompt", at: event.at, text, role: "remark" });
    },
    facts: (facts) => out.facts(facts),
    folder: (path) => out.folder(path),
    link: (link) => out.link(link),
    limit: (reading) => out.limit?.(reading),
    count: (record) => out.count?.(record),
    inherit: () => out.inherit(),
    rewind: (entry) => out.rewind(entry),
    needs: (path) => out.needs(path),
    skip: () => out.skip(),
    unfinished: () => out.unfinished(),
  };
  const bookmark = agent.read(source, recorder, from);
  return bookmark && { ...bookmark, questions };
}
