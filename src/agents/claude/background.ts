import type { Time, ToolResult } from "../../model/event.ts";
import { asRecord, asText, type Json } from "../../model/json.ts";
import { joinBlockTexts } from "../shared/blocks.ts";
import { restoreMap, setBounded } from "./bookmark-maps.ts";
import { extractTag } from "./injected.ts";

const MAX_COMMANDS = 200;
const STARTED =
  /^Command (?:running in|was manually|did not complete|timed out)[^\n]{0,120}?background[^\n]{0,20}? ID: (\w+)/;
const NOTIFICATION = /<task-notification>.*?<\/task-notification>/gs;
/** The statuses of a process that was ended by SIGKILL or SIGTERM, which is how an agent stops its own server. */
const KILLED = [137, 143];

/** A background command returns a result at once. Its final status arrives later, in a task notification. */
export class BackgroundCommands {
  /** Maps task ids to call ids, because older notifications do not name the call. */
  readonly #calls: Map<string, string>;

  constructor(saved: unknown) {
    this.#calls = restoreMap(saved, asText);
  }

  save(): unknown {
    return [...this.#calls];
  }

  /** Marks a result that only says that its command has started. `details` is the row's `toolUseResult`. */
  track(result: ToolResult, details: Json): ToolResult {
    const task = result.failed ? undefined : (asText(details.backgroundTaskId) ?? STARTED.exec(result.text)?.[1]);
    if (!task) return result;
    setBounded(this.#calls, task, result.callId, MAX_COMMANDS);
    return { ...result, running: true };
  }

  /** A notification is a user row, or an attachment if it came during a turn. */
  readCompletions(row: Json, at: Time): ToolResult[] {
    if (this.#calls.size === 0 || (row.type !== "user" && row.type !== "attachment")) return [];
    const said = joinBlockTexts(asRecord(row.message).content ?? asRecord(row.attachment).prompt);
    return (said.match(NOTIFICATION) ?? []).flatMap((notification) => this.#end(notification, at) ?? []);
  }

  #end(notification: string, at: Time): ToolResult | undefined {
    const [task = "", status, summary = ""] = ["task-id", "status", "summary"].map((tag) =>
      extractTag(notification, tag),
    );
    const named = extractTag(notification, "tool-use-id");
    const [id, callId] = [...this.#calls].find(([each, call]) => each === task || call === named) ?? [];
    if (!id || !callId || !status || status === "running") return undefined;
    this.#calls.delete(id);
    const code = /exit code (\d{1,10})\)?$/.exec(summary)?.[1];
    const exitCode = code === undefined ? undefined : Number(code);
    const failed = status !== "completed";
    const wasStopped = failed && (status !== "failed" || KILLED.includes(exitCode ?? 0));
    return { type: "result", at, callId, text: summary, failed, cause: wasStopped ? "cancelled" : undefined, exitCode };
  }
}
