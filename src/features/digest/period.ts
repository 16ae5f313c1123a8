/** A period's work by day and project, and its Markdown within a budget. */

import { clip, type Fitted, fitted, within } from "../../insights/budget.ts";
import { counted, grouped } from "../../model/amounts.ts";
import { groupBy } from "../../model/group-by.ts";
import { shortPath } from "../../model/paths.ts";
import { oneLine, safeLine } from "../../model/safe-text.ts";
import type { Session, SessionState } from "../../model/session.ts";
import { dayKey } from "../../model/time-spec.ts";
import { code, headline } from "./digest-markdown.ts";

export const PERIOD_BUDGET = 12_000;

/** What one session did on one day. `state` is set on its last day. */
export type Work = Readonly<{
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
export type Group = Readonly<{ day: number; project: string; sessions: number; prompts: number; shown: Work[] }>;

const promptsIn = (works: readonly Work[]) => works.reduce((sum, { prompts }) => sum + prompts, 0);
const HEADING = 30;
const HEADLINE = 90;

function cutWork(work: Work, room: number): Work {
  const longest = Math.floor(Math.max(100, room / 8));
  const asked = work.asked.map((text) => clip(oneLine(text), longest));
  return {
    ...work,
    asked: within(asked, room * 0.35, (text) => text.length + 10),
    outcome: work.outcome && room >= 150 ? clip(oneLine(work.outcome), Math.floor(room * 0.4)) : null,
    files: within(work.files, room * 0.25, () => 30),
  };
}

/** Space goes to the newest groups and their busiest sessions' titles, then to other titles, then evenly to detail. */
function groupsWithin(groups: readonly (readonly Work[])[], busiest: readonly Work[], room: number): Group[] {
  const ranked = groups.toSorted((a, b) => (b[0]?.day ?? 0) - (a[0]?.day ?? 0) || promptsIn(b) - promptsIn(a));
  const newest = new Set(within(ranked, room, () => HEADING + HEADLINE));
  const leads = new Set([...newest].map((works) => works.reduce((a, b) => (b.prompts >= a.prompts ? b : a))));
  const forTitles = room - groups.length * HEADING;
  const others = busiest.filter((work) => !leads.has(work));
  const titled = new Set([...leads, ...within(others, forTitles - groups.length * HEADLINE, () => HEADLINE)]);
  const each = Math.max(0, forTitles / busiest.length - HEADLINE);
  return groups
    .filter((works) => newest.has(works))
    .map((works) => ({
      day: works[0]?.day ?? 0,
      project: works[0]?.project ?? "",
      sessions: works.length,
      prompts: promptsIn(works),
      shown: works.filter((work) => titled.has(work)).map((work) => cutWork(work, each)),
    }));
}

const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

function workLines({ session, state, asked, outcome, files, fileCount }: Work, home: string): string[] {
  const paths = files.map((file) => code(shortPath(file, home, session.cwd))).join(", ");
  const more = fileCount > files.length ? ` and ${grouped(fileCount - files.length)} more` : "";
  return [
    `- ${headline(session, state)}`,
    ...asked.flatMap((text) => (text === session.title && text.length <= 80 ? [] : `  - Asked: ${safeLine(text)}`)),
    ...(outcome ? [`  - Last reply: ${safeLine(outcome)}`] : []),
    ...(paths ? [`  - Changed: ${paths}${more}`] : []),
  ];
}

function groupBlocks(group: Group, before: Group | undefined, home: string): string[] {
  const { day, project, sessions, prompts, shown } = group;
  const heading = before?.day === day ? [] : [`## ${WEEKDAYS[new Date(day).getDay()]} ${dayKey(day)}`];
  const rest = shown.length > 0 && shown.length < sessions ? [`- … ${grouped(sessions - shown.length)} more`] : [];
  const lines = [...shown.flatMap((work) => workLines(work, home)), ...rest];
  return [
    ...heading,
    `### ${safeLine(project) || "No project"} (${counted(sessions, "session")}, ${counted(prompts, "prompt")})`,
    ...(lines.length > 0 ? [lines.join("\n")] : []),
  ];
}

export function totalsOf(works: readonly Work[]) {
  return {
    sessions: new Set(works.map(({ session }) => session.key)).size,
    projects: new Set(works.map(({ project }) => project)).size,
    prompts: promptsIn(works),
  };
}

export function fitPeriod(works: readonly Work[], home: string, budget = PERIOD_BUDGET): Fitted<Group[]> {
  const ordered = works.toSorted(
    (a, b) =>
      a.day - b.day ||
      Number(a.project > b.project) - Number(a.project < b.project) ||
      a.session.createdAt - b.session.createdAt,
  );
  const groups = [...groupBy(ordered, ({ day, project }) => `${day} ${project}`).values()];
  const busiest = ordered.toSorted((a, b) => b.prompts - a.prompts || b.day - a.day);
  const [from, to] = [ordered[0], ordered.at(-1)].map((work) => dayKey(work?.day ?? 0));
  const { sessions, projects, prompts } = totalsOf(works);
  const heading = [
    `# ${from === to ? to : `${from} to ${to}`}`,
    `${counted(sessions, "session")} in ${counted(projects, "project")}, ${counted(prompts, "prompt")}.`,
  ];
  return fitted(
    budget,
    (room) => groupsWithin(groups, busiest, room),
    (shown) =>
      [
        ...heading,
        ...(shown.length < groups.length ? ["Earlier or smaller work does not fit in the budget."] : []),
        ...shown.flatMap((group, i) => groupBlocks(group, shown[i - 1], home)),
      ].join("\n\n"),
  );
}
