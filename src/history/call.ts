/** One tool call. Details that are not in the index's tables are decompressed on demand. */
import { type ShellEdit, shellEdits } from "../insights/shell/edits.ts";
import type { Setting } from "../insights/shell/invocations.ts";
import { getOutcome, type Outcome, type ToolCall, type ToolResult } from "../model/event.ts";
import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import { createShellSetting } from "../search/shell-setting.ts";
import { type CallRecord, filesOfCall } from "../store/call-records.ts";
import { LANE, type StoredEntry } from "../store/chunk.ts";
import { promptOf } from "./call-prompt.ts";
import { rewoundTest, startPosition } from "./entries.ts";

function storedAt(history: History, session: Session, entry: number | null, lane: number): StoredEntry | undefined {
  return entry === null ? undefined : history.texts.entries(session.row, entry, entry + 1, [lane])[0];
}

export class Call {
  constructor(
    readonly history: History,
    readonly session: Session,
    readonly record: CallRecord,
  ) {}

  /** The time to sort and filter by. A call without a timestamp takes its session's. */
  get at(): number {
    return this.record.at ?? this.session.modifiedAt;
  }

  /** The top-level session, which the user started. */
  get top(): Session {
    return this.session.subagent ? this.history.catalog.familyOf(this.session).session : this.session;
  }

  get #storedCall(): StoredEntry | undefined {
    return storedAt(this.history, this.session, this.record.entry, LANE.input);
  }

  get #storedResult(): StoredEntry | undefined {
    return storedAt(this.history, this.session, this.record.result, this.record.failed ? LANE.failure : LANE.output);
  }

  get details(): ToolCall | undefined {
    const entry = this.#storedCall?.entry;
    return entry?.type === "call" ? entry : undefined;
  }

  get result(): ToolResult | undefined {
    const entry = this.#storedResult?.entry;
    return entry?.type === "result" ? entry : undefined;
  }

  get outcome(): Outcome {
    return getOutcome(this.record.result === null ? null : this.record);
  }

  get prompt(): string | null {
    return promptOf(this.history, this.session, this.record.entry);
  }

  get rewound(): boolean {
    return rewoundTest(this.history, this.session)(this.record.entry);
  }

  /** A call without arguments has no text to point at, so the position of its result is used. */
  get position(): string | null {
    return startPosition(this.#storedCall) ?? startPosition(this.#storedResult);
  }

  get setting(): Setting {
    return createShellSetting(this.history, this.session, this.record.folder);
  }

  /** The files that its shell command would change, whether or not it succeeded. */
  get shellEdits(): ShellEdit[] {
    return this.record.command === null ? [] : shellEdits(this.record.command, this.setting);
  }

  get files(): string[] {
    return [...new Set([...filesOfCall(this.history.index, this.record), ...this.shellEdits.map(({ path }) => path)])];
  }
}
