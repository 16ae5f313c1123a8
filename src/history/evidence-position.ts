/**
 * A lesson stores the positions of its evidence permanently, but entry numbers shift when a new release parses more of
 * a transcript.
 */
import { vaultFolder } from "../config/context.ts";
import type { Entry } from "../model/event.ts";
import type { Evidence } from "../model/lesson.ts";
import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import type { Place } from "../search/position.ts";
import { LANE, type StoredEntry } from "../store/chunk.ts";
import { readLessons } from "../vault/lessons.ts";

const squeeze = (text: string) => text.replace(/\s+/g, "");

/** A quote can be shortened or masked, so only its start is compared. */
function holdsQuote(entry: Entry, { quote }: Evidence): boolean {
  const [start = ""] = quote.replace(/^(Failed|Worked): /, "").split(/…|\[redacted/, 1);
  const text = entry.type === "call" ? entry.command : entry.type === "prompt" ? entry.text : undefined;
  return text !== undefined && start !== "" && squeeze(text).includes(squeeze(start));
}

/** Finds the entry of a lesson's evidence by its quote and its time. */
export function findEvidencePlace({ context, texts }: History, session: Session, position: string): Place | undefined {
  const evidence = readLessons(vaultFolder(context))
    .flatMap((lesson) => lesson.evidence)
    .find((each) => each.position === position.trim() && each.session === session.key);
  if (!evidence) return undefined;
  const distance = ({ entry }: StoredEntry) => Math.abs((entry.at ?? evidence.at) - evidence.at);
  let stored: StoredEntry | undefined;
  for (const each of texts.all(session.row, [LANE.user, LANE.input]))
    if ((!stored || distance(each) < distance(stored)) && holdsQuote(each.entry, evidence)) stored = each;
  return stored && { stored, fragment: 0, range: [0, 0] };
}
