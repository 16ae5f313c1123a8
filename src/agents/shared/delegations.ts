import type { ToolCall } from "../../model/event.ts";

export type Child = Readonly<{ id: string; task: string }>;

/** Matches calls to the subagents that they started, for formats in which only the task's text links the two. */
export class Delegations {
  readonly #find: () => readonly Child[];
  #waiting: Map<string, string[]> | undefined;
  readonly #started = new Map<string, string | undefined>();

  /** `find` gives the subagents, oldest first. It is not called for a session that delegates nothing. */
  constructor(find: () => readonly Child[]) {
    this.#find = find;
  }

  #byTask(): Map<string, string[]> {
    const ids = new Map<string, string[]>();
    for (const { id, task } of this.#find()) ids.set(task.trim(), [...(ids.get(task.trim()) ?? []), id]);
    return ids;
  }

  note(call: ToolCall): ToolCall {
    if (call.action !== "delegate") return call;
    this.#waiting ??= this.#byTask();
    const ids = call.input.map((value) => this.#waiting?.get(value.trim())).find((found) => found?.length);
    this.#started.set(call.id, ids?.shift());
    return call;
  }

  childOf(callId: string): string | undefined {
    return this.#started.get(callId);
  }
}
