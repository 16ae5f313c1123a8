/** Formats a period's threads as a stand-up in Markdown, within a budget. */

import { clip, type Fitted, fitToBudget, takeWhileFits } from "../../insights/budget.ts";
import { formatNumber, pluralize } from "../../model/amounts.ts";
import { groupBy } from "../../model/group-by.ts";
import { getOrCreate } from "../../model/memoize.ts";
import { getBaseName } from "../../model/paths.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import { stripMarkdown } from "../../search/passage.ts";
import { formatInlineCode, formatShortId } from "./digest-markdown.ts";
import { STATUSES, type Status, type ThreadWork } from "./stand-up.ts";

export const PERIOD_BUDGET = 12_000;

const HEADINGS: Readonly<Record<Status, string>> = { done: "Done", in_progress: "In progress", blocked: "Blocked" };
/** About the length of a line. */
const LINE = 80;
const NAMED_FILES = 3;
/** A shorter sentence is a heading, or a remark such as "All tests pass." */
const SHORTEST_SUMMARY = 30;
const HOUSEKEEPING = /^(?:docs|chore|test|style|ci)\b|^Merge /;

/** `ids` names each thread's newest session, so that a model can read on. `minor` threads are only counted. */
export type StandUp = Readonly<{ dates: string; threads: readonly ThreadWork[]; minor: number; ids: boolean }>;
/** `details` is how many lines a thread may have beside its reason and its pull requests. */
type Selection = Readonly<{ threads: readonly ThreadWork[]; details: number }>;

const toLine = (text: string, limit: number) => clip(sanitizeLine(text), limit);

function summarizeReply(reply: string): string | undefined {
  const prose = stripMarkdown(reply.replace(/```.*?(```|$)/gs, "").replace(/^(#|\|).*/gm, ""));
  const sentences = prose.split(/\n|(?<=[.!?]) +(?=\p{Lu})/u).map((sentence) => sentence.trim());
  return sentences.find((sentence) => sentence.length >= SHORTEST_SUMMARY && !/[:?]$/.test(sentence));
}

/** A first prompt, such as "ok, now fix those", means little to a team, so what was published takes its place. */
function chooseHeadline({ title, named, pullRequests, commits }: ThreadWork): string {
  const published = [...pullRequests.map(({ title }) => title), ...commits.map(({ subject }) => subject)];
  const texts = named ? [] : published.flatMap((text) => text || []);
  return texts.find((text) => !HOUSEKEEPING.test(text)) ?? texts[0] ?? title;
}

/** A plan's heading and its commit's subject often differ only in case, quotes or a full stop. */
function isSameWording(a: string, b: string): boolean {
  const fold = (text: string) => text.replace(/[`"']|\.$/g, "").toLowerCase();
  return fold(a) === fold(b);
}

const formatHash = (hash: string) => formatInlineCode(hash.slice(0, 7));

function listCommitLines(commits: ThreadWork["commits"], most: number, total: number): string[] {
  const shown = commits.length === most + 1 && most > 0 ? commits : commits.slice(0, most);
  const rest = commits.length - shown.length;
  return [
    ...shown.map(({ hash, subject }) => `${toLine(subject, 100)} (${formatHash(hash)})`.trim()),
    ...(rest > 0 ? [pluralize(rest, rest < total ? "more commit" : "commit")] : []),
  ];
}

/** For a thread without commits: what it changed, or else what it found out. */
function describeUncommitted({ files, outcome, status }: ThreadWork): string[] {
  const names = [...new Set(files.map(getBaseName))];
  const more = names.length > NAMED_FILES ? ` and ${formatNumber(names.length - NAMED_FILES)} more` : "";
  if (names.length > 0) return [`Changed ${names.slice(0, NAMED_FILES).map(formatInlineCode).join(", ")}${more}`];
  const summary = status === "done" && outcome && summarizeReply(outcome);
  return summary ? [toLine(summary, 2 * LINE)] : [];
}

/** Fitting a stand-up to its budget formats each thread many times. */
const descriptions = new WeakMap<ThreadWork, string[]>();

function formatThread(thread: ThreadWork, details: number, ids: boolean): string {
  const { reason, pullRequests, commits, sessions } = thread;
  const headline = chooseHeadline(thread);
  const own = commits.find(({ subject }) => isSameWording(subject, headline));
  const others = commits.filter((commit) => commit !== own);
  const newest = sessions.at(-1);
  const notes = [own && formatHash(own.hash), ids && newest && sanitizeLine(formatShortId(newest))].filter(Boolean);
  const lines = [
    ...pullRequests.map(({ url, title }) =>
      toLine(title && !isSameWording(title, headline) ? `PR: ${clip(title, 100)} (${url})` : `PR: ${url}`, 6 * LINE),
    ),
    ...(commits.length > 0
      ? listCommitLines(others, details, commits.length)
      : details > 0
        ? getOrCreate(descriptions, thread, describeUncommitted)
        : []),
  ];
  return [
    `- ${toLine(headline, 100)}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}${reason ? ` — ${toLine(reason, 2 * LINE)}` : ""}`,
    ...lines.map((line) => `  - ${line}`),
  ].join("\n");
}

function formatSection(status: Status, { threads: all, ids }: StandUp, { threads, details }: Selection): string[] {
  const shown = threads.filter((thread) => thread.status === status);
  const rest = all.filter((thread) => thread.status === status).length - shown.length;
  const getPlace = ({ project, branch }: ThreadWork) =>
    (sanitizeLine(project) || "No project") + (branch ? ` · ${formatInlineCode(branch)}` : "");
  const places = [...groupBy(shown, getPlace)].sort(([a], [b]) => a.localeCompare(b, "en"));
  const blocks = [
    ...places.flatMap(([place, own]) => [
      `### ${place}`,
      own.map((each) => formatThread(each, details, ids)).join("\n"),
    ]),
    ...(rest > 0 ? [`${formatNumber(rest)} ${shown.length > 0 ? "more " : ""}left out to fit the budget.`] : []),
  ];
  return blocks.length > 0 ? [`## ${HEADINGS[status]}`, ...blocks] : [];
}

function formatTotals(threads: readonly ThreadWork[]): string {
  const counts = STATUSES.map((status) => {
    const count = threads.filter((thread) => thread.status === status).length;
    return `${formatNumber(count)} ${HEADINGS[status].toLowerCase()}`;
  });
  const commits = new Set(threads.flatMap(({ commits }) => commits.map(({ hash }) => hash))).size;
  const requests = new Set(threads.flatMap(({ pullRequests }) => pullRequests.map(({ url }) => url))).size;
  const published = [commits > 0 && pluralize(commits, "commit"), requests > 0 && pluralize(requests, "pull request")];
  return [counts.join(", "), ...published].filter(Boolean).join(" · ");
}

/** Space goes first to titles, of each status in turn and published work before the rest, and then evenly to details. */
export function fitStandUp(standUp: StandUp, budget = PERIOD_BUDGET): Fitted<Selection> {
  const { dates, threads, minor } = standUp;
  const weigh = ({ pullRequests, commits, files }: ThreadWork) =>
    pullRequests.length > 0 ? 3 : commits.length > 0 ? 2 : Math.min(1, files.length);
  const byStatus = STATUSES.toReversed().map((status) =>
    threads
      .filter((thread) => thread.status === status)
      .reverse()
      .sort((a, b) => weigh(b) - weigh(a)),
  );
  const ranked = threads.flatMap((_, place) => byStatus.flatMap((some) => some[place] ?? []));
  const select = (room: number): Selection => {
    const titled = new Set(takeWhileFits(ranked, room, () => LINE));
    const details = Math.max(0, Math.floor(room / LINE / (threads.length || 1)) - 1);
    return { threads: threads.filter((thread) => titled.has(thread)), details };
  };
  const heading = [`# Stand-up, ${dates}`, formatTotals(threads)];
  const footer =
    minor > 0 ? [`Not listed: ${pluralize(minor, "automated or abandoned session")} with no changes.`] : [];
  return fitToBudget(budget, select, (shown) =>
    [...heading, ...STATUSES.flatMap((status) => formatSection(status, standUp, shown)), ...footer].join("\n\n"),
  );
}
