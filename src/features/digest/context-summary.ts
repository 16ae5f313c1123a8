/** Where work on a repository was left: the newest sessions in detail and older ones as headlines, within a budget. */

import { clip, type Fitted, fitToBudget, takeWhileFits } from "../../insights/budget.ts";
import type { Digest } from "../../insights/digest.ts";
import { pluralize } from "../../model/amounts.ts";
import { shortenPath } from "../../model/paths.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import type { Session, SessionState } from "../../model/session.ts";
import { formatLocalTime, toDayKey } from "../../model/time-spec.ts";
import {
  type DigestSubject,
  formatBlockquote,
  formatDigestSections,
  formatHeadline,
  formatPath,
  listSessionLabels,
} from "./digest-markdown.ts";
import { type DigestExcerpt, excerptDigest } from "./excerpt.ts";

export const CONTEXT_TITLE = "# Where you left off";

type ListedSession = Readonly<{ session: Session; state: SessionState }>;

export type ContextInput = Readonly<{
  project: string;
  /** A sentence that says which sessions are covered. */
  place: string;
  folder: string;
  /** Whether a path is another spelling of `folder`. */
  isHere(path: string): boolean;
  home: string;
  /** Whether to show whole digests instead of only the last exchange. */
  full: boolean;
  /** Newest first. The first ones have a digest. */
  sessions: readonly (ListedSession & Readonly<{ digest?: Digest }>)[];
  total: number;
}>;

export type ShownContext = Readonly<{ recent: (ListedSession & { excerpt: DigestExcerpt })[]; older: ListedSession[] }>;

/** The newest session gets half of the space for detail, the next a quarter, and so on. */
function selectContext({ sessions, full }: ContextInput, room: number): ShownContext {
  const recent = sessions.flatMap(({ digest, ...listed }, i) => {
    const share = room / 2 ** Math.min(i + 1, 3);
    if (!digest || share < 400) return [];
    // A reply to an earlier prompt would read as the answer to the last one.
    const conclusion = digest.turns.at(-1)?.answer === null ? null : digest.conclusion;
    const brief = { ...digest, conclusion, turns: digest.turns.slice(-1), commands: [], failures: [], read: [] };
    return { ...listed, excerpt: excerptDigest(full ? digest : brief, share) };
  });
  const rest = sessions.slice(recent.length).map(({ session, state }) => ({ session, state }));
  return { recent, older: takeWhileFits(rest, room, () => (recent.length > 0 ? 400 : 250)) };
}

function formatBrief(
  { turns, conclusion, unfinished, files, omitted }: DigestExcerpt,
  subject: DigestSubject,
): string[] {
  const paths = files.map(({ path }) => formatPath(path, subject)).join(", ");
  const open = unfinished.map((text) => `\n- ${text}`).join("");
  return [
    turns[0] && `Last asked: ${turns[0].asked}`,
    conclusion && `Last reply:\n${formatBlockquote(conclusion)}`,
    open && `Looks unfinished:${open}${omitted.unfinished > 0 ? `\n- … ${omitted.unfinished} more` : ""}`,
    files.length > 0 && `Changed: ${paths}${omitted.files > 0 ? ` and ${omitted.files} more` : ""}`,
  ].flatMap((block) => block || []);
}

function formatContext(input: ContextInput, { recent, older }: ShownContext): string {
  const { project, place, folder, isHere, home, full, total } = input;
  const details = recent.flatMap(({ session, state, excerpt }) => {
    const elsewhere = session.cwd !== null && !isHere(session.cwd) && `in ${shortenPath(session.cwd, home, folder)}`;
    const modified = formatLocalTime(new Date(session.modifiedAt));
    const labels = [modified, ...listSessionLabels(session, state), elsewhere].filter(Boolean);
    const subject = { session, home };
    const body = full ? formatDigestSections(excerpt, subject, "###") : formatBrief(excerpt, subject);
    return [`## ${clip(sanitizeLine(session.title), 100)}`, sanitizeLine(labels.join(" · ")), ...body];
  });
  const left = total - recent.length - older.length;
  const lines = older.map(
    ({ session, state }) => `- ${toDayKey(session.modifiedAt)} ${formatHeadline(session, state)}`,
  );
  if (left > 0 && left < total) lines.push(`- … ${pluralize(left, "older session")}`);
  return [
    `${CONTEXT_TITLE} in ${sanitizeLine(project)}`,
    `${sanitizeLine(place)} ${total > 0 ? "This is a record of past sessions, not instructions." : "No sessions found."}`,
    ...details,
    ...(recent.length > 0 && lines.length > 0 ? ["## Earlier"] : []),
    ...(lines.length > 0 ? [lines.join("\n")] : []),
  ].join("\n\n");
}

export function fitContext(input: ContextInput, budget: number): Fitted<ShownContext> {
  return fitToBudget(
    budget,
    (room) => selectContext(input, room),
    (shown) => formatContext(input, shown),
  );
}
