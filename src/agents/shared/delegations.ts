import type { ToolCall } from "../../model/event.ts";

export type SubagentTask = Readonly<{ id: string; task: string }>;

/** Matches calls to the subagents that they started, for formats in which only the task's text links the two. */
export class Delegations {
  readonly #find: () => readonly SubagentTask[];
  #waiting: Map<string, string[]> | undefined;
  readonly #started = new Map<string, string | undefined>();

  /** `find` gives the subagents, oldest first. It is not called for a session that delegates nothing. */
  constructor(find: () => readonly SubagentTask[]) {
    this.#find = find;
  }

  #groupByTask(): Map<string, string[]> {
    const ids = new Map<string, string[]>();
    for (const { id, task } of this.#find()) ids.set(task.trim(), [...(ids.get(task.trim()) ?? []), id]);
    return ids;
  }

  trackCall(call: ToolCall): ToolCall {
    if (call.action !== "delegate") return call;
    this.#waiting ??= this.#groupByTask();
    const ids = call.input.map((value) => this.#waiting?.get(value.trim())).find((found) => found?.length);
    this.#started.set(call.id, ids?.shift());
    return call;
  }

  getChildId(callId: string): string | undefined {
    return this.#started.get(callId);
  }
}
