/** Grades the evidence that links each session to a change. */

import { dropCopiedItems } from "../../history/copied-calls.ts";
import { getFirstOwnEntry } from "../../history/entries.ts";
import type { Session } from "../../model/session.ts";
import { HOUR } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { findLastActivity, listGitCommands } from "../../store/traces.ts";
import type { Commit } from "../../system/git-output.ts";
import { type EditMatch, FileVersion } from "./authorship.ts";
import type { Checkouts } from "./checkouts.ts";
import { CLOCK_SLACK, didMakeCommit, mayCommit } from "./commit-calls.ts";
import { type FileEdit, findFileEdits, getEditTime, readCallStep, readEditDiff } from "./edits.ts";
import type { ChangeOrigin, OriginFile } from "./origins.ts";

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
function isTimely(edit: FileEdit, since: number, commit: Commit | null): boolean {
  const [first, last] = [getEditTime(edit), edit.at ?? edit.session.modifiedAt];
  return last > since && (!commit || first <= commit.authoredAt + CLOCK_SLACK || last >= commit.committedAt - HOUR);
}

/** Short lines and imports often match by chance, so the time and the rest of the change must also agree. */
function showsAuthor(match: EditMatch, timely: boolean, isRecent: boolean): boolean {
  const { isDistinctive, isMostOfEdit, isMostOfChange } = match;
  // If the change holds only a little of an older edit, that edit went into an earlier commit and was reused.
  if (isDistinctive) return timely || isMostOfEdit || isMostOfChange;
  return isMostOfEdit && [timely, isRecent, isMostOfChange].filter(Boolean).length >= 2;
}

async function gradeEdits(history: History, origin: ChangeOrigin, file: OriginFile, edits: FileEdit[], since: number) {
  const { commit, lines: asked } = origin;
  const { diff: wholeDiff, lacksPast } = await file.wholeDiff();
  const masked = wholeDiff.split("\n").map((text) => history.mask(text));
  const version = new FileVersion(masked.join("\n"));
  const isWanted = (number: number) => asked?.has(number) ?? version.isNew(number);
  const claimed = new Set<string>();
  const authors = new Set<Session>();
  const matches = dropCopiedItems(
    edits.map((edit) => ({ edit, timely: isTimely(edit, since, commit), ...readEditDiff(history, edit) })),
    ({ edit, diff }) => ({ ...edit, text: diff }),
  ).map((each) => {
    const lines = version.findWrittenLines(each.diff);
    const own = [...lines.keys()].filter((number) => version.isNew(number) || asked?.has(number));
    // Writing a file whole repeats its old lines, which belong to the match though they are not new.
    const match = version.weighMatch(each.diff, each.whole && each.timely ? [...lines.keys()] : own);
    const isRecent = commit ? getEditTime(each.edit) >= commit.authoredAt - SHORTLY_BEFORE : each.timely;
    // Without the previous version, every line looks new, so only the time can decide.
    const isAuthor = own.length > 0 && (each.timely || !lacksPast) && showsAuthor(match, each.timely, isRecent);
    if (isAuthor) authors.add(each.edit.session);
    return { ...each, lines, isAuthor, isDistinctive: match.isDistinctive && !lacksPast };
  });
  // Edits made at the expected time take priority over others.
  return matches
    .sort((a, b) => +b.timely - +a.timely)
    .flatMap(({ edit, timely, diff, whole, lines, isAuthor, isDistinctive }): Clue[] => {
      const toKey = (number: number) => `${number}:${edit.recorded}`;
      // Rewriting a whole file repeats the lines that it already had.
      const isCounted = (number: number) => isWanted(number) && !((whole || !timely) && claimed.has(toKey(number)));
      const isCredited = isAuthor || ((timely || isDistinctive) && authors.has(edit.session));
      const written = new Map(isCredited ? [...lines].filter(([number]) => isCounted(number)) : []);
      for (const number of written.keys()) claimed.add(toKey(number));
      const clue = { session: edit.session, entry: edit.entry, file: file.path, diff };
      if (written.size > 0) return [{ ...clue, grade: "wrote", written }];
      return edit.sure && timely ? [{ ...clue, grade: "edited" }] : [];
    });
}

async function findEditClues(history: History, checkouts: Checkouts, origin: ChangeOrigin): Promise<Clue[]> {
  const end = (origin.commit?.committedAt ?? Number.POSITIVE_INFINITY) + CLOCK_SLACK;
  const listNames = ({ path, oldPath }: OriginFile) => [path, oldPath];
  const alone = origin.files.length === 1 ? await origin.files[0]?.readPast() : undefined;
  const edits = findFileEdits(history, checkouts, alone?.names ?? origin.files.flatMap(listNames), end);
  const clues: Clue[][] = [];
  for (const file of origin.files) {
    const own = [...new Set(alone?.names ?? listNames(file))].flatMap((name) => edits.get(name) ?? []);
    own.sort((a, b) => getEditTime(a) - getEditTime(b) || a.entry - b.entry);
    if (own.length > 0)
      clues.push(await gradeEdits(history, origin, file, own, (alone ?? (await file.readPast())).since));
  }
  return clues.flat();
}

function listSessionsOpenAt(history: History, time: number): Session[] {
  return history.catalog.sessions.filter(
    ({ createdAt, modifiedAt }) => createdAt <= time + RECENTLY && modifiedAt >= time - RECENTLY,
  );
}

function findCommitClues(history: History, commit: Commit): Clue[] {
  const facts = { ...commit, subject: history.mask(commit.subject) };
  const open = [commit.authoredAt, commit.committedAt].flatMap((time) => listSessionsOpenAt(history, time));
  const found = [...new Set(open)].flatMap((session) =>
    listGitCommands(history.index, session.row).flatMap(([entry, command]) => {
      const call =
        mayCommit(command) && entry >= getFirstOwnEntry(history, session) && readCallStep(history, session, entry);
      return call && didMakeCommit(call, facts) ? [{ session, entry, at: call.at, text: command }] : [];
    }),
  );
  return dropCopiedItems(found, (each) => each).map(({ session, entry }) => ({ grade: "committed", session, entry }));
}

function findTimeClues(history: History, checkouts: Checkouts, { authoredAt }: Commit): Clue[] {
  return listSessionsOpenAt(history, authoredAt).flatMap((session): Clue[] => {
    const from = getFirstOwnEntry(history, session);
    const entry = findLastActivity(history.index, session.row, from, authoredAt - RECENTLY, authoredAt + CLOCK_SLACK);
    return entry !== null && checkouts.hasSession(session) ? [{ grade: "time", session, entry }] : [];
  });
}

/** Weak evidence is returned only if there is nothing better. */
export async function findClues(history: History, checkouts: Checkouts, origin: ChangeOrigin): Promise<Clue[]> {
  const { commit, lines } = origin;
  const edits = await findEditClues(history, checkouts, origin);
  const writes = edits.filter(({ grade }) => grade === "wrote");
  const best = lines && writes.length > 0 ? writes : edits;
  const clues = commit ? [...best, ...findCommitClues(history, commit)] : best;
  return clues.length === 0 && commit ? findTimeClues(history, checkouts, commit) : clues;
}
