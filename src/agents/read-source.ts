/** Reads a source with its agent's reader, and applies the rules that all agents share about who wrote which text. */

import { detectAwaited } from "../insights/awaited.ts";
import { COPY_PROMPT, parseCopyReply } from "../insights/copy-marker.ts";
import { parseHandoffPrompt } from "../insights/handoff-prompt.ts";
import type { Event } from "../model/event.ts";
import type { Agent, Bookmark, Recorder, Source } from "./agent.ts";
import { findRemark } from "./shared/remarks.ts";

const MAX_QUESTIONS = 16;

/**
 * Recognises the end of a conversation that `ah` copied, and returns the state for the next event. A copy is only text, so
 * nothing can be one after a model has called a tool, thought or used tokens.
 */
function trackCopy(state: Bookmark["copy"], event: Event, out: Recorder): Bookmark["copy"] {
  if (event.type === "usage") return event.output ? undefined : state;
  if (event.type === "call" || event.type === "thinking") return undefined;
  if (event.type === "prompt" && event.text.trim() === COPY_PROMPT) return "announced";
  const marker = state === "announced" && event.type === "reply" && parseCopyReply(event.text);
  if (!marker) return "possible";
  for (const [place, value] of marker.from.entries()) out.link({ kind: place === 0 ? "copy" : "copy-ancestor", value });
  for (const folder of marker.folders ?? []) out.folder(folder);
  out.facts({ summary: marker.title });
  out.inherit();
  return undefined;
}

export function readSource(agent: Agent, source: Source, out: Recorder, from?: Bookmark): Bookmark | undefined {
  // The ids of the calls that are waiting for the user's answer.
  let questions = from?.questions ?? [];
  let copy = from ? from.copy : "possible";
  const recorder: Recorder = {
    get next() {
      return out.next;
    },
    add(event) {
      out.add(event.type === "prompt" && parseHandoffPrompt(event.text) ? { ...event, role: "carried" } : event);
      copy &&= trackCopy(copy, event, out);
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
  return bookmark && { ...bookmark, questions, copy };
}
