/** Grades the evidence that links each session to a change. */

import { keepFirstHolder } from "../../history/first-holder.ts";
import type { Session } from "../../model/session.ts";
import { HOUR } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { gitCommands, lastActivity } from "../../store/traces.ts";
import type { Commit } from "../../system/git-output.ts";
import { type Match, Version } from "./authorship.ts";
import type { Checkouts } from "./checkouts.ts";
import { CLOCK_SLACK, madeCommit, mayCommit } from "./commit-calls.ts";
import { callAt, changeOf, type Edit, editsOf, firstEntry, timeOf } from "./edits.ts";
import type { Origin, OriginFile } from "./origins.ts";

/** Strongest first. `mentioned` is for words, and ties a session to no commit. */
export const GRADES = ["wrote", "committed", "edited", "time", "mentioned"] as const;
type Grade = (typeof GRADES)[number];

/** One step that ties a session to a change. `written` maps lines of the file to rows of `diff`. */
export type Clue = Readonly<{
  grade: Grade;
  session: Session;
  entry: number;
  file?: string;
  diff?: string;
  written?: ReadonlyMap<number, number>;
}>;

const RECENTLY = HOUR / 2;
const SHORTLY_BEFORE = 48 * HOUR;

/** Whether the edit came between the file's previous commit and this one, or shortly before this one was amended. */
function isTimely(edit: Edit, since: number, commit: Commit | null): boolean {
  const [first, last] = [timeOf(edit), edit.at ?? edit.session.modifiedAt];
  return last > since && (!commit || first <= commit.authoredAt + CLOCK_SLACK || last >= commit.committedAt - HOUR);
}

/** Short lines and imports often match by chance, so the time and the rest of the change must also agree. */
function showsAuthor(
  { isDistinctive, isMostOfEdit, isMostOfChange }: Match,
  timely: boolean,
  isRecent: boolean,
): boolean {
  // If the change holds only a little of an older edit, that edit went into an earlier commit and was reused.
  if (isDistinctive) return timely || isMostOfEdit || isMostOfChange;
  return isMostOfEdit && [timely, isRecent, isMostOfChange].filter(Boolean).length >= 2;
}

async function fileClues(history: History, origin: Origin, file: OriginFile, edits: Edit[], since: number) {
  const { commit, line } = origin;
  const { diff: wholeDiff, lacksPast } = await file.wholeDiff();
  const version = new Version(
    wholeDiff
      .split("\n")
      .map((text) => history.mask(text))
      .join("\n"),
  );
  const wanted = (number: number) => (line === undefined ? version.isNew(number) : number === line);
  const claimed = new Set<string>();
  const authors = new Set<Session>();
  const matches = keepFirstHolder(
    edits.map((edit) => ({ edit, timely: isTimely(edit, since, commit), ...changeOf(history, edit) })),
    ({ edit, diff }) => ({ ...edit, text: diff }),
  ).map((each) => {
    const lines = version.writtenBy(each.diff);
    const own = [...lines.keys()].filter((number) => version.isNew(number) || number === line);
    // Writing a file whole repeats its old lines, which belong to the match though they are not new.
    const match = version.weighMatch(each.diff, each.whole && each.timely ? [...lines.keys()] : own);
    const isRecent = commit ? timeOf(each.edit) >= commit.authoredAt - SHORTLY_BEFORE : each.timely;
    // Without the previous version, every line looks new, so only the time can decide.
    const isAuthor = own.length > 0 && (each.timely || !lacksPast) && showsAuthor(match, each.timely, isRecent);
    if (isAuthor) authors.add(each.edit.session);
    return { ...each, lines, isAuthor, isDistinctive: match.isDistinctive && !lacksPast };
  });
  // Edits made at the expected time take priority over others.
  return matches
    .sort((a, b) => +b.timely - +a.timely)
    .flatMap(({ edit, timely, diff, whole, lines, isAuthor, isDistinctive }): Clue[] => {
      const keyOf = (number: number) => `${number}:${edit.recorded}`;
      // Rewriting a whole file repeats the lines that it already had.
      const counts = (number: number) => wanted(number) && !((whole || !timely) && claimed.has(keyOf(number)));
      const isCredited = isAuthor || ((timely || isDistinctive) && authors.has(edit.session));
      const written = new Map(isCredited ? [...lines].filter(([number]) => counts(number)) : []);
      for (const number of written.keys()) claimed.add(keyOf(number));
      const clue = { session: edit.session, entry: edit.entry, file: file.path, diff };
      if (written.size > 0) return [{ ...clue, grade: "wrote", written }];
      return edit.sure && timely ? [{ ...clue, grade: "edited" }] : [];
    });
}

async function editClues(history: History, checkouts: Checkouts, origin: Origin): Promise<Clue[]> {
  const end = (origin.commit?.committedAt ?? Number.POSITIVE_INFINITY) + CLOCK_SLACK;
  const namesOf = ({ path, oldPath }: OriginFile) => [path, oldPath];
  const alone = origin.files.length === 1 ? await origin.files[0]?.past() : undefined;
  const edits = editsOf(history, checkouts, alone?.names ?? origin.files.flatMap(namesOf), end);
  const clues: Clue[][] = [];
  for (const file of origin.files) {
    const own = [...new Set(alone?.names ?? namesOf(file))].flatMap((name) => edits.get(name) ?? []);
    own.sort((a, b) => timeOf(a) - timeOf(b) || a.entry - b.entry);
    if (own.length > 0) clues.push(await fileClues(history, origin, file, own, (alone ?? (await file.past())).since));
  }
  return clues.flat();
}

function openAt(history: History, time: number): Session[] {
  return history.catalog.sessions.filter(
    ({ createdAt, modifiedAt }) => createdAt <= time + RECENTLY && modifiedAt >= time - RECENTLY,
  );
}

function commitClues(history: History, commit: Commit): Clue[] {
  const facts = { ...commit, subject: history.mask(commit.subject) };
  const found = [...new Set([...openAt(history, commit.authoredAt), ...openAt(history, commit.committedAt)])].flatMap(
    (session) =>
      gitCommands(history.index, session.row).flatMap(([entry, command]) => {
        const call = mayCommit(command) && entry >= firstEntry(history, session) && callAt(history, session, entry);
        return call && madeCommit(call, facts) ? [{ session, entry, at: call.at, text: command }] : [];
      }),
  );
  return keepFirstHolder(found, (each) => each).map(({ session, entry }) => ({ grade: "committed", session, entry }));
}

function timeClues(history: History, checkouts: Checkouts, { authoredAt }: Commit): Clue[] {
  return openAt(history, authoredAt).flatMap((session): Clue[] => {
    const from = firstEntry(history, session);
    const entry = lastActivity(history.index, session.row, from, authoredAt - RECENTLY, authoredAt + CLOCK_SLACK);
    return entry !== null && checkouts.holds(session) ? [{ grade: "time", session, entry }] : [];
  });
}

/** Weak evidence is returned only if there is nothing better. */
export async function cluesTo(history: History, checkouts: Checkouts, origin: Origin): Promise<Clue[]> {
  const { commit, line } = origin;
  const edits = await editClues(history, checkouts, origin);
  const writes = edits.filter(({ grade }) => grade === "wrote");
  const clues = [
    ...(line !== undefined && writes.length > 0 ? writes : edits),
    ...(commit ? commitClues(history, commit) : []),
  ];
  return clues.length === 0 && commit ? timeClues(history, checkouts, commit) : clues;
}
