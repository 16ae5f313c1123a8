import type { Time } from "../../model/event.ts";
import { hashText } from "../../model/hash.ts";
import { asNumber, asRecord, asRecords, asText, asTexts, type Json, parseJson } from "../../model/json.ts";
import { FullReadRequired, type Recorder } from "../agent.ts";
import {
  type CompletedCall,
  findProcesses,
  parseCodexOutcome,
  parseCompletedCall,
  type ResultFields,
} from "./results.ts";
import { type CallFields, createCallFields, parseCallItem } from "./tools.ts";

/**
 * A recorded call. It is `running` if its output arrived before its process ended, and its item can then come turns
 * later. A script's command has a different id in that item, so it is matched by `command` (a hash of its line) and
 * `processes`.
 */
type DirectCall = { id: string; stage: Stage; childId?: string; command?: number; processes?: string[] };
type Stage = "open" | "running" | "done";
/** A call in code mode. Its `source` is missing if it was too long for a bookmark. */
type Script = { id: string; at: Time; source?: string; ran: "nothing" | "well" | "badly" };

const KEPT_DONE = 16;
const KEPT_CALLS = 128;
const KEPT_SCRIPTS = 16;
const SAVED_SOURCE_LENGTH = 32 * 1024;
const LITERAL_COMMAND = /\btools\.exec_command\(\s*\{\s*"?cmd"?:\s*("(?:[^"\\\n]|\\.)*")\s*[,}]/g;
/** The patch may be the argument itself, or a constant before the call. */
const LITERAL_PATCH = /"\*{3} Begin Patch(?:[^"\\\n]|\\.)*"|`\*{3} Begin Patch(?:[^`\\$]|\\.|\$(?!\{))*`/g;

function restoreDirectCall({ id, stage, childId, command, processes }: Json): DirectCall {
  return {
    id: asText(id) ?? "",
    stage: stage === "open" || stage === "running" ? stage : "done",
    childId: asText(childId),
    command: asNumber(command),
    processes: asTexts(processes),
  };
}

function restoreScript({ id, at, source, ran }: Json): Script {
  return {
    id: asText(id) ?? "",
    at: asNumber(at) ?? null,
    source: asText(source),
    ran: ran === "well" || ran === "badly" ? ran : "nothing",
  };
}

/**
 * A command is recorded when it ends. Until then, it can only be found in the script that started it. Returns nothing
 * unless the script calls no other tool and every command is a string literal.
 */
function findCommands(source: string): string[] {
  const commands = [...source.matchAll(LITERAL_COMMAND)].flatMap((match) => asText(parseJson(match[1] ?? "")) ?? []);
  return commands.length === source.match(/\btools\.\w+\(/g)?.length ? commands : [];
}

function parseLiteral(literal: string): string | undefined {
  if (literal.startsWith('"')) return asText(parseJson(literal));
  const toJson = (sign: string) =>
    /^\\[`$']/.test(sign) ? sign.slice(1) : sign.length > 1 ? sign : JSON.stringify(sign).slice(1, -1);
  return asText(parseJson(`"${literal.slice(1, -1).replace(/\\.|["\n\r\t]/g, toJson)}"`));
}

/** Returns nothing unless the script calls no other tool and every patch is a string literal. */
function findPatches(source: string): string[] {
  const patches = [...source.matchAll(LITERAL_PATCH)].flatMap(([literal]) => parseLiteral(literal) ?? []);
  const tools = source.replace(LITERAL_PATCH, "").match(/(?<=\btools\.)\w+(?=\()/g) ?? [];
  return tools.length === patches.length && tools.every((name) => name === "apply_patch") ? patches : [];
}

/** The process that a `write_stdin` call asks about. */
function findPolled({ name, arguments: given }: Json): string[] {
  const process = name === "write_stdin" ? asNumber(asRecord(parseJson(asText(given) ?? "")).session_id) : undefined;
  return process === undefined ? [] : [String(process)];
}

/**
 * Records each tool call once. A direct call takes its result from its item or its output, whichever comes first. A
 * script is replaced by the operations that it ran, and is shown only if they do not explain its outcome.
 */
export class CallTracker {
  readonly #direct: DirectCall[];
  #scripts: Script[];

  constructor(
    private readonly out: Recorder,
    saved: Json,
  ) {
    this.#direct = asRecords(saved.direct).map(restoreDirectCall);
    this.#scripts = asRecords(saved.scripts).map(restoreScript);
  }

  save(): Json {
    let room = SAVED_SOURCE_LENGTH;
    const scripts = this.#scripts.map((script) => {
      room -= script.source?.length ?? 0;
      return room < 0 ? { ...script, source: undefined } : script;
    });
    return { direct: this.#direct, scripts };
  }

  get hidesScript(): boolean {
    return this.#scripts.length > 0 && this.#scripts.some(({ ran }) => ran === "nothing");
  }

  /** A script that is still open was cut short. */
  endTurn(): void {
    for (const script of this.#scripts) if (script.ran === "nothing") this.#show(script);
    this.#scripts = [];
  }

  /** At the end of the file, an open script is running or awaits approval. It is shown as its calls, where they are known. */
  showOpenScripts(cwd: string | undefined): void {
    for (const script of this.#scripts.filter(({ ran }) => ran === "nothing")) {
      const { id, at, source = "" } = script;
      const calls = [
        ...findCommands(source).map((cmd) => createCallFields("exec_command", { cmd }, undefined)),
        ...findPatches(source).map((input) => createCallFields("apply_patch", { input }, cwd)),
      ];
      if (calls.length === 0) this.#show(script);
      for (const [i, fields] of calls.entries()) this.#addCall(i === 0 ? id : `${id}-${i}`, fields, at);
    }
    this.#scripts = [];
  }

  addItem(item: Json, at: Time, cwd: string | undefined): void {
    const id = asText(item.call_id) ?? asText(item.id) ?? `call-${this.out.next}`;
    if (item.type === "function_call_output" || item.type === "custom_tool_call_output") {
      this.#addOutput(id, item.output, at, cwd);
    } else if (item.type === "custom_tool_call" && item.name === "exec") {
      if (this.#scripts.length >= KEPT_SCRIPTS) this.endTurn();
      this.#scripts.push({ id, at, source: asText(item.input) ?? "", ran: "nothing" });
    } else {
      const fields = parseCallItem(item, cwd);
      if (!fields) return;
      this.#addCall(id, fields, at);
      // The service runs a web search itself, and no output follows.
      if (item.type === "web_search_call") this.#addResult(id, { text: "", failed: item.status === "failed" }, at);
      else this.#track({ id, stage: "open", processes: findPolled(item) });
    }
  }

  addEvent(event: Json, at: Time, cwd: string | undefined): void {
    this.#addOperation(asText(event.call_id), parseCompletedCall(event, cwd), at);
  }

  addCompletedItem(item: Json, at: Time, cwd: string | undefined): void {
    const id = asText(item.id);
    if (item.type !== "SubAgentActivity") this.#addOperation(id, parseCompletedCall(item, cwd), at);
    else if (item.kind === "started") {
      const childId = asText(item.agent_thread_id);
      const call = this.#find(id);
      if (call) call.childId = childId;
      else {
        const fields = createCallFields("spawn_agent", { task_name: item.agent_path }, cwd);
        this.#addOperation(id, { fields, outcome: { text: "", failed: false, childId } }, at);
      }
    }
  }

  #addOperation(id: string | undefined, operation: CompletedCall | undefined, at: Time): void {
    if (!operation) return;
    const call = this.#find(id) ?? this.#findRunning(operation);
    if (call) {
      if (call.stage !== "done") this.#addResult(call.id, operation.outcome, at);
      call.stage = "done";
      return;
    }
    const callId = id ?? `call-${this.out.next}`;
    this.#addCall(callId, operation.fields, at);
    // The call holds the exact changes already.
    this.#addResult(callId, { ...operation.outcome, changes: undefined }, at);
    // An operation does not name its script.
    for (const script of this.#scripts)
      if (script.ran !== "badly") script.ran = operation.outcome.failed ? "badly" : "well";
  }

  #addOutput(id: string, output: unknown, at: Time, cwd: string | undefined): void {
    const call = this.#find(id);
    const script = this.#scripts.find((open) => open.id === id);
    if (!script && call && call.stage !== "open") return;
    const { process, ...outcome } = parseCodexOutcome(output);
    if (script) {
      this.#scripts = this.#scripts.filter((open) => open !== script);
      if (script.ran === "badly" || (script.ran === "well" && !outcome.failed)) return;
      if (script.ran === "nothing" && this.#showRunning(script, outcome, at, cwd)) return;
      this.#show(script);
    } else if (call?.processes?.length) {
      // A poll repeats its process's exit status. If an item has already reported it, the failure is not counted again.
      const [polled = ""] = call.processes;
      const isTold = this.#direct.some(({ stage, processes }) => stage === "done" && processes?.includes(polled));
      if (isTold && outcome.exitCode) outcome.failed = false;
      outcome.running = undefined;
      Object.assign(call, { stage: "done", processes: [] });
    } else if (call)
      Object.assign(call, { stage: outcome.running ? "running" : "done", processes: process ? [process] : [] });
    this.#addResult(id, call?.childId ? { ...outcome, childId: call.childId } : outcome, at);
  }

  /** Replaces a script with the commands that outlive it, so that their items can complete them later. */
  #showRunning(script: Script, outcome: ResultFields, at: Time, cwd: string | undefined): boolean {
    const { id, source } = script;
    if (source === undefined) throw new FullReadRequired();
    const [commands, processes] = [findCommands(source), findProcesses(outcome.text)];
    const hasStarted = commands.length === 1 || (commands.length > 1 && commands.length === processes.length);
    if (!hasStarted || (outcome.failed && !outcome.text.startsWith("aborted"))) return false;
    for (const [i, cmd] of commands.entries()) {
      const callId = i === 0 ? id : `${id}-${i}`;
      const fields = createCallFields("exec_command", { cmd }, source.includes("workdir") ? undefined : cwd);
      this.#addCall(callId, fields, script.at);
      this.#addResult(callId, { ...outcome, running: true }, at);
      this.#track({ id: callId, stage: "running", command: hashText(cmd), processes });
    }
    return true;
  }

  /** If the process is unknown, an item that arrives during a script is assumed to belong to that script. */
  #findRunning({ fields, process = "" }: CompletedCall): DirectCall | undefined {
    return this.#direct.findLast(
      ({ stage, command, processes = [] }) =>
        stage === "running" &&
        command === hashText(fields.command ?? "") &&
        (processes.length > 0 ? processes.includes(process) : this.#scripts.length === 0),
    );
  }

  #show({ id, at, source }: Script): void {
    if (source === undefined) throw new FullReadRequired();
    this.#addCall(id, createCallFields("exec", { input: source }, undefined), at);
  }

  #find(id: string | undefined): DirectCall | undefined {
    return this.#direct.findLast((call) => call.id === id);
  }

  #track(call: DirectCall): void {
    this.#direct.push(call);
    const done = this.#direct.findIndex(({ stage }) => stage === "done");
    if (done >= 0 && done < this.#direct.length - KEPT_DONE) this.#direct.splice(done, 1);
    else if (this.#direct.length > KEPT_CALLS) this.#direct.shift();
  }

  #addCall(id: string, fields: CallFields, at: Time): void {
    this.out.add({ type: "call", at, id, ...fields });
  }

  #addResult(callId: string, outcome: ResultFields, at: Time): void {
    this.out.add({ type: "result", at, callId, ...outcome });
  }
}
