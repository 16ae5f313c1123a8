import type { Time } from "../../model/event.ts";
import { hashOf } from "../../model/hash.ts";
import { type Json, list, number, parseJson, record, records, text } from "../../model/json.ts";
import { ReadAgain, type Recorder } from "../agent.ts";
import { type Operation, type Outcome, operationOf, outcomeOf } from "./outcomes.ts";
import { findCommands, findProcesses } from "./scripts.ts";
import { type Deed, deedOf, deedOfItem } from "./tools.ts";

/**
 * A recorded call. It is `running` if its output arrived before its process ended, and its item can then come turns
 * later. A script's command has a different id in that item, so it is matched by `command` (a hash of its line) and
 * `processes`.
 */
type Direct = {
  id: string;
  stage: "open" | "running" | "done";
  childId?: string;
  command?: number;
  processes?: string[];
};
/** A call in code mode. Its `source` is missing if it was too long for a bookmark. */
type Script = { id: string; at: Time; source?: string; ran: "nothing" | "well" | "badly" };

const KEPT_DONE = 16;
const KEPT_CALLS = 128;
const KEPT_SCRIPTS = 16;
const SAVED_SOURCE_LENGTH = 32 * 1024;

function directOf({ id, stage, childId, command, processes }: Json): Direct {
  return {
    id: text(id) ?? "",
    stage: stage === "open" || stage === "running" ? stage : "done",
    childId: text(childId),
    command: number(command),
    processes: list(processes).flatMap((process) => text(process) ?? []),
  };
}

function scriptOf({ id, at, source, ran }: Json): Script {
  return {
    id: text(id) ?? "",
    at: number(at) ?? null,
    source: text(source),
    ran: ran === "well" || ran === "badly" ? ran : "nothing",
  };
}

/** The process that a `write_stdin` call asks about. */
function findPolled({ name, arguments: given }: Json): string[] {
  const process = name === "write_stdin" ? number(record(parseJson(text(given) ?? "")).session_id) : undefined;
  return process === undefined ? [] : [String(process)];
}

/**
 * Records each tool call once. A direct call takes its result from its item or its output, whichever comes first. A
 * script is replaced by the operations that it ran, and is shown only if they do not explain its outcome.
 */
export class Calls {
  readonly #direct: Direct[];
  #scripts: Script[];

  constructor(
    private readonly out: Recorder,
    saved: Json,
  ) {
    this.#direct = records(saved.direct).map(directOf);
    this.#scripts = records(saved.scripts).map(scriptOf);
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

  item(item: Json, at: Time, cwd: string | undefined): void {
    const id = text(item.call_id) ?? text(item.id) ?? `call-${this.out.next}`;
    if (item.type === "function_call_output" || item.type === "custom_tool_call_output") {
      this.#output(id, item.output, at, cwd);
    } else if (item.type === "custom_tool_call" && item.name === "exec") {
      if (this.#scripts.length >= KEPT_SCRIPTS) this.endTurn();
      this.#scripts.push({ id, at, source: text(item.input) ?? "", ran: "nothing" });
    } else {
      const fields = deedOfItem(item, cwd);
      if (!fields) return;
      this.#call(id, fields, at);
      // The service runs a web search itself, and no output follows.
      if (item.type === "web_search_call") this.#result(id, { text: "", failed: item.status === "failed" }, at);
      else this.#remember({ id, stage: "open", processes: findPolled(item) });
    }
  }

  event(event: Json, at: Time, cwd: string | undefined): void {
    this.#operation(text(event.call_id), operationOf(event, cwd), at);
  }

  completed(item: Json, at: Time, cwd: string | undefined): void {
    const id = text(item.id);
    if (item.type !== "SubAgentActivity") this.#operation(id, operationOf(item, cwd), at);
    else if (item.kind === "started") {
      const childId = text(item.agent_thread_id);
      const call = this.#find(id);
      if (call) call.childId = childId;
      else {
        const fields = deedOf("spawn_agent", { task_name: item.agent_path }, cwd);
        this.#operation(id, { fields, outcome: { text: "", failed: false, childId } }, at);
      }
    }
  }

  #operation(id: string | undefined, operation: Operation | undefined, at: Time): void {
    if (!operation) return;
    const call = this.#find(id) ?? this.#findRunning(operation);
    if (call) {
      if (call.stage !== "done") this.#result(call.id, operation.outcome, at);
      call.stage = "done";
      return;
    }
    const callId = id ?? `call-${this.out.next}`;
    this.#call(callId, operation.fields, at);
    // The call holds the exact changes already.
    this.#result(callId, { ...operation.outcome, changes: undefined }, at);
    // An operation does not name its script.
    for (const script of this.#scripts)
      if (script.ran !== "badly") script.ran = operation.outcome.failed ? "badly" : "well";
  }

  #output(id: string, output: unknown, at: Time, cwd: string | undefined): void {
    const call = this.#find(id);
    const script = this.#scripts.find((open) => open.id === id);
    if (!script && call && call.stage !== "open") return;
    const { process, ...outcome } = outcomeOf(output);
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
    this.#result(id, call?.childId ? { ...outcome, childId: call.childId } : outcome, at);
  }

  /** Replaces a script with the commands that outlive it, so that their items can complete them later. */
  #showRunning({ id, at: startedAt, source }: Script, outcome: Outcome, at: Time, cwd: string | undefined): boolean {
    if (source === undefined) throw new ReadAgain();
    const [commands, processes] = [findCommands(source), findProcesses(outcome.text)];
    const hasStarted = commands.length === 1 || (commands.length > 1 && commands.length === processes.length);
    if (!hasStarted || (outcome.failed && !outcome.text.startsWith("aborted"))) return false;
    for (const [i, cmd] of commands.entries()) {
      const callId = i === 0 ? id : `${id}-${i}`;
      this.#call(callId, deedOf("exec_command", { cmd }, source.includes("workdir") ? undefined : cwd), startedAt);
      this.#result(callId, { ...outcome, running: true }, at);
      this.#remember({ id: callId, stage: "running", command: hashOf(cmd), processes });
    }
    return true;
  }

  /** If the process is unknown, an item that arrives during a script is assumed to belong to that script. */
  #findRunning({ fields, process = "" }: Operation): Direct | undefined {
    return this.#direct.findLast(
      ({ stage, command, processes = [] }) =>
        stage === "running" &&
        command === hashOf(fields.command ?? "") &&
        (processes.length > 0 ? processes.includes(process) : this.#scripts.length === 0),
    );
  }

  #show({ id, at, source }: Script): void {
    if (source === undefined) throw new ReadAgain();
    this.#call(id, deedOf("exec", { input: source }, undefined), at);
  }

  #find(id: string | undefined): Direct | undefined {
    return this.#direct.findLast((call) => call.id === id);
  }

  #remember(call: Direct): void {
    this.#direct.push(call);
    const done = this.#direct.findIndex(({ stage }) => stage === "done");
    if (done >= 0 && done < this.#direct.length - KEPT_DONE) this.#direct.splice(done, 1);
    else if (this.#direct.length > KEPT_CALLS) this.#direct.shift();
  }

  #call(id: string, fields: Deed, at: Time): void {
    this.out.add({ type: "call", at, id, ...fields });
  }

  #result(callId: string, outcome: Outcome, at: Time): void {
    this.out.add({ type: "result", at, callId, ...outcome });
  }
}
