import type { Entry, Time } from "../../model/event.ts";
import { asNumber, asRecord, asRecords, asText, type Json, parseJson } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { extractOpenTag, extractTexts, stripCitation } from "./message-text.ts";
import { formatCommandLine } from "./tools.ts";

/** Which of the two copies a row is: an item that the model saw, or an event that the interface showed. */
type Side = "item" | "event";
type Pair = "reply" | "thinking" | "plan" | "shell" | "compacted" | "error";

/** Codex shows this as the last reply of a session that it imported from another agent. */
const IMPORT_MARK = "<EXTERNAL SESSION IMPORTED>";
const SUMMARY_PREAMBLE = /^Another language model started.*\n?/;
const CIPHERTEXT = /^gAAAA[\w=-]+$/;

/**
 * Deduplicates replies, reasoning and notices. Each is stored twice, in either order, and one copy can be missing or
 * worded slightly differently. Copies are therefore paired by counting, and the side that is ahead is recorded.
 */
export class MessageDeduplicator {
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

  #addOnce(pair: Pair, side: Side, entry: Entry): void {
    const lead = asNumber(this.#leads[pair]) ?? 0;
    const step = side === "event" ? 1 : -1;
    this.#leads[pair] = lead + step;
    if (lead * step >= 0) this.out.add(entry);
  }

  /** In plan mode the item embeds the plan in the reply, while the events report the two separately. */
  addReply(whole: string, at: Time, side: Side): void {
    const words = stripCitation(whole);
    const plan = /^<proposed_plan>$/m.test(words) ? extractOpenTag("proposed_plan", words) : undefined;
    const rest =
      plan === undefined ? words : words.replace(`<proposed_plan>${plan}`, "").replace("</proposed_plan>", "");
    if (rest.trim() && rest !== IMPORT_MARK) this.#addOnce("reply", side, { type: "reply", at, text: rest });
    if (plan) this.addPlan(plan, at, side);
  }

  /** A proposed plan is a reply to the user, not a tool call. */
  addPlan(words: string, at: Time, side: Side): void {
    if (words.trim()) this.#addOnce("plan", side, { type: "reply", at, text: words.trim(), proposal: true });
  }

  addThinking(parts: readonly string[], at: Time, side: Side): void {
    for (const part of parts) if (part.trim()) this.#addOnce("thinking", side, { type: "thinking", at, text: part });
  }

  addCompaction(summary: string | undefined, at: Time, side: Side): void {
    const words = summary?.replace(SUMMARY_PREAMBLE, "").trim() || undefined;
    this.#addOnce("compacted", side, { type: "notice", at, notice: "compacted", text: words });
  }

  /** The message is often the service's whole answer, as JSON. */
  addError(message: string | undefined, at: Time, side: Side): void {
    const words = asText(asRecord(asRecord(parseJson(message ?? "")).error).message) ?? message;
    this.#addOnce("error", side, { type: "notice", at, notice: "error", text: words });
  }

  addShellEvent(item: Json, at: Time): void {
    this.#addShell(formatCommandLine(item.command), asText(item.aggregated_output) ?? "", at, "event");
  }

  addShellItem(parts: readonly string[], at: Time): void {
    const words = parts.find((part) => part.startsWith("<user_shell_command>"));
    if (!words) return;
    const output = /\nOutput:\n(.*)/s.exec(extractOpenTag("result", words) ?? "")?.[1];
    this.#addShell(extractOpenTag("command", words) ?? "", output ?? "", at, "item");
  }

  #addShell(command: string, output: string, at: Time, side: Side): void {
    const text = `${command.trim()}\n${output}`.trimEnd();
    this.#addOnce("shell", side, { type: "notice", at, notice: "shell", text });
  }

  /** Records only messages from a parent. A subagent's answer is a reply in its own transcript. */
  addAgentMessage(item: Json, at: Time): void {
    const words = extractTexts(item.content).join("\n");
    const downward = asText(item.recipient)?.startsWith(`${asText(item.author)}/`);
    if (!downward && !words.startsWith("Message Type: NEW_TASK")) return;
    const encrypted = asRecords(item.content).map((part) => asText(part.encrypted_content) ?? "");
    const body = /^Payload:\n(.*)/ms.exec(words)?.[1] ?? words;
    const task = [body, ...encrypted.filter((part) => !CIPHERTEXT.test(part))].join("").trim();
    this.out.add({ type: "notice", at, notice: "task", text: task || undefined });
  }
}
