/** Formats a digest as Markdown within a budget. Session text is quoted or kept to one line, to avoid headings. */

import { clip, type Fitted, fitted } from "../../insights/budget.ts";
import type { ChangedFile } from "../../insights/changes.ts";
import type { Digest, Ran } from "../../insights/digest.ts";
import type { Failure } from "../../insights/failures.ts";
import { STATE_LABELS } from "../../insights/state.ts";
import { counted, grouped } from "../../model/amounts.ts";
import { shortPath } from "../../model/paths.ts";
import { safeLine, safeText } from "../../model/safe-text.ts";
import type { Session, SessionState } from "../../model/session.ts";
import { localTime } from "../../model/time-spec.ts";
import { type Excerpt, excerptOf, type List } from "./excerpt.ts";

export const DIGEST_BUDGET = 6000;

/** The session that a digest describes. Paths are shown relative to its folder, or to `home`. */
export type Subject = Readonly<{ session: Session; home: string; state?: SessionState }>;

export function code(text: string): string {
  const line = safeLine(text.trim().replace(/\n+/g, " ⏎ "));
  const fence = "`".repeat((line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : fence + line + fence;
}

export const quoted = (text: string) => safeText(text).replace(/^/gm, "> ").replace(/ +$/gm, "");

const notes = (...parts: (string | false)[]) => (parts.some(Boolean) ? ` (${parts.filter(Boolean).join(", ")})` : "");

/** A prefix identifies a random UUID. Other ids may start with a timestamp, so they are shown in full. */
function nameOf({ agent, id }: Session): string {
  return `${agent}:${/^[\da-f]{8}-[\da-f]{4}-4[\da-f-]{21}$/.test(id) ? id.slice(0, 8) : id}`;
}

export function labelsOf(session: Session, state: SessionState | undefined): string[] {
  return [nameOf(session), session.branch && `branch ${session.branch}`, state && STATE_LABELS[state.state]].flatMap(
    (label) => label || [],
  );
}

/** Describes a session in one line. The state is included unless it is `done`. */
export function headline(session: Session, state: SessionState | undefined): string {
  const labels = labelsOf(session, state?.state === "done" ? undefined : state);
  return safeLine(clip(session.title, 80) + notes(...labels));
}

function turnLines({ turns, omitted }: Excerpt): string[] {
  const lines = turns.map(
    ({ asked, answer, inherited }) => `- ${inherited ? "(inherited) " : ""}${asked}${answer ? `\n  → ${answer}` : ""}`,
  );
  return omitted.turns > 0 && turns.length > 0 ? lines.toSpliced(1, 0, `- … ${grouped(omitted.turns)} more`) : lines;
}

function commandLine({ command, runs, outcome }: Ran): string {
  return (
    code(command) +
    notes(
      runs > 1 && `${runs} runs`,
      outcome !== "ok" && outcome !== "unknown" && `${runs > 1 ? "last: " : ""}${outcome}`,
    )
  );
}

function failureLine({ call, output, times, resolved }: Failure): string {
  return `${code(call)}${notes(times > 1 && `${times} times`, resolved && "succeeded later")}: ${output}`;
}

export function fileLine({ path, kind, movedFrom, added, removed }: ChangedFile, { session, home }: Subject): string {
  const named = (file: string) => code(shortPath(file, home, session.cwd));
  const lines = added + removed > 0 && `+${added} −${removed}`;
  const was = !!movedFrom && `was ${named(movedFrom)}`;
  return named(path) + notes(kind === "add" && "new", kind === "delete" && "deleted", was, lines);
}

/** Returns the non-empty sections, under headings that start with `marks`. */
export function sectionsOf(excerpt: Excerpt, { session, home }: Subject, marks = "##"): string[] {
  const path = (file: string) => code(shortPath(file, home, session.cwd));
  const relative = (text: string) =>
    session.cwd && session.cwd.length > 1 ? text.replaceAll(` ${session.cwd}/`, " ") : text;
  const failures = excerpt.failures.map(({ call, ...rest }) => ({ ...rest, call: rest.ran ? call : relative(call) }));
  const list = (name: List, items: readonly string[], more = "more") => {
    const rest = items.length > 0 && excerpt.omitted[name] > 0 ? [`… ${grouped(excerpt.omitted[name])} ${more}`] : [];
    return (more === "more" ? [...items, ...rest] : [...rest, ...items]).map((item) => `- ${item}`).join("\n");
  };
  const files = excerpt.files.map((file) => fileLine(file, { session, home }));
  const sections = [
    ["Asked", turnLines(excerpt).join("\n")],
    [excerpt.concluded ? "Concluded" : "Last reply", excerpt.conclusion ? quoted(excerpt.conclusion) : ""],
    ["Looks unfinished", list("unfinished", excerpt.unfinished)],
    ["Files changed", list("files", files)],
    ["Failures", list("failures", failures.map(failureLine))],
    ["Commands", list("commands", excerpt.commands.map(commandLine), "earlier")],
    ["Files read", list("read", excerpt.read.map(path))],
  ];
  return sections.flatMap(([title, body]) => (body ? `${marks} ${title}\n\n${body}` : []));
}

function headingOf({ session, home, state }: Subject, digest: Digest, room: number): string {
  const title = `# ${clip(safeLine(session.title), Math.floor(Math.max(50, room / 10)))}`;
  const [from, to] = [localTime(new Date(session.createdAt)), localTime(new Date(session.modifiedAt))];
  const sameDay = from.slice(0, 10) === to.slice(0, 10);
  const place = [session.cwd && shortPath(session.cwd, home), session.branch && `branch ${session.branch}`];
  const amounts = [
    counted(session.promptCount, "prompt"),
    counted(session.toolCalls, "tool call") + notes(session.toolErrors > 0 && `${grouped(session.toolErrors)} failed`),
    digest.files.length > 0 && `${counted(digest.files.length, "file")} changed`,
  ];
  const facts = [
    [`${session.agent}:${session.id}`, state && STATE_LABELS[state.state], room >= 600 && session.model],
    room < 600 ? [] : [...place, from === to ? to : `${from} to ${sameDay ? to.slice(11) : to}`],
    room < 800 ? [] : amounts,
  ].map((parts) => safeLine(parts.filter(Boolean).join(" · ")));
  return [`${title}\n`, ...facts.flatMap((fact) => (fact ? `- ${fact}` : []))].join("\n");
}

/** The text has no final line feed, and leaves room for one. */
export function fitDigest(digest: Digest, subject: Subject, budget = DIGEST_BUDGET): Fitted<Excerpt> {
  const { shown, text } = fitted(
    budget,
    (room) => ({ room, excerpt: excerptOf(digest, room) }),
    ({ room, excerpt }) => [headingOf(subject, digest, room), ...sectionsOf(excerpt, subject)].join("\n\n"),
  );
  return { shown: shown.excerpt, text };
}

export function digestMarkdown(digest: Digest, subject: Subject, budget = DIGEST_BUDGET): string {
  return fitDigest(digest, subject, budget).text;
}
