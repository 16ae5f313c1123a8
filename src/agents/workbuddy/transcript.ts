import { basename, dirname, join } from "node:path";
import type { Notice, Time } from "../../model/event.ts";
import { asRecord, asText, asTime, type Json } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { Delegations, type SubagentTask } from "../shared/delegations.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import { extractTypedText, parseCall, parseResult, parseSpeech, parseUsage, parseUserEntry } from "./lines.ts";

const getStem = (path: string) => path.replace(/\.jsonl$/, "");
export const getMetaPath = (path: string) => `${getStem(path)}.meta.json`;

function listChildren(path: string): SubagentTask[] {
  const disk = new TrackedFs();
  const files = disk.list(join(getStem(path), "subagents"));
  return files.flatMap((file) => {
    if (!file.name.endsWith(".jsonl") || !disk.isFile(file.path)) return [];
    let task = "";
    readRecords(file.path, UNCOUNTED, ({ role, content }) => {
      if (role === "user") task = extractTypedText(content);
      return !task;
    });
    return { id: getStem(file.name), task };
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
  #firstFolder: string | undefined;
  #folder: string | undefined;
  /** A command is buffered until the next line, since it is a prompt only if the model answers it. */
  #command: Notice | undefined;

  constructor(path: string, out: Recorder) {
    this.#out = out;
    this.#id = basename(path, ".jsonl");
    this.#parentId = basename(dirname(path)) === "subagents" ? basename(dirname(dirname(path))) : undefined;
    out.facts({ id: this.#id, parentId: this.#parentId });
    this.#delegations = new Delegations(() => listChildren(path));
    this.#folder = asText(new TrackedFs().json(getMetaPath(path)).cwd);
  }

  addLine(line: Json): void {
    const at = asTime(line.timestamp);
    const provider = asRecord(line.providerData);
    this.#moveTo(asText(line.cwd));
    if (line.role === "user" && !provider.isMeta) this.#resolveCommand(false);
    else if (line.role === "assistant" || line.type === "function_call" || line.type === "reasoning")
      this.#resolveCommand(!provider.skipRun);
    if (line.type === "custom-title") this.#titles.custom = asText(line.customTitle);
    else if (line.type === "ai-title") this.#titles.ai = asText(line.aiTitle);
    else if (line.type === "topic") this.#titles.topic = asText(line.topic);
    else if (line.type === "function_call") this.#addCall(line, at);
    else if (line.type === "function_call_result") this.#addResult(line, at);
    else if (line.type === "message" && line.role === "user") this.#readUser(line, at);
    else for (const entry of parseSpeech(line, at)) this.#out.add(entry);
    this.#addUsage(provider, at);
    if (line.id) this.#ends.set(line.id, this.#out.next);
  }

  finish(): void {
    this.#resolveCommand(false);
    const { custom, ai, topic } = this.#titles;
    const cwd = this.#firstFolder ?? this.#folder;
    this.#out.facts({ cwd, title: custom || ai || topic });
  }

  #moveTo(folder: string | undefined): void {
    if (!folder) return;
    this.#firstFolder ??= folder;
    if (folder !== this.#folder && folder !== this.#firstFolder) this.#out.folder(folder);
    this.#folder = folder;
  }

  #addUsage(provider: Json, at: Time): void {
    const usage = parseUsage(provider, at);
    if (!usage) return;
    const message = asText(provider.messageId);
    this.#out.add({ ...usage, responseId: message ? `${this.#parentId ?? ""}/${this.#id}/${message}` : undefined });
    this.#out.facts({ model: asText(provider.model) });
  }

  #readUser(line: Json, at: Time): void {
    const entry = parseUserEntry(line, at);
    if (!entry) return;
    if (entry.type === "prompt") this.#branchFrom(line.parentId);
    const isTask = this.#parentId && entry.type === "prompt";
    if (entry.type === "notice" && entry.notice === "command") this.#command = entry;
    else this.#out.add(isTask ? { type: "notice", at, notice: "task", text: entry.text } : entry);
  }

  #resolveCommand(isAnswered: boolean): void {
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

  #addCall(line: Json, at: Time): void {
    const given = asText(line.callId) ?? "";
    const open = this.#open.get(given);
    const id = open ? `${given}#${this.#out.next}` : given;
    if (open) open.push(id);
    else this.#open.set(given, [id]);
    const call = parseCall({ at, id, name: line.name, input: line.arguments, cwd: this.#folder });
    this.#out.add(this.#delegations.trackCall(call));
  }

  #addResult(line: Json, at: Time): void {
    const given = asText(line.callId) ?? "";
    const callId = this.#open.get(given)?.pop() ?? given;
    this.#out.add({ ...parseResult(line, callId, at), childId: this.#delegations.getChildId(callId) });
  }
}

export function readWorkbuddySession({ path }: Source, out: Recorder): undefined {
  const transcript = new Transcript(path, out);
  readRecords(path, out, (line) => transcript.addLine(line));
  transcript.finish();
}
