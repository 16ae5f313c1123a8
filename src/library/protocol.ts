/** The messages between the library and its query worker. */
import type { Filters, FindOptions, Found, Match, SearchOptions, Session, SessionEvent } from "./types.ts";

export type LibrarySetup = Readonly<{ cwd: string; masked: boolean }>;

/** `after` is the checksum of the session up to `from`, as the previous page reported it. */
export type EventCursor = Readonly<{ from: number; after?: number }>;
export type EventPage = Readonly<{ events: SessionEvent[]; next: EventCursor | null }>;

export type LibraryCalls = {
  /** Returns the warnings. */
  refresh(): string[];
  sessions(filters: Filters): Session[];
  session(name: string): Session | null;
  events(session: Pick<Session, "agent" | "path"> | string, cursor: EventCursor): EventPage;
  find(query: string, options: FindOptions): Found[];
  search(pattern: string, options: SearchOptions): Match[];
};

export type LibraryMethod = keyof LibraryCalls;
export type LibraryRequest<M extends LibraryMethod = LibraryMethod> = Readonly<{
  method: M;
  args: Parameters<LibraryCalls[M]>;
}>;

/** Replies come in the order of the requests. */
export type LibraryReply = Readonly<{ value: unknown }> | Readonly<{ error: string; isUserError: boolean }>;
