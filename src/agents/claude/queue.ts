import type { Prompt, Time } from "../../model/event.ts";
import { asNumber, asRecords, asText, asTime, isRecord, type Json, parseJson } from "../../model/json.ts";
import { joinBlockTexts } from "../shared/blocks.ts";
import type { ParsedEvent } from "./conversation.ts";
import { findLeadingTag } from "./injected.ts";
import { classifyMessage } from "./user-input.ts";

const MAX_QUEUED = 100;
const COMMAND = /^\/[\w:-]+(\s|$)/;

/** `words` is empty for a message that the user did not type, or that already had its own row. */
type Queued = Readonly<{ at: Time; words: string }>;

/** A queue row does not record its sender, so anything that looks like a notification is treated as one. */
function findTypedWords(content: unknown): string {
  const prompt = classifyMessage(content, {}, null).find((piece) => piece.type === "prompt");
  const words = prompt?.text ?? "";
  return findLeadingTag(words) || COMMAND.test(words) || isRecord(parseJson(words)) ? "" : words;
}

/**
 * Finds messages that were typed during a turn and appear only in queue rows, as in versions 2.0.76 to 2.1.49. The
 * queue is first in, first out. An ordinary row follows `dequeue`, while `remove` passes a message to the model at
 * once.
 */
export class MessageQueue {
  #queued: Queued[];
  /** These wait for the model's next row, since later versions repeat them in an attachment before that. */
  #removed: Queued[] = [];
  #hasDequeued: boolean;

  constructor(saved: Json) {
    this.#queued = asRecords(saved.queued).map(({ at, words }) => ({
      at: asNumber(at) ?? null,
      words: asText(words) ?? "",
    }));
    this.#hasDequeued = saved.hasDequeued === true;
  }

  save(): Json {
    return { queued: this.#queued, hasDequeued: this.#hasDequeued };
  }

  /** Returns the messages that belong before this row. */
  add(row: Json, pieces: readonly ParsedEvent[], startsTurn: boolean): Prompt[] {
    if (row.type === "queue-operation") this.#applyOperation(row);
    for (const piece of pieces) if (piece.type === "prompt") this.#dropDuplicate(piece.text, startsTurn);
    if (isRecord(row.attachment) && row.attachment.type === "queued_command" && pieces.length === 0)
      this.#dropDuplicate(findTypedWords(row.attachment.prompt), false);
    if (startsTurn) {
      // The queue was empty, so what is left here was lost when Claude Code quit.
      if (!this.#hasDequeued) this.#queued = [];
      this.#hasDequeued = false;
    }
    return row.type === "attachment" || pieces.every(({ type }) => type === "result") ? [] : this.flush();
  }

  flush(): Prompt[] {
    return this.#removed.splice(0).map(({ at, words }) => ({ type: "prompt", at, text: words }));
  }

  #applyOperation({ operation, content, timestamp, reason }: Json): void {
    if (operation === "enqueue") {
      this.#queued = [...this.#queued.slice(1 - MAX_QUEUED), { at: asTime(timestamp), words: findTypedWords(content) }];
    } else if (operation === "popAll") this.#queued = [];
    else if (operation === "dequeue") {
      this.#queued.shift();
      this.#hasDequeued = true;
    } else if (operation === "remove") {
      const named = joinBlockTexts(content) ? findTypedWords(content) : undefined;
      const index = named === undefined ? 0 : this.#queued.findIndex(({ words }) => words === named);
      const [message] = index < 0 ? [] : this.#queued.splice(index, 1);
      if (message?.words && (reason ?? "absorbed_mid_turn") === "absorbed_mid_turn") this.#removed.push(message);
    }
  }

  /** The message has its own row, which has more detail than the queue. */
  #dropDuplicate(words: string, startsTurn: boolean): void {
    const removed = this.#removed.findIndex((message) => message.words === words);
    const queued = this.#queued.findIndex((message) => message.words === words);
    if (removed >= 0) this.#removed.splice(removed, 1);
    else if (queued >= 0 && !startsTurn) this.#queued[queued] = { at: null, words: "" };
  }
}
