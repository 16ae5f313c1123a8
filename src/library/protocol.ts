/** The messages between the library and its query worker. */
import type { Filters, FindOptions, Found, Match, SearchOptions, Session, SessionEvent } from "./types.ts";

export type Setup = Readonly<{ cwd: string; masked: boolean }>;

/** `after` is the checksum of the session up to `from`, as the previous page reported it. */
export type Cursor = Readonly<{ from: number; after?: number }>;
export type Stretch = Readonly<{ events: SessionEvent[]; next: Cursor | null }>;

export type Calls = {
  /** Returns the warnings. */
  refresh(): string[];
  sessions(filters: Filters): Session[];
  session(name: string): Session | null;
  events(session: Pick<Session, "agent" | "path"> | string, cursor: Cursor): Stretch;
  find(query: string, options: FindOptions): Found[];
  search(pattern: string, options: SearchOptions): Match[];
};

export type Method = keyof Calls;
export type Request<M extends Method = Method> = Readonly<{ method: M; args: Parameters<Calls[M]> }>;

/** Replies come in the order of the requests. */
export type Reply = Readonly<{ value: unknown }> | Readonly<{ error: string; mendable: boolean }>;
