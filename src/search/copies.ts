/** Keeps a search from reporting the same text in a session and in the copies that `ah` made of it. */
import { qualifyId, type Session } from "../model/session.ts";
import type { Index } from "../store/database.ts";
import { listAllLinks } from "../store/links.ts";

/** The entries below `end` were copied from `origin`. */
export type CopiedPart = Readonly<{ origin: Session; end: number }>;

/** Returns a function that finds a session's copied part, if its origin is among the sessions being searched. */
export function createCopyLookup(index: Index, listSearched: () => readonly Session[]) {
  const links = new Map(listAllLinks(index, "copy").map(([row, end, id]) => [row, { end, id }]));
  let byId: ReadonlyMap<string, Session> | undefined;
  return (session: Session): CopiedPart | undefined => {
    const link = links.get(session.row);
    if (!link) return undefined;
    byId ??= new Map(listSearched().map((each) => [qualifyId(each.agent, each.id), each]));
    const origin = byId.get(link.id);
    return origin && origin !== session ? { origin, end: link.end } : undefined;
  };
}
