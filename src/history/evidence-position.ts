/**
 * A lesson stores the positions of its evidence permanently, but entry numbers shift when a new release parses more of
 * a transcript.
 */
import { getVaultFolder } from "../config/context.ts";
import type { Entry } from "../model/event.ts";
import type { LessonEvidence } from "../model/lesson.ts";
import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import type { TextPosition } from "../search/position.ts";
import { type StoredEntry, TEXT_KIND } from "../store/chunk.ts";
import { readLessons } from "../vault/lessons.ts";

const removeWhitespace = (text: string) => text.replace(/\s+/g, "");

/** A quote can be shortened or masked, so only its start is compared. */
function containsQuote(entry: Entry, { quote }: LessonEvidence): boolean {
  const [start = ""] = quote.replace(/^(Failed|Worked): /, "").split(/…|\[redacted/, 1);
  const text = entry.type === "call" ? entry.command : entry.type === "prompt" ? entry.text : undefined;
  return text !== undefined && start !== "" && removeWhitespace(text).includes(removeWhitespace(start));
}

/** Finds the entry of a lesson's evidence by its quote and its time. */
export function findEvidencePlace(
  { context, texts }: History,
  session: Session,
  position: string,
): TextPosition | undefined {
  const evidence = readLessons(getVaultFolder(context))
    .flatMap((lesson) => lesson.evidence)
    .find((each) => each.position === position.trim() && each.session === session.key);
  if (!evidence) return undefined;
  const measureTimeDistance = ({ entry }: StoredEntry) => Math.abs((entry.at ?? evidence.at) - evidence.at);
  let stored: StoredEntry | undefined;
  for (const each of texts.streamEntries(session.row, [TEXT_KIND.user, TEXT_KIND.input]))
    if ((!stored || measureTimeDistance(each) < measureTimeDistance(stored)) && containsQuote(each.entry, evidence))
      stored = each;
  return stored && { stored, fragment: 0, range: [0, 0] };
}
