/** The reducer's effects, and the messages that it receives. */

import type { AgentRef } from "../agents/roots.ts";
import type { LaunchRequest } from "../history/launch.ts";
import type { LaunchBlocker } from "../history/launch-blockers.ts";
import type { Session } from "../model/session.ts";
import type { Launch } from "../system/launch.ts";
import type { MarksChange, MarksChanges } from "../vault/marks.ts";
import type { Batch } from "./batch.ts";
import type { Input, Size } from "./input.ts";
import type { EngineMessage, EngineRequest, ListRow } from "./protocol.ts";

/** `refusal` says why the session cannot be restored from its backup. */
export type BrowserLaunchBlocker =
  | LaunchBlocker
  | Readonly<{ type: "backup-only"; refusal: string | null }>
  | Readonly<{ type: "refused"; reason: string }>;

/** Takes back `marks`, by making the changes in `inverse`. */
export type Undo = Readonly<{ type: "undo"; batch: Batch; marks: MarksChange; inverse: MarksChanges }>;

/** A change to what `ah` itself stores about sessions. */
export type SessionChange =
  | Undo
  | (Readonly<{ batch: Batch }> &
      (Readonly<{ type: "mark"; marks: MarksChange }> | Readonly<{ type: "restore" }> | Readonly<{ type: "forget" }>));

/** `path` is as typed. `existing` says what to do about files that are there already. */
export type ExportRequest = Readonly<{ batch: Batch; path: string; existing: "ask" | "replace" | "keep" }>;

/** A request to start an agent, with the blockers that the user has accepted so far. */
export type LaunchAttempt = Readonly<{
  row: ListRow;
  request: LaunchRequest;
  place: "terminal" | "window";
  accepted: readonly BrowserLaunchBlocker["type"][];
  /** Runs first, once nothing else is in the way. */
  prepare?: Launch;
  /** A line for the user to paste into the agent. */
  paste?: string;
  /** The new session starts as a copy of the conversation, through the turn of the entry `at` if that is given. */
  copy?: Readonly<{ at?: number }>;
}>;

export type PreparedHandoff = Readonly<{ row: ListRow; request: LaunchRequest; paste: string | null }>;

export type StatusMessage = Readonly<{ text: string; tone: "done" | "note" | "error" }>;

/** Asynchronous work that ends in a `TaskResult`. Keys are queued until then, so that they act on its result. */
export type BrowserTask =
  | Readonly<{ type: "launch"; attempt: LaunchAttempt }>
  | Readonly<{ type: "move-folder"; attempt: LaunchAttempt; from: string; to: string }>
  | Readonly<{ type: "complete-folder"; typed: string }>
  | Readonly<{ type: "go-to-pane"; attempt: LaunchAttempt }>
  | Readonly<{ type: "copy"; what: string; text: string; batch?: Batch }>
  | Readonly<{ type: "save"; path: string; text: string }>
  | Readonly<{ type: "open-windows"; batch: Batch }>
  | Readonly<{ type: "reopen" | "dismiss"; sessions: readonly Session[] }>
  | Readonly<{ type: "pager"; key: string }>
  | Readonly<{ type: "find-agents"; row: ListRow; at?: number }>
  | Readonly<{ type: "prepare-handoff"; row: ListRow; to: AgentRef; note: string }>
  | Readonly<{ type: "copy-and-launch"; attempt: LaunchAttempt }>
  | (ExportRequest & Readonly<{ type: "export" }>)
  | Readonly<{ type: "change"; change: SessionChange }>
  | Readonly<{ type: "load-queries" }>;

export type TaskResult =
  | Readonly<{ type: "finished"; message: StatusMessage }>
  | Readonly<{ type: "was-open-changed"; message: StatusMessage }>
  | Readonly<{ type: "returned" }>
  | Readonly<{ type: "changed"; change: SessionChange; inverse: MarksChanges }>
  | Readonly<{ type: "blocked"; attempt: LaunchAttempt; blocker: BrowserLaunchBlocker }>
  | Readonly<{ type: "moved"; attempt: LaunchAttempt }>
  | Readonly<{ type: "agents"; row: ListRow; agents: readonly AgentRef[]; at?: number }>
  | (PreparedHandoff & Readonly<{ type: "handoff-prepared" }>)
  | Readonly<{ type: "exists"; request: ExportRequest; files: readonly string[] }>
  | Readonly<{ type: "exported"; message: StatusMessage }>
  | Readonly<{ type: "folders"; completed: string; names: readonly string[] }>
  | Readonly<{ type: "copy-unsure"; what: string; text: string; message: StatusMessage | null }>
  | Readonly<{ type: "queries"; queries: readonly string[] }>;

export type Effect =
  | Readonly<{ type: "task"; task: BrowserTask }>
  | Readonly<{ type: "request"; request: EngineRequest }>
  | Readonly<{ type: "mouse"; on: boolean }>
  | Readonly<{ type: "notify"; title: string; body: string }>
  | Readonly<{ type: "picked"; path: string }>
  | Readonly<{ type: "repaint" | "suspend" | "quit" | "demo" }>;

export type Msg =
  | Readonly<{ type: "inputs"; inputs: readonly Input[] }>
  | Readonly<{ type: "engine"; message: EngineMessage }>
  | Readonly<{ type: "task-result"; result: TaskResult }>
  | Readonly<{ type: "resized"; size: Size }>
  | Readonly<{ type: "time"; now: number }>
  | Readonly<{ type: "highlighter-loaded" | "lagging" }>;
