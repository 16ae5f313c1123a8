/** Formats a digest as Markdown within a budget. Session text is quoted or kept to one line, to avoid headings. */

import { clip, type Fitted, fitToBudget } from "../../insights/budget.ts";
import type { ChangedFile } from "../../insights/changes.ts";
import type { CommandSummary, Digest } from "../../insights/digest.ts";
import type { CallFailure } from "../../insights/failures.ts";
import { STATE_LABELS } from "../../insights/state.ts";
import { formatNumber, pluralize } from "../../model/amounts.ts";
import { shortenPath } from "../../model/paths.ts";
import { sanitizeLine, sanitizeText } from "../../model/safe-text.ts";
import type { Session, SessionState } from "../../model/session.ts";
import { formatLocalTime } from "../../model/time-spec.ts";
import { type DigestExcerpt, type DigestListName, excerptDigest } from "./excerpt.ts";

export const DIGEST_BUDGET = 6000;

/** The session that a digest describes. Paths are shown relative to its folder, or to `home`. */
export type DigestSubject = Readonly<{ session: Session; home: string; state?: SessionState }>;

export function formatInlineCode(text: string): string {
  const line = sanitizeLine(text.trim().replace(/\n+/g, " ⏎ "));
  const fence = "`".repeat((line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : fence + line + fence;
}

export const formatBlockquote = (text: string) => sanitizeText(text).replace(/^/gm, "> ").replace(/ +$/gm, "");

export const formatPath = (path: string, { session, home }: DigestSubject) =>
  formatInlineCode(shortenPath(path, home, session.cwd));

const formatNotes = (...parts: (string | false)[]) =>
  parts.some(Boolean) ? ` (${parts.filter(Boolean).join(", ")})` : "";

/** A prefix identifies a random UUID. Other ids may start with a timestamp, so they are shown in full. */
export function formatShortId({ agent, id }: Session): string {
  return `${agent}:${/^[\da-f]{8}-[\da-f]{4}-4[\da-f-]{21}$/.test(id) ? id.slice(0, 8) : id}`;
}

export function listSessionLabels(session: Session, state: SessionState | undefined): string[] {
  const labels = [
    formatShortId(session),
    session.branch && `branch ${session.branch}`,
    state && STATE_LABELS[state.state],
  ];
  return labels.flatMap((label) => label || []);
}

/** Describes a session in one line. The state is included unless it is `done`. */
export function formatHeadline(session: Session, state: SessionState | undefined): string {
  const labels = listSessionLabels(session, state?.state === "done" ? undefined : state);
  return sanitizeLine(clip(session.title, 80) + formatNotes(...labels));
}

function formatTurns({ turns, omitted }: DigestExcerpt): string[] {
  const lines = turns.map(
    ({ asked, answer, inherited }) => `- ${inherited ? "(inherited) " : ""}${asked}${answer ? `\n  → ${answer}` : ""}`,
  );
  return omitted.turns > 0 && turns.length > 0
    ? lines.toSpliced(1, 0, `- … ${formatNumber(omitted.turns)} more`)
    : lines;
}

function formatCommand({ command, runs, outcome }: CommandSummary): string {
  const problem = outcome !== "ok" && outcome !== "unknown" && `${runs > 1 ? "last: " : ""}${outcome}`;
  return formatInlineCode(command) + formatNotes(runs > 1 && `${runs} runs`, problem);
}

function formatFailure({ call, output, times, resolved }: CallFailure): string {
  return `${formatInlineCode(call)}${formatNotes(times > 1 && `${times} times`, resolved && "succeeded later")}: ${output}`;
}

export function formatChangedFile(
  { path, kind, movedFrom, added, removed }: ChangedFile,
  subject: DigestSubject,
): string {
  const lines = added + removed > 0 && `+${added} −${removed}`;
  const was = !!movedFrom && `was ${formatPath(movedFrom, subject)}`;
  return formatPath(path, subject) + formatNotes(kind === "add" && "new", kind === "delete" && "deleted", was, lines);
}

/** Returns the non-empty sections, under headings that start with `marks`. */
export function formatDigestSections(excerpt: DigestExcerpt, subject: DigestSubject, marks = "##"): string[] {
  const { cwd } = subject.session;
  const toRelative = (text: string) => (cwd && cwd.length > 1 ? text.replaceAll(` ${cwd}/`, " ") : text);
  const failures = excerpt.failures.map(({ call, ...rest }) => ({ ...rest, call: rest.ran ? call : toRelative(call) }));
  const formatList = (name: DigestListName, items: readonly string[], more = "more") => {
    const rest =
      items.length > 0 && excerpt.omitted[name] > 0 ? [`… ${formatNumber(excerpt.omitted[name])} ${more}`] : [];
    return (more === "more" ? [...items, ...rest] : [...rest, ...items]).map((item) => `- ${item}`).join("\n");
  };
  const files = excerpt.files.map((file) => formatChangedFile(file, subject));
  const read = excerpt.read.map((file) => formatPath(file, subject));
  const sections = [
    ["Asked", formatTurns(excerpt).join("\n")],
    [excerpt.concluded ? "Concluded" : "Last reply", excerpt.conclusion ? formatBlockquote(excerpt.conclusion) : ""],
    ["Looks unfinished", formatList("unfinished", excerpt.unfinished)],
    ["Files changed", formatList("files", files)],
    ["Failures", formatList("failures", failures.map(formatFailure))],
    ["Commands", formatList("commands", excerpt.commands.map(formatCommand), "earlier")],
    ["Files read", formatList("read", read)],
  ];
  return sections.flatMap(([title, body]) => (body ? `${marks} ${title}\n\n${body}` : []));
}

function formatHeading({ session, home, state }: DigestSubject, digest: Digest, room: number): string {
  const title = `# ${clip(sanitizeLine(session.title), Math.floor(Math.max(50, room / 10)))}`;
  const [from, to] = [formatLocalTime(new Date(session.createdAt)), formatLocalTime(new Date(session.modifiedAt))];
  const sameDay = from.slice(0, 10) === to.slice(0, 10);
  const place = [session.cwd && shortenPath(session.cwd, home), session.branch && `branch ${session.branch}`];
  const amounts = [
    pluralize(session.promptCount, "prompt"),
    pluralize(session.toolCalls, "tool call") +
      formatNotes(session.toolErrors > 0 && `${formatNumber(session.toolErrors)} failed`),
    digest.files.length > 0 && `${pluralize(digest.files.length, "file")} changed`,
  ];
  const facts = [
    [`${session.agent}:${session.id}`, state && STATE_LABELS[state.state], room >= 600 && session.model],
    room < 600 ? [] : [...place, from === to ? to : `${from} to ${sameDay ? to.slice(11) : to}`],
    room < 800 ? [] : amounts,
  ].map((parts) => sanitizeLine(parts.filter(Boolean).join(" · ")));
  return [`${title}\n`, ...facts.flatMap((fact) => (fact ? `- ${fact}` : []))].join("\n");
}

/** The text has no final line feed, and leaves room for one. */
export function fitDigest(digest: Digest, subject: DigestSubject, budget = DIGEST_BUDGET): Fitted<DigestExcerpt> {
  const select = (room: number) => ({ room, excerpt: excerptDigest(digest, room) });
  const { shown, text } = fitToBudget(budget, select, ({ room, excerpt }) =>
    [formatHeading(subject, digest, room), ...formatDigestSections(excerpt, subject)].join("\n\n"),
  );
  return { shown: shown.excerpt, text };
}
