import type { Entry, Time } from "../../model/event.ts";
import { type Json, number, parseJson, record, records, text } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { IMPORT_MARK } from "./imports.ts";
import { commandLine } from "./tools.ts";
import { inside, partTexts, withoutCitation } from "./words.ts";

/** Which of the two copies a row is: an item that the model saw, or an event that the interface showed. */
type Side = "item" | "event";
type Pair = "reply" | "thinking" | "plan" | "shell" | "compacted" | "error";

const SUMMARY_PREAMBLE = /^Another language model started.*\n?/;
const CIPHERTEXT = /^gAAAA[\w=-]+$/;

/**
 * Deduplicates replies, reasoning and notices. Each is stored twice, in either order, and one copy can be missing or
 * worded slightly differently. Copies are therefore paired by counting, and the side that is ahead is recorded.
 */
export class Speech {
  /** For each kind, the number of events minus the number of items in this turn. */
  #leads: Record<string, unknown>;

  constructor(
    private readonly out: Recorder,
    saved: Json,
  ) {
    this.#leads = { ...saved };
  }

  save(): Json {
    return this.#leads;
  }

  endTurn(): void {
    this.#leads = {};
  }

  #once(pair: Pair, side: Side, entry: Entry): void {
    const lead = number(this.#leads[pair]) ?? 0;
    const step = side === "event" ? 1 : -1;
    this.#leads[pair] = lead + step;
    if (lead * step >= 0) this.out.add(entry);
  }

  /** In plan mode the item embeds the plan in the reply, while the events report the two separately. */
  reply(whole: string, at: Time, side: Side): void {
    const words = withoutCitation(whole);
    const plan = /^<proposed_plan>$/m.test(words) ? inside("proposed_plan", words) : undefined;
    const rest =
      plan === undefined ? words : words.replace(`<proposed_plan>${plan}`, "").replace("</proposed_plan>", "");
    if (rest.trim() && rest !== IMPORT_MARK) this.#once("reply", side, { type: "reply", at, text: rest });
    if (plan) this.plan(plan, at, side);
  }

  /** A proposed plan is a reply to the user, not a tool call. */
  plan(words: string, at: Time, side: Side): void {
    if (words.trim()) this.#once("plan", side, { type: "reply", at, text: words.trim(), proposal: true });
  }

  thinking(parts: readonly string[], at: Time, side: Side): void {
    for (const part of parts) if (part.trim()) this.#once("thinking", side, { type: "thinking", at, text: part });
  }

  compacted(summary: string | undefined, at: Time, side: Side): void {
    const words = summary?.replace(SUMMARY_PREAMBLE, "").trim() || undefined;
    this.#once("compacted", side, { type: "notice", at, notice: "compacted", text: words });
  }

  /** The message is often the service's whole answer, as JSON. */
  error(message: string | undefined, at: Time, side: Side): void {
    const words = text(record(record(parseJson(message ?? "")).error).message) ?? message;
    this.#once("error", side, { type: "notice", at, notice: "error", text: words });
  }

  shellEvent(item: Json, at: Time): void {
    this.#shell(commandLine(item.command), text(item.aggregated_output) ?? "", at, "event");
  }

  shellItem(parts: readonly string[], at: Time): void {
    const words = parts.find((part) => part.startsWith("<user_shell_command>"));
    if (!words) return;
    const output = /\nOutput:\n(.*)/s.exec(inside("result", words) ?? "")?.[1];
    this.#shell(inside("command", words) ?? "", output ?? "", at, "item");
  }

  #shell(command: string, output: string, at: Time, side: Side): void {
    this.#once("shell", side, { type: "notice", at, notice: "shell", text: `${command.trim()}\n${output}`.trimEnd() });
  }

  /** Records only messages from a parent. A subagent's answer is a reply in its own transcript. */
  betweenAgents(item: Json, at: Time): void {
    const words = partTexts(item.content).join("\n");
    const downward = text(item.recipient)?.startsWith(`${text(item.author)}/`);
    if (!downward && !words.startsWith("Message Type: NEW_TASK")) return;
    const sealed = records(item.content).map((part) => text(part.encrypted_content) ?? "");
    const body = /^Payload:\n(.*)/ms.exec(words)?.[1] ?? words;
    const task = [body, ...sealed.filter((part) => !CIPHERTEXT.test(part))].join("").trim();
    this.out.add({ type: "notice", at, notice: "task", text: task || undefined });
  }
}
