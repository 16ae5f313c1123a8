/** The commits and pull requests that sessions made. */
import type { Session } from "../model/session.ts";
import type { Index } from "../store/database.ts";
import { listLinks } from "../store/links.ts";

/** Git and people shorten a hash to different lengths. */
export function isSameCommit(a: string, b: string): boolean {
  const length = Math.min(a.length, b.length);
  return length >= 4 && a.slice(0, length).toLowerCase() === b.slice(0, length).toLowerCase();
}

/** `typed` is a number, with or without `#`, or an address. */
export function isSameRequest(address: string, typed: string): boolean {
  return /^#?\d+$/.test(typed) ? address.endsWith(`/${typed.replace("#", "")}`) : `${typed}/`.startsWith(`${address}/`);
}

/** Each once, in its longest spelling. */
export function listCommits(index: Index, sessions: readonly Session[]): string[] {
  const byStart = new Map<string, string>();
  for (const [, , hash] of sessions.flatMap((session) => listLinks(index, session, "commit")))
    if (hash.length > (byStart.get(hash.slice(0, 7))?.length ?? 0)) byStart.set(hash.slice(0, 7), hash);
  return [...byStart.values()];
}

export function listPullRequests(index: Index, sessions: readonly Session[]): string[] {
  return [...new Set(sessions.flatMap((session) => listLinks(index, session, "pull-request").map(([, , url]) => url)))];
}
