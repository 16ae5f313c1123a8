/** Detects duplicate lessons and merges their evidence. */

import { hashText } from "../../model/hash.ts";
import type { Lesson, LessonEvidence, LessonScope } from "../../model/lesson.ts";
import { normalize } from "../../model/normalize.ts";
import { collapseWhitespace, sanitizeLine, shorten } from "../../model/safe-text.ts";
import { maskSecrets } from "../secrets.ts";

const KEPT_EVIDENCE = 20;
const QUOTE_LENGTH = 300;

/**
 * Equal for rules that differ only in case, spacing, quotes, sentence marks and courtesy. Order and symbols count:
 * "pnpm, not npm" is not "npm, not pnpm". The vault stores it, so it can never change.
 */
export function hashWording(rule: string): number {
  const bare = normalize(rule).replace(/["'`‘’“”]|(?<=[^\s.])[.,;:!?]+(?=\s|$)|。/g, "");
  return hashText(collapseWhitespace(bare.replace(/(?<!\S)(?:please|the)(?!\S)/g, "").replace(/\bdo not\b/g, "dont")));
}

export const listWordingHashes = (lesson: Lesson) => [hashWording(lesson.rule), ...(lesson.wordings ?? [])];

export function describeScope(scope: LessonScope): string {
  return scope.kind === "everywhere" ? scope.kind : scope.kind === "group" ? `group ${scope.name}` : scope.path;
}

export function cleanEvidence(evidence: LessonEvidence): LessonEvidence {
  return { ...evidence, quote: shorten(maskSecrets(sanitizeLine(maskSecrets(evidence.quote))), QUOTE_LENGTH) };
}

const getEvidenceKey = ({ session, position, file, quote }: LessonEvidence) =>
  JSON.stringify([session, file, position ?? quote]);

/** Adds what is new, and keeps the newest. */
export function mergeEvidence(lesson: Lesson, more: readonly LessonEvidence[], older: readonly string[] = []): Lesson {
  const distinct = new Map([...lesson.evidence, ...more].map((each) => [getEvidenceKey(each), each]));
  const all = [...distinct.values()].sort((a, b) => a.at - b.at);
  const dropped = all.slice(0, -KEPT_EVIDENCE).flatMap(({ session }) => session ?? []);
  const olderSessions = [...new Set([...(lesson.olderSessions ?? []), ...older, ...dropped])];
  return { ...lesson, evidence: all.slice(-KEPT_EVIDENCE), ...(olderSessions.length > 0 && { olderSessions }) };
}
