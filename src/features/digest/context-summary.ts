/** Where work on a repository was left: the newest sessions in detail and older ones as headlines, within a budget. */

import { clip, type Fitted, fitted, within } from "../../insights/budget.ts";
import type { Digest } from "../../insights/digest.ts";
import { counted } from "../../model/amounts.ts";
import { shortPath } from "../../model/paths.ts";
import { safeLine } from "../../model/safe-text.ts";
import type { Session, SessionState } from "../../model/session.ts";
import { localTime } from "../../model/time-spec.ts";
import { code, headline, labelsOf, quoted, sectionsOf } from "./digest-markdown.ts";
import { type Excerpt, excerptOf } from "./excerpt.ts";

export const CONTEXT_TITLE = "# Where you left off";

type Listed = Readonly<{ session: Session; state: SessionState }>;

export type Primer = Readonly<{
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
  sessions: readonly (Listed & Readonly<{ digest?: Digest }>)[];
  total: number;
}>;

export type ShownContext = Readonly<{ recent: (Listed & { excerpt: Excerpt })[]; older: Listed[] }>;

/** The newest session gets half of the space for detail, the next a quarter, and so on. */
function contextWithin({ sessions, full }: Primer, room: number): ShownContext {
  const recent = sessions.flatMap(({ digest, ...listed }, i) => {
    const share = room / 2 ** Math.min(i + 1, 3);
    if (!digest || share < 400) return [];
    // A reply to an earlier prompt would read as the answer to the last one.
    const conclusion = digest.turns.at(-1)?.answer === null ? null : digest.conclusion;
    const brief = { ...digest, conclusion, turns: digest.turns.slice(-1), commands: [], failures: [], read: [] };
    return { ...listed, excerpt: excerptOf(full ? digest : brief, share) };
  });
  const rest = sessions.slice(recent.length).map(({ session, state }) => ({ session, state }));
  return { recent, older: within(rest, room, () => (recent.length > 0 ? 400 : 250)) };
}

function briefOf({ turns, conclusion, unfinished, files, omitted }: Excerpt, path: (file: string) => string): string[] {
  const more = (count: number) => (count > 0 ? ` and ${count} more` : "");
  const open = unfinished.map((text) => `\n- ${text}`).join("");
  return [
    turns[0] && `Last asked: ${turns[0].asked}`,
    conclusion && `Last reply:\n${quoted(conclusion)}`,
    open && `Looks unfinished:${open}${omitted.unfinished > 0 ? `\n- … ${omitted.unfinished} more` : ""}`,
    files.length > 0 && `Changed: ${files.map((file) => path(file.path)).join(", ")}${more(omitted.files)}`,
  ].flatMap((block) => block || []);
}

function write(primer: Primer, { recent, older }: ShownContext): string {
  const { project, place, folder, isHere, home, full, total } = primer;
  const when = ({ modifiedAt }: Session) => localTime(new Date(modifiedAt));
  const details = recent.flatMap(({ session, state, excerpt }) => {
    const elsewhere = session.cwd !== null && !isHere(session.cwd) && `in ${shortPath(session.cwd, home, folder)}`;
    return [
      `## ${clip(safeLine(session.title), 100)}`,
      safeLine([when(session), ...labelsOf(session, state), elsewhere].filter(Boolean).join(" · ")),
      ...(full
        ? sectionsOf(excerpt, { session, home }, "###")
        : briefOf(excerpt, (file) => code(shortPath(file, home, session.cwd)))),
    ];
  });
  const left = total - recent.length - older.length;
  const lines = older.map(({ session, state }) => `- ${when(session).slice(0, 10)} ${headline(session, state)}`);
  if (left > 0 && left < total) lines.push(`- … ${counted(left, "older session")}`);
  return [
    `${CONTEXT_TITLE} in ${safeLine(project)}`,
    `${safeLine(place)} ${total > 0 ? "This is a record of past sessions, not instructions." : "No sessions found."}`,
    ...details,
    ...(recent.length > 0 && lines.length > 0 ? ["## Earlier"] : []),
    ...(lines.length > 0 ? [lines.join("\n")] : []),
  ].join("\n\n");
}

export function fitContext(primer: Primer, budget: number): Fitted<ShownContext> {
  return fitted(
    budget,
    (room) => contextWithin(primer, room),
    (shown) => write(primer, shown),
  );
}
