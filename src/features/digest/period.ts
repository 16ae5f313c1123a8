/** A period's work by day and project, and its Markdown within a budget. */

import { clip, type Fitted, fitToBudget, takeWhileFits } from "../../insights/budget.ts";
import { formatNumber, pluralize } from "../../model/amounts.ts";
import { groupBy } from "../../model/group-by.ts";
import { collapseWhitespace, sanitizeLine } from "../../model/safe-text.ts";
import type { Session, SessionState } from "../../model/session.ts";
import { toDayKey } from "../../model/time-spec.ts";
import { formatHeadline, formatPath } from "./digest-markdown.ts";

export const PERIOD_BUDGET = 12_000;

/** What one session did on one day. `state` is set on its last day. */
export type DayWork = Readonly<{
  /** The time at which the day starts. */
  day: number;
  project: string;
  session: Session;
  state?: SessionState;
  prompts: number;
  asked: readonly string[];
  /** The day's last reply. */
  outcome: string | null;
  files: readonly string[];
  fileCount: number;
}>;

/** `shown` holds as many of the project's sessions on that day as fit in the budget. */
export type WorkGroup = Readonly<{ day: number; project: string; sessions: number; prompts: number; shown: DayWork[] }>;

const countPrompts = (works: readonly DayWork[]) => works.reduce((sum, { prompts }) => sum + prompts, 0);
const HEADING = 30;
const HEADLINE = 90;

function cutWork(work: DayWork, room: number): DayWork {
  const longest = Math.floor(Math.max(100, room / 8));
  const asked = work.asked.map((text) => clip(collapseWhitespace(text), longest));
  return {
    ...work,
    asked: takeWhileFits(asked, room * 0.35, (text) => text.length + 10),
    outcome: work.outcome && room >= 150 ? clip(collapseWhitespace(work.outcome), Math.floor(room * 0.4)) : null,
    files: takeWhileFits(work.files, room * 0.25, () => 30),
  };
}

/** Space goes to the newest groups and their busiest sessions' titles, then to other titles, then evenly to detail. */
function selectGroups(groups: readonly (readonly DayWork[])[], busiest: readonly DayWork[], room: number): WorkGroup[] {
  const ranked = groups.toSorted((a, b) => (b[0]?.day ?? 0) - (a[0]?.day ?? 0) || countPrompts(b) - countPrompts(a));
  const newest = new Set(takeWhileFits(ranked, room, () => HEADING + HEADLINE));
  const leads = new Set([...newest].map((works) => works.reduce((a, b) => (b.prompts >= a.prompts ? b : a))));
  const forTitles = room - groups.length * HEADING;
  const others = busiest.filter((work) => !leads.has(work));
  const titled = new Set([...leads, ...takeWhileFits(others, forTitles - groups.length * HEADLINE, () => HEADLINE)]);
  const each = Math.max(0, forTitles / busiest.length - HEADLINE);
  return groups
    .filter((works) => newest.has(works))
    .map((works) => ({
      day: works[0]?.day ?? 0,
      project: works[0]?.project ?? "",
      sessions: works.length,
      prompts: countPrompts(works),
      shown: works.filter((work) => titled.has(work)).map((work) => cutWork(work, each)),
    }));
}

const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

function formatWork({ session, state, asked, outcome, files, fileCount }: DayWork, home: string): string[] {
  const paths = files.map((file) => formatPath(file, { session, home })).join(", ");
  const more = fileCount > files.length ? ` and ${formatNumber(fileCount - files.length)} more` : "";
  return [
    `- ${formatHeadline(session, state)}`,
    ...asked.flatMap((text) => (text === session.title && text.length <= 80 ? [] : `  - Asked: ${sanitizeLine(text)}`)),
    ...(outcome ? [`  - Last reply: ${sanitizeLine(outcome)}`] : []),
    ...(paths ? [`  - Changed: ${paths}${more}`] : []),
  ];
}

function formatGroup(group: WorkGroup, before: WorkGroup | undefined, home: string): string[] {
  const { day, project, sessions, prompts, shown } = group;
  const heading = before?.day === day ? [] : [`## ${WEEKDAYS[new Date(day).getDay()]} ${toDayKey(day)}`];
  const rest = shown.length > 0 && shown.length < sessions ? [`- … ${formatNumber(sessions - shown.length)} more`] : [];
  const lines = [...shown.flatMap((work) => formatWork(work, home)), ...rest];
  return [
    ...heading,
    `### ${sanitizeLine(project) || "No project"} (${pluralize(sessions, "session")}, ${pluralize(prompts, "prompt")})`,
    ...(lines.length > 0 ? [lines.join("\n")] : []),
  ];
}

export function sumWork(works: readonly DayWork[]) {
  return {
    sessions: new Set(works.map(({ session }) => session.key)).size,
    projects: new Set(works.map(({ project }) => project)).size,
    prompts: countPrompts(works),
  };
}

export function fitPeriod(works: readonly DayWork[], home: string, budget = PERIOD_BUDGET): Fitted<WorkGroup[]> {
  const ordered = works.toSorted(
    (a, b) =>
      a.day - b.day ||
      Number(a.project > b.project) - Number(a.project < b.project) ||
      a.session.createdAt - b.session.createdAt,
  );
  const groups = [...groupBy(ordered, ({ day, project }) => `${day} ${project}`).values()];
  const busiest = ordered.toSorted((a, b) => b.prompts - a.prompts || b.day - a.day);
  const [from, to] = [ordered[0], ordered.at(-1)].map((work) => toDayKey(work?.day ?? 0));
  const { sessions, projects, prompts } = sumWork(works);
  const heading = [
    `# ${from === to ? to : `${from} to ${to}`}`,
    `${pluralize(sessions, "session")} in ${pluralize(projects, "project")}, ${pluralize(prompts, "prompt")}.`,
  ];
  return fitToBudget(
    budget,
    (room) => selectGroups(groups, busiest, room),
    (shown) =>
      [
        ...heading,
        ...(shown.length < groups.length ? ["Earlier or smaller work does not fit in the budget."] : []),
        ...shown.flatMap((group, i) => formatGroup(group, shown[i - 1], home)),
      ].join("\n\n"),
  );
}
