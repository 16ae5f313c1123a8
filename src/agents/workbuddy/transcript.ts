import { basename, dirname, join } from "node:path";
import type { Notice, Time } from "../../model/event.ts";
import { type Json, record, text, time } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { type Child, Delegations } from "../shared/delegations.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { Disk } from "../shared/tracked-fs.ts";
import { callOf, isSummary, outcomeOf, partTexts, typedText, usageOf, userEntry } from "./lines.ts";

const stemOf = (path: string) => path.replace(/\.jsonl$/, "");
export const metaPath = (path: string) => `${stemOf(path)}.meta.json`;

function childrenOf(path: string): Child[] {
  const disk = new Disk();
  const files = disk.list(join(stemOf(path), "subagents"));
  return files.flatMap((file) => {
    if (!file.name.endsWith(".jsonl") || !disk.isFile(file.path)) return [];
    let task = "";
    readRecords(file.path, UNCOUNTED, ({ role, content }) => {
      if (role === "user") task = typedText(content);
      return !task;
    });
    return { id: stemOf(file.name), task };
  });
}

class Transcript {
  readonly #out: Recorder;
  readonly #id: string;
  readonly #parentId: string | undefined;
  readonly #delegations: Delegations;
  /** A `callId` can be used again, so each has a stack of the calls that wait for a result. */
  readonly #open = new Map<string, string[]>();
  /** For each line's id, the number of the entry after it. */
  readonly #ends = new Map<unknown, number>();
  readonly #prompts: number[] = [];
  readonly #titles: { custom?: string; ai?: string; topic?: string } = {};
  readonly #metaFolder: string | undefined;
  #firstFolder: string | undefined;
  #folder: string | undefined;
  /** A command is buffered until the next line, since it is a prompt only if the model answers it. */
  #command: Notice | undefined;

  constructor(path: string, out: Recorder) {
    this.#out = out;
    this.#id = basename(path, ".jsonl");
    this.#parentId = basename(dirname(path)) === "subagents" ? basename(dirname(dirname(path))) : undefined;
    out.facts({ id: this.#id, parentId: this.#parentId });
    this.#delegations = new Delegations(() => childrenOf(path));
    this.#metaFolder = text(new Disk().json(metaPath(path)).cwd);
    this.#folder = this.#metaFolder;
  }

  take(line: Json): void {
    const at = time(line.timestamp);
    const provider = record(line.providerData);
    this.#moveTo(text(line.cwd));
    if (line.role === "user" && !provider.isMeta) this.#settleCommand(false);
    else if (line.role === "assistant" || line.type === "function_call" || line.type === "reasoning")
      this.#settleCommand(!provider.skipRun);
    if (line.type === "custom-title") this.#titles.custom = text(line.customTitle);
    else if (line.type === "ai-title") this.#titles.ai = text(line.aiTitle);
    else if (line.type === "topic") this.#titles.topic = text(line.topic);
    else if (line.type === "function_call") this.#call(line, at);
    else if (line.type === "function_call_result") this.#result(line, at);
    else if (line.type === "reasoning") this.#say("thinking", line.rawContent, provider, at);
    else if (line.type === "message" && line.role === "user") this.#ask(line, at);
    else if (line.type === "message" && line.role === "assistant") this.#say("reply", line.content, provider, at);
    this.#count(provider, at);
    if (line.id) this.#ends.set(line.id, this.#out.next);
  }

  finish(): void {
    this.#settleCommand(false);
    const { custom, ai, topic } = this.#titles;
    const cwd = this.#firstFolder ?? this.#metaFolder;
    this.#out.facts({ cwd, title: custom || ai || topic });
  }

  #moveTo(folder: string | undefined): void {
    if (!folder) return;
    this.#firstFolder ??= folder;
    if (folder !== this.#folder && folder !== this.#firstFolder) this.#out.folder(folder);
    this.#folder = folder;
  }

  #count(provider: Json, at: Time): void {
    const usage = usageOf(provider, at);
    if (!usage) return;
    const message = text(provider.messageId);
    this.#out.add({ ...usage, responseId: message ? `${this.#parentId ?? ""}/${this.#id}/${message}` : undefined });
    this.#out.facts({ model: text(provider.model) });
  }

  #ask(line: Json, at: Time): void {
    const entry = userEntry(line, at);
    if (!entry) return;
    if (entry.type === "prompt") this.#branchFrom(line.parentId);
    const isTask = this.#parentId && entry.type === "prompt";
    if (entry.type === "notice" && entry.notice === "command") this.#command = entry;
    else this.#out.add(isTask ? { type: "notice", at, notice: "task", text: entry.text } : entry);
  }

  #settleCommand(isAnswered: boolean): void {
    const command = this.#command;
    this.#command = undefined;
    if (!command) return;
    const isPrompt = isAnswered && !this.#parentId;
    if (isPrompt) this.#prompts.push(this.#out.next);
    this.#out.add(isPrompt ? { type: "prompt", at: command.at, text: command.text ?? "" } : command);
  }

  /** A prompt whose parent precedes earlier prompts replaces them. */
  #branchFrom(parent: unknown): void {
    const branch = this.#ends.get(parent) ?? this.#out.next;
    const [abandoned] = this.#prompts.splice(this.#prompts.findLastIndex((number) => number < branch) + 1);
    if (abandoned !== undefined) this.#out.rewind(abandoned);
    this.#prompts.push(this.#out.next);
  }

  #say(type: "reply" | "thinking", content: unknown, provider: Json, at: Time): void {
    const said = partTexts(content).join("\n");
    if (!said.trim() || isSummary(provider) || provider.isCompactInternal) return;
    const notice = /interrupt/i.test(said) ? "interrupted" : "error";
    this.#out.add(provider.skipRun ? { type: "notice", at, notice, text: said } : { type, at, text: said });
  }

  #call(line: Json, at: Time): void {
    const given = text(line.callId) ?? "";
    const open = this.#open.get(given);
    const id = open ? `${given}#${this.#out.next}` : given;
    if (open) open.push(id);
    else this.#open.set(given, [id]);
    this.#out.add(
      this.#delegations.note(callOf({ at, id, name: line.name, input: line.arguments, cwd: this.#folder })),
    );
  }

  #result(line: Json, at: Time): void {
    const given = text(line.callId) ?? "";
    const callId = this.#open.get(given)?.pop() ?? given;
    this.#out.add({ type: "result", at, callId, ...outcomeOf(line), childId: this.#delegations.childOf(callId) });
  }
}

export function readSession({ path }: Source, out: Recorder): undefined {
  const transcript = new Transcript(path, out);
  readRecords(path, out, (line) => transcript.take(line));
  transcript.finish();
}
