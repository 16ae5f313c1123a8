import type { Notice, Prompt } from "../../model/event.ts";
import { asRecord, type Json } from "../../model/json.ts";
import { joinBlockTexts } from "../shared/blocks.ts";
import type { ParsedEvent } from "./conversation.ts";
import { findLeadingTag } from "./injected.ts";

/** These print a line as local commands do, and can then pass their arguments to the model. */
const PASSES_ON = /^\/(goal|plan) /;
const LAUNCHED = /^Launching (skill|command): /;

/**
 * A skill or custom command is a prompt, but a local command such as `/clear` is not. Their rows look the same, so a
 * command is buffered until a later row shows which it is.
 */
export class SlashCommands {
  #held: Notice | undefined;
  #hasPrinted = false;
  /** Set when the model has just called a skill. Version 2.0 then writes the same row as when the user calls it. */
  #isLaunching: boolean;

  constructor(saved: Json) {
    this.#isLaunching = saved.isLaunching === true;
  }

  save(): Json {
    return { isLaunching: this.#isLaunching };
  }

  /** Returns the buffered command, if this row shows what kind it is. */
  resolvePending(row: Json, pieces: readonly ParsedEvent[]): (Prompt | Notice)[] {
    if (!this.#held) return [];
    if (row.type === "assistant" && pieces.length > 0) return this.#promote();
    if (pieces.length > 0) return this.flush();
    if (row.type !== "user" && row.subtype !== "local_command") return [];
    const tag = findLeadingTag(joinBlockTexts(row.content ?? asRecord(row.message).content));
    if (tag === "local-command-stdout" && PASSES_ON.test(this.#held.text ?? "")) this.#hasPrinted = true;
    else if (row.isMeta !== true || tag?.startsWith("local-command-")) return this.flush();
    // The command's expanded text went to the model, even if the user interrupts before it answers.
    else if (!this.#hasPrinted && tag !== "system-reminder") return this.#promote();
    return [];
  }

  /** Buffers a command from a row's events, and returns the other events. */
  hold(row: Json, pieces: readonly ParsedEvent[]): readonly ParsedEvent[] {
    const last = pieces.at(-1);
    const isModels = this.#isLaunching || row.sourceToolUseID !== undefined;
    this.#isLaunching = last?.type === "result" && LAUNCHED.test(last.text);
    if (last?.type !== "notice" || last.notice !== "command" || row.type === "system" || isModels) return pieces;
    this.#held = last;
    return pieces.slice(0, -1);
  }

  /** Returns the buffered command as a local command. */
  flush(): Notice[] {
    const held = this.#held;
    this.#held = undefined;
    this.#hasPrinted = false;
    return held ? [held] : [];
  }

  #promote(): Prompt[] {
    return this.flush().map(({ at, text = "" }) => ({ type: "prompt", at, text }));
  }
}
