/** The reducer's effects, and the messages that it receives. */
import type { Named } from "../agents/roots.ts";
import type { LaunchRequest } from "../history/launch.ts";
import type { Obstacle } from "../history/obstacles.ts";
import type { Launch } from "../system/launch.ts";
import type { Marks } from "../vault/marks.ts";
import type { Input, Size } from "./input.ts";
import type { News, Request, Row } from "./protocol.ts";

/** `kept` means that only the backup of the session is left. `refusal` says why it cannot be restored. */
export type Hindrance =
  Obstacle | Readonly<{ type: "kept"; refusal: string | null }> | Readonly<{ type: "refused"; reason: string }>;

/** A change to what `ah` itself stores about a session. */
export type Change = Readonly<{ row: Row }> &
  (Readonly<{ type: "mark"; marks: Marks }> | Readonly<{ type: "restore" | "forget" }>);

/** A request to start an agent, with the blockers that the user has accepted so far. */
export type Attempt = Readonly<{
  row: Row;
  request: LaunchRequest;
  place: "terminal" | "window";
  accepted: readonly Hindrance["type"][];
  /** Runs first, once nothing else is in the way. */
  prepare?: Launch;
  /** A line for the user to paste into the agent. */
  paste?: string;
}>;

export type Message = Readonly<{ text: string; tone: "done" | "note" | "error" }>;

/** Asynchronous work that ends in an `Answer`. Keys are queued until then, so that they act on its result. */
export type Task =
  | Readonly<{ type: "launch"; attempt: Attempt }>
  | Readonly<{ type: "move-folder"; attempt: Attempt; from: string; to: string }>
  | Readonly<{ type: "complete-folder"; typed: string }>
  | Readonly<{ type: "go-to-pane"; pane: string }>
  | Readonly<{ type: "copy"; what: string; text: string }>
  | Readonly<{ type: "pager"; key: string }>
  | Readonly<{ type: "find-agents"; row: Row }>
  | Readonly<{ type: "package"; row: Row; to: Named; note: string }>
  | Readonly<{ type: "copy-and-launch"; attempt: Attempt }>
  | Readonly<{ type: "export"; row: Row; file: string; replace: boolean }>
  | Readonly<{ type: "change"; change: Change }>
  | Readonly<{ type: "load-queries" }>;

export type Answer =
  | Readonly<{ type: "finished"; message: Message }>
  | Readonly<{ type: "returned" }>
  | Readonly<{ type: "changed"; change: Change }>
  | Readonly<{ type: "obstacle"; attempt: Attempt; obstacle: Hindrance }>
  | Readonly<{ type: "moved"; attempt: Attempt }>
  | Readonly<{ type: "agents"; row: Row; agents: readonly Named[] }>
  | Readonly<{ type: "packaged"; row: Row; request: LaunchRequest; paste: string | null }>
  | Readonly<{ type: "exists"; row: Row; file: string }>
  | Readonly<{ type: "exported"; text: string }>
  | Readonly<{ type: "folders"; completed: string; names: readonly string[] }>
  | Readonly<{ type: "copy-unsure"; what: string; text: string }>
  | Readonly<{ type: "queries"; queries: readonly string[] }>;

export type Effect =
  | Readonly<{ type: "task"; task: Task }>
  | Readonly<{ type: "request"; request: Request }>
  | Readonly<{ type: "mouse"; on: boolean }>
  | Readonly<{ type: "picked"; path: string }>
  | Readonly<{ type: "repaint" | "suspend" | "quit" | "demo" }>;

export type Happening =
  | Readonly<{ type: "inputs"; inputs: readonly Input[] }>
  | Readonly<{ type: "news"; news: News }>
  | Readonly<{ type: "answer"; answer: Answer }>
  | Readonly<{ type: "resized"; size: Size }>
  | Readonly<{ type: "time"; now: number }>
  | Readonly<{ type: "highlighter-loaded" | "lagging" }>;
