import type { Time } from "../../model/event.ts";
import { asList, asNumber, asRecord, asText, asTime, isRecord, type Json } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { CallTracker } from "./calls.ts";
import { InheritedRows } from "./inherited-rows.ts";
import { parseRateLimits } from "./limits.ts";
import { extractTexts, findContextFolder } from "./message-text.ts";
import { MessageDeduplicator } from "./messages.ts";
import { parseCodexFacts, parseHistoryBase, parseLegacyHeader } from "./meta.ts";
import { PromptTracker } from "./prompts.ts";
import { TokenTracker } from "./tokens.ts";

const MODEL_OUTPUT = new Set<unknown>([
  "reasoning",
  "function_call",
  "custom_tool_call",
  "local_shell_call",
  "web_search_call",
]);
/** These come before the items that they repeat. */
const SPEECH_EVENTS = new Set<unknown>(["AgentMessage", "Reasoning", "Plan", "agent_message", "agent_reasoning"]);

const restoreState = (saved: Json) => ({
  /** Only a file's first meta is its own. */
  awaitsMeta: saved.awaitsMeta === true,
  subagent: saved.subagent === true,
  /** The folder of the current turn, which may be an inherited turn. */
  cwd: asText(saved.cwd),
  model: asText(saved.model),
  /** The latest folder of the session's own turns, which is where Codex resumes it. */
  home: asText(saved.home),
});

/** Turns rows of all three generations into events. One file can mix them, so each row is judged by its own shape. */
export class CodexTranscript {
  readonly #calls: CallTracker;
  readonly #copy: InheritedRows;
  readonly #prompts: PromptTracker;
  readonly #speech: MessageDeduplicator;
  readonly #tokens: TokenTracker;
  readonly #state: ReturnType<typeof restoreState>;

  constructor(
    private readonly out: Recorder,
    saved: Json,
  ) {
    this.#calls = new CallTracker(out, asRecord(saved.calls));
    this.#copy = new InheritedRows(out, asRecord(saved.copy));
    this.#prompts = new PromptTracker(out, asRecord(saved.prompts));
    this.#speech = new MessageDeduplicator(out, asRecord(saved.speech));
    this.#tokens = new TokenTracker(out, asRecord(saved.tokens));
    this.#state = restoreState(saved);
  }

  save(): Json {
    return {
      ...this.#state,
      calls: this.#calls.save(),
      copy: this.#copy.save(),
      prompts: this.#prompts.save(),
      speech: this.#speech.save(),
      tokens: this.#tokens.save(),
    };
  }

  get hidesScript(): boolean {
    return this.#calls.hidesScript;
  }

  beginFile(): void {
    this.#state.awaitsMeta = true;
  }

  /** Marks the rows that `read` adds as inherited. */
  withInherited(read: () => void): void {
    this.#copy.active = true;
    read();
    this.endTurn();
    this.#copy.end();
  }

  endTurn(): void {
    this.#calls.endTurn();
    this.#prompts.endTurn();
    this.#speech.endTurn();
    this.#tokens.release();
  }

  /** Called at the end of the file. `final` means that no bookmark will continue this read. */
  pause(final: boolean): void {
    if (final) this.#calls.showOpenScripts(this.#state.cwd);
    if (!this.hidesScript) this.#tokens.release();
    this.#prompts.pause();
    this.#copy.pause();
  }

  addRow(row: Json): void {
    const { type, payload } = row;
    if (!isRecord(payload)) {
      this.#readLegacyRow(row);
      return;
    }
    const at = asTime(row.timestamp);
    if (this.#copy.endsAt(row, at)) {
      this.endTurn();
      this.#copy.end();
    }
    if (row.verbatim === true) {
      this.#readVerbatim(payload, at);
      return;
    }
    const fromModel = type === "response_item" && (MODEL_OUTPUT.has(payload.type) || payload.role === "assistant");
    if (fromModel) this.#tokens.markResponded(payload, this.#copy.active);
    else if (!this.hidesScript) this.#tokens.release();
    if (fromModel || (type === "event_msg" && SPEECH_EVENTS.has(asRecord(payload.item).type ?? payload.type))) {
      this.#prompts.markAnswered();
    }

    if (type === "event_msg") this.#readEvent(payload, at);
    else if (type === "response_item" && asRecord(row.metadata).compaction_output !== true)
      this.#readItem(payload, at, false);
    else if (type === "turn_context") this.#applySettings(payload);
    else if (type === "session_meta" && this.#state.awaitsMeta) this.#readOwnMeta(payload, at);
    else if (type === "session_meta") this.#copy.addOtherMeta(payload, this.#state.subagent);
    else if (type === "compacted") this.#speech.addCompaction(asText(payload.message), at, "item");
    else if (type === "token_usage_record" && !this.#copy.active) {
      this.#tokens.record(payload, at, this.#state.model, this.hidesScript);
    }
  }

  /** `ah` marks the messages that it copies from another session. They hold no added context, and each has an event. */
  #readVerbatim({ type, message }: Json, at: Time): void {
    const text = asText(message) ?? "";
    if (type === "user_message") this.#prompts.addVerbatim({ type: "prompt", at, text });
    else if (type === "agent_message") this.out.add({ type: "reply", at, text });
  }

  #readLegacyRow(row: Json): void {
    if (row.type !== undefined) this.#readItem(row, null, true);
    else if (this.#state.awaitsMeta && asText(row.id)) {
      this.#state.awaitsMeta = false;
      this.out.facts(parseLegacyHeader(row));
    }
  }

  #readOwnMeta(meta: Json, at: Time): void {
    const facts = parseCodexFacts(meta);
    this.out.facts(facts);
    this.#state.awaitsMeta = false;
    this.#state.subagent = facts.subagent === true;
    this.#applySettings(meta);
    this.#copy.addOwnMeta(meta, at);
    if (parseHistoryBase(meta)) this.#tokens.resetTotal();
  }

  #applySettings(settings: Json): void {
    this.#state.cwd = asText(settings.cwd) || this.#state.cwd;
    this.#state.model = asText(settings.model) || this.#state.model;
    if ("service_tier" in settings) this.#tokens.useTier(settings.service_tier);
    if (this.#copy.active) return;
    if (this.#state.home && this.#state.home !== this.#state.cwd) this.out.folder(this.#state.home);
    this.#state.home = this.#state.cwd;
    this.out.facts({ cwd: this.#state.cwd, model: this.#state.model });
  }

  /** Reads an item, which is what the model saw or produced. */
  #readItem(item: Json, at: Time, bare: boolean): void {
    this.#prompts.noteCall(item);
    if (item.type === "reasoning")
      this.#speech.addThinking([item.summary, item.content].flatMap(extractTexts), at, "item");
    else if (item.type === "agent_message") this.#speech.addAgentMessage(item, at);
    else if (item.type !== "message") this.#calls.addItem(item, at, this.#state.cwd);
    else if (item.role === "assistant") this.#speech.addReply(extractTexts(item.content).join(""), at, "item");
    else if (item.role === "user") this.#readUserItem(item, at, bare);
  }

  #readUserItem(item: Json, at: Time, bare: boolean): void {
    const parts = extractTexts(item.content);
    this.#speech.addShellItem(parts, at);
    if (bare) this.#applySettings({ cwd: findContextFolder(parts) });
    // Neither the oldest files nor the context that a subagent inherits have events.
    if (bare || this.#copy.lacksEvents) this.#prompts.addItemWithoutEvent(item, at);
    else if (!this.#state.subagent) this.#prompts.addItem(item, at);
  }

  /** Reads an event, which is what the interface showed. */
  #readEvent(event: Json, at: Time): void {
    switch (event.type) {
      case "item_completed":
        this.#readCompletedItem(asRecord(event.item), at);
        break;
      case "token_count":
        this.#readTokenCount(event, at);
        break;
      case "user_message":
        if (event.kind === "environment_context" || event.kind === "user_instructions") break;
        this.#addPrompt(asText(event.message) ?? "", [event.images, event.local_images].flatMap(asList).length, at);
        break;
      case "thread_goal_updated":
        if (!this.#state.subagent) this.#prompts.setGoal(asText(asRecord(event.goal).objective) ?? "", at);
        break;
      case "agent_message":
        this.#speech.addReply(asText(event.message) ?? "", at, "event");
        break;
      case "agent_reasoning":
      case "agent_reasoning_raw_content":
        this.#speech.addThinking([asText(event.text) ?? ""], at, "event");
        break;
      case "context_compacted":
        this.#speech.addCompaction(undefined, at, "event");
        break;
      case "error":
        this.#speech.addError(asText(event.message), at, "event");
        break;
      case "thread_settings_applied":
        // These are all of the settings, so a tier that is left out was switched off.
        this.#applySettings({ service_tier: null, ...asRecord(event.thread_settings) });
        break;
      case "thread_rolled_back":
        this.endTurn();
        this.#prompts.rollBack(asNumber(event.num_turns) ?? 0);
        break;
      case "task_started":
      case "task_complete":
      case "turn_aborted":
        this.#readTurnBoundary(event, at);
        break;
      default:
        if (event.source !== "user_shell") this.#calls.addEvent(event, at, this.#state.cwd);
    }
  }

  /** A fork gives the rows that it copies new times, which would make their limits look current. */
  #readTokenCount(event: Json, at: Time): void {
    const inherited = this.#copy.observeTokenCount();
    this.#tokens.addTokenCount(asRecord(event.info), at, this.#state.model, inherited);
    if (!inherited) for (const reading of parseRateLimits(asRecord(event.rate_limits), at)) this.out.limit?.(reading);
  }

  #readTurnBoundary(event: Json, at: Time): void {
    this.#calls.endTurn();
    if (isRecord(event.error)) this.#speech.addError(asText(event.error.message), at, "item");
    this.endTurn();
    if (!this.#copy.active) this.out.facts({ midTurn: event.type === "task_started" });
    // A subagent's inherited context is closed with an interruption that never happened.
    if (event.type === "turn_aborted" && !this.#copy.lacksEvents)
      this.out.add({ type: "notice", at, notice: "interrupted" });
  }

  #readCompletedItem(item: Json, at: Time): void {
    if (item.type === "UserMessage") {
      const images = asList(item.content).filter((part) => asText(asRecord(part).type)?.endsWith("image")).length;
      this.#addPrompt(extractTexts(item.content).join("\n"), images, at);
    } else if (item.type === "AgentMessage") this.#speech.addReply(extractTexts(item.content).join(""), at, "event");
    else if (item.type === "Reasoning")
      this.#speech.addThinking([item.summary_text, item.raw_content].flatMap(extractTexts), at, "event");
    else if (item.type === "Plan") this.#speech.addPlan(asText(item.text) ?? "", at, "event");
    else if (item.type === "ContextCompaction") this.#speech.addCompaction(undefined, at, "event");
    else if (item.source === "user_shell") this.#speech.addShellEvent(item, at);
    else this.#calls.addCompletedItem(item, at, this.#state.cwd);
  }

  #addPrompt(words: string, images: number, at: Time): void {
    if (this.#copy.lacksEvents) return;
    // A subagent's prompt is written by its parent, not by the user.
    if (this.#state.subagent && !this.#copy.active) this.out.add({ type: "notice", at, notice: "task", text: words });
    else this.#prompts.addEvent(words, images, at);
  }
}
