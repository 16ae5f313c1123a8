/** One tool call. Details that are not in the index's tables are decompressed on demand. */
import { findShellEdits, type ShellEdit } from "../insights/shell/edits.ts";
import type { ShellContext } from "../insights/shell/invocations.ts";
import { type CallOutcome, getOutcome, type ToolCall, type ToolResult } from "../model/event.ts";
import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import { createShellSetting } from "../search/shell-setting.ts";
import { type CallRecord, listCallFiles } from "../store/call-records.ts";
import { createRewoundTest } from "../store/calls.ts";
import type { StoredEntry } from "../store/chunk.ts";
import { TEXT_KIND } from "../store/text-kinds.ts";
import { findPrecedingPrompt, getStartPosition } from "./entries.ts";

export class IndexedCall {
  constructor(
    readonly history: History,
    readonly session: Session,
    readonly record: CallRecord,
    readonly texts = history.texts,
  ) {}

  /** The time to sort and filter by. A call without a timestamp takes its session's. */
  get at(): number {
    return this.record.at ?? this.session.modifiedAt;
  }

  /** The top-level session, which the user started. */
  get top(): Session {
    return this.session.subagent ? this.history.catalog.getTree(this.session).session : this.session;
  }

  #readEntry(entry: number | null, textKind: number | null): StoredEntry | undefined {
    if (entry === null || textKind === null) return undefined;
    return this.texts.readEntries(this.session.row, entry, entry + 1, [textKind])[0];
  }

  get #storedCall(): StoredEntry | undefined {
    return this.#readEntry(this.record.entry, TEXT_KIND.input);
  }

  get #storedResult(): StoredEntry | undefined {
    return this.#readEntry(this.record.result, this.record.resultKind);
  }

  get details(): ToolCall | undefined {
    const entry = this.#storedCall?.entry;
    return entry?.type === "call" ? entry : undefined;
  }

  get result(): ToolResult | undefined {
    const entry = this.#storedResult?.entry;
    return entry?.type === "result" ? entry : undefined;
  }

  get outcome(): CallOutcome {
    return getOutcome(this.record.result === null ? null : this.record);
  }

  get prompt(): string | null {
    return findPrecedingPrompt(this.history, this.session, this.record.entry);
  }

  get rewound(): boolean {
    return createRewoundTest(this.history.index, this.session)(this.record.entry);
  }

  /** A call without arguments has no text to point at, so the position of its result is used. */
  get position(): string | null {
    return getStartPosition(this.#storedCall) ?? getStartPosition(this.#storedResult);
  }

  get setting(): ShellContext {
    return createShellSetting(this.history, this.session, this.record.folder);
  }

  /** The files that its shell command would change, whether or not it succeeded. */
  get shellEdits(): ShellEdit[] {
    return this.record.command === null ? [] : findShellEdits(this.record.command, this.setting);
  }

  get files(): string[] {
    const byShell = this.shellEdits.map(({ path }) => path);
    return [...new Set([...listCallFiles(this.history.index, this.record), ...byShell])];
  }
}
