import type { Time } from "../../model/event.ts";
import { isRecord, type Json, list, number, record, text, time } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { Calls } from "./calls.ts";
import { Copy } from "./copy.ts";
import { bareFactsOf, baseOf, factsOf } from "./meta.ts";
import { Prompts } from "./prompts.ts";
import { Speech } from "./speech.ts";
import { Tokens } from "./tokens.ts";
import { folderIn, partTexts } from "./words.ts";

const MODEL_OUTPUT = new Set<unknown>([
  "reasoning",
  "function_call",
  "custom_tool_call",
  "local_shell_call",
  "web_search_call",
]);
/** These come before the items that they repeat. */
const SPEECH_EVENTS = new Set<unknown>(["AgentMessage", "Reasoning", "Plan", "agent_message", "agent_reasoning"]);

/** Turns rows of all three generations into events. One file can mix them, so each row is judged by its own shape. */
export class Transcript {
  readonly #calls: Calls;
  readonly #copy: Copy;
  readonly #prompts: Prompts;
  readonly #speech: Speech;
  readonly #tokens: Tokens;
  /** Only a file's first meta is its own. */
  #awaitsMeta: boolean;
  #subagent: boolean;
  /** The folder of the current turn, which may be an inherited turn. */
  #cwd: string | undefined;
  #model: string | undefined;
  /** The latest folder of the session's own turns, which is where Codex resumes it. */
  #home: string | undefined;

  constructor(
    private readonly out: Recorder,
    saved: Json,
  ) {
    this.#calls = new Calls(out, record(saved.calls));
    this.#copy = new Copy(out, record(saved.copy));
    this.#prompts = new Prompts(out, record(saved.prompts));
    this.#speech = new Speech(out, record(saved.speech));
    this.#tokens = new Tokens(out, record(saved.tokens));
    this.#awaitsMeta = saved.awaitsMeta === true;
    this.#subagent = saved.subagent === true;
    this.#cwd = text(saved.cwd);
    this.#model = text(saved.model);
    this.#home = text(saved.home);
  }

  save(): Json {
    return {
      calls: this.#calls.save(),
      copy: this.#copy.save(),
      prompts: this.#prompts.save(),
      speech: this.#speech.save(),
      tokens: this.#tokens.save(),
      awaitsMeta: this.#awaitsMeta,
      subagent: this.#subagent,
      cwd: this.#cwd,
      model: this.#model,
      home: this.#home,
    };
  }

  get hidesScript(): boolean {
    return this.#calls.hidesScript;
  }

  beginFile(): void {
    this.#awaitsMeta = true;
  }

  /** Marks the rows that `read` adds as inherited. */
  inheriting(read: () => void): void {
    this.#copy.borrow(() => {
      read();
      this.endTurn();
    });
  }

  endTurn(): void {
    this.#calls.endTurn();
    this.#prompts.endTurn();
    this.#speech.endTurn();
    this.#tokens.release();
  }

  /** Called at the end of the file. `final` means that no bookmark will continue this read. */
  pause(final: boolean): void {
    if (final) this.#calls.endTurn();
    if (!this.hidesScript) this.#tokens.release();
    this.#prompts.pause();
    this.#copy.pause();
  }

  take(row: Json): void {
    const { type, payload } = row;
    if (!isRecord(payload)) {
      this.#bare(row);
      return;
    }
    const at = time(row.timestamp);
    if (this.#copy.endsAt(row, at)) {
      this.endTurn();
      this.#copy.end();
    }
    const fromModel = type === "response_item" && (MODEL_OUTPUT.has(payload.type) || payload.role === "assistant");
    if (fromModel) this.#tokens.responded(payload, this.#copy.active);
    else if (!this.hidesScript) this.#tokens.release();
    if (fromModel || (type === "event_msg" && SPEECH_EVENTS.has(record(payload.item).type ?? payload.type))) {
      this.#prompts.answered();
    }

    if (type === "event_msg") this.#event(payload, at);
    else if (type === "response_item" && record(row.metadata).compaction_output !== true)
      this.#item(payload, at, false);
    else if (type === "turn_context") this.#settings(payload);
    else if (type === "session_meta") this.#meta(payload, at);
    else if (type === "compacted") this.#speech.compacted(text(payload.message), at, "item");
    else if (type === "token_usage_record" && !this.#copy.active) {
      this.#tokens.record(payload, at, this.#model, this.hidesScript);
    }
  }

  #bare(row: Json): void {
    if (row.type !== undefined) this.#item(row, null, true);
    else if (this.#awaitsMeta && text(row.id)) {
      this.#awaitsMeta = false;
      this.out.facts(bareFactsOf(row));
    }
  }

  #meta(meta: Json, at: Time): void {
    if (!this.#awaitsMeta) {
      this.#copy.otherMeta(meta, this.#subagent);
      return;
    }
    const facts = factsOf(meta);
    this.out.facts(facts);
    this.#awaitsMeta = false;
    this.#subagent = facts.subagent === true;
    this.#settings(meta);
    this.#copy.ownMeta(meta, at);
    if (baseOf(meta)) this.#tokens.loseTrack();
  }

  #settings(settings: Json): void {
    this.#cwd = text(settings.cwd) || this.#cwd;
    this.#model = text(settings.model) || this.#model;
    if ("service_tier" in settings) this.#tokens.useTier(settings.service_tier);
    if (this.#copy.active) return;
    if (this.#home && this.#home !== this.#cwd) this.out.folder(this.#home);
    this.#home = this.#cwd;
    this.out.facts({ cwd: this.#cwd, model: this.#model });
  }

  /** Reads an item, which is what the model saw or produced. */
  #item(item: Json, at: Time, bare: boolean): void {
    this.#prompts.noteCall(item);
    if (item.type === "reasoning")
      this.#speech.thinking([...partTexts(item.summary), ...partTexts(item.content)], at, "item");
    else if (item.type === "agent_message") this.#speech.betweenAgents(item, at);
    else if (item.type !== "message") this.#calls.item(item, at, this.#cwd);
    else if (item.role === "assistant") this.#speech.reply(partTexts(item.content).join(""), at, "item");
    else if (item.role === "user") this.#userItem(item, at, bare);
  }

  #userItem(item: Json, at: Time, bare: boolean): void {
    const parts = partTexts(item.content);
    this.#speech.shellItem(parts, at);
    if (bare) this.#settings({ cwd: folderIn(parts) });
    // Neither the oldest files nor the context that a subagent inherits have events.
    if (bare || this.#copy.lacksEvents) this.#prompts.itemAlone(item, at);
    else if (!this.#subagent) this.#prompts.item(item, at);
  }

  /** Reads an event, which is what the interface showed. */
  #event(event: Json, at: Time): void {
    switch (event.type) {
      case "item_completed":
        this.#completed(record(event.item), at);
        break;
      case "token_count":
        this.#tokens.count(record(event.info), at, this.#model, this.#copy.holdsCount());
        break;
      case "user_message":
        if (event.kind === "environment_context" || event.kind === "user_instructions") break;
        this.#prompt(text(event.message) ?? "", list(event.images).length + list(event.local_images).length, at);
        break;
      case "thread_goal_updated":
        if (!this.#subagent) this.#prompts.setGoal(text(record(event.goal).objective) ?? "", at);
        break;
      case "agent_message":
        this.#speech.reply(text(event.message) ?? "", at, "event");
        break;
      case "agent_reasoning":
      case "agent_reasoning_raw_content":
        this.#speech.thinking([text(event.text) ?? ""], at, "event");
        break;
      case "context_compacted":
        this.#speech.compacted(undefined, at, "event");
        break;
      case "error":
        this.#speech.error(text(event.message), at, "event");
        break;
      case "thread_settings_applied":
        // These are all of the settings, so a tier that is left out was switched off.
        this.#settings({ service_tier: null, ...record(event.thread_settings) });
        break;
      case "thread_rolled_back":
        this.endTurn();
        this.#prompts.rollBack(number(event.num_turns) ?? 0);
        break;
      case "task_started":
      case "task_complete":
      case "turn_aborted":
        this.#boundary(event, at);
        break;
      default:
        if (event.source !== "user_shell") this.#calls.event(event, at, this.#cwd);
    }
  }

  #boundary(event: Json, at: Time): void {
    this.#calls.endTurn();
    if (isRecord(event.error)) this.#speech.error(text(event.error.message), at, "item");
    this.endTurn();
    if (!this.#copy.active) this.out.facts({ midTurn: event.type === "task_started" });
    // A subagent's inherited context is closed with an interruption that never happened.
    if (event.type === "turn_aborted" && !this.#copy.lacksEvents)
      this.out.add({ type: "notice", at, notice: "interrupted" });
  }

  #completed(item: Json, at: Time): void {
    if (item.type === "UserMessage") {
      const images = list(item.content).filter((part) => text(record(part).type)?.endsWith("image")).length;
      this.#prompt(partTexts(item.content).join("\n"), images, at);
    } else if (item.type === "AgentMessage") this.#speech.reply(partTexts(item.content).join(""), at, "event");
    else if (item.type === "Reasoning") {
      this.#speech.thinking([...partTexts(item.summary_text), ...partTexts(item.raw_content)], at, "event");
    } else if (item.type === "Plan") this.#speech.plan(text(item.text) ?? "", at, "event");
    else if (item.type === "ContextCompaction") this.#speech.compacted(undefined, at, "event");
    else if (item.source === "user_shell") this.#speech.shellEvent(item, at);
    else this.#calls.completed(item, at, this.#cwd);
  }

  #prompt(words: string, images: number, at: Time): void {
    if (this.#copy.lacksEvents) return;
    // A subagent's prompt is written by its parent, not by the user.
    if (this.#subagent && !this.#copy.active) this.out.add({ type: "notice", at, notice: "task", text: words });
    else this.#prompts.event(words, images, at);
  }
}
