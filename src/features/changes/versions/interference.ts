/** Finds what else happened between two moments at which a file was known. */
import { isInFolder } from "../../../config/same-folder.ts";
import type { Interference } from "../../../insights/file-versions.ts";
import { judgeCommand } from "../../../insights/shell/rewrites.ts";
import { memoize } from "../../../model/memoize.ts";
import type { Session } from "../../../model/session.ts";
import type { SessionTree } from "../../../search/catalog.ts";
import type { History } from "../../../search/history.ts";
import { createShellSetting } from "../../../search/shell-setting.ts";
import { type CallRecord, readCallRecords } from "../../../store/call-records.ts";
import { createRewoundTest } from "../../../store/calls.ts";
import { TEXT_KIND } from "../../../store/text-kinds.ts";
import { findLastPrompt } from "../../../store/traces.ts";

/** A call, or with no `entry` a moment between calls. `path` is the file's path as the session had it. */
export type Origin = Readonly<{ session: Session; entry?: number; at: number; path: string }>;

/** After a longer pause, a person or a program has often changed the file. */
const LONGEST_PAUSE_MS = 3_600_000;

export function createInterferenceFinder(history: History): (from: Origin, to: Origin) => Interference {
  const { catalog, index, unmaskedTexts: texts } = history;
  const everyone = [...catalog.sessions, ...catalog.withheld];
  const listContemporaries = memoize(({ members }: SessionTree) => {
    const start = Math.min(...members.map(({ createdAt }) => createdAt)) - LONGEST_PAUSE_MS;
    const end = Math.max(...members.map(({ modifiedAt }) => modifiedAt)) + LONGEST_PAUSE_MS;
    return { start, end, sessions: everyone.filter((each) => each.createdAt <= end && each.modifiedAt >= start) };
  });
  const listCommands = memoize((session: Session) => readCallRecords(index, [session.row], { commandHolds: [""] }));
  const getRewoundTest = memoize((session: Session) => createRewoundTest(history.index, session));
  const isRewound = ({ session, entry }: Origin) => entry !== undefined && getRewoundTest(session)(entry);
  const findTurn = ({ session, entry, at }: Origin) =>
    findLastPrompt(index, session.row, entry ?? session.entryCount, entry === undefined ? at : null);

  return (from, to) => {
    // Between two sessions, people edit, pull and change branches.
    const [before, after] = [from, to].map(({ session }) => catalog.getTree(session).session.key);
    if (before !== after || to.at - from.at > LONGEST_PAUSE_MS) return "unseen";
    const isOneSession = from.session === to.session;
    const isOneTurn = isOneSession && findTurn(from) === findTurn(to);
    // The record does not show whether a rewind put the files back.
    if (isRewound(from) && !isOneTurn) return "unseen";
    const [first, last] = isOneSession ? [from.entry, to.entry] : [];
    const verdicts = new Set<Interference>(isOneTurn ? [] : ["unlikely"]);
    const judge = (session: Session, line: string, folder: string | null) => {
      const isNear = (place: string | null) =>
        session === to.session || [place, session.cwd].some((each) => each && isInFolder(to.path, each));
      if (!verdicts.has("command"))
        verdicts.add(judgeCommand(line, to.path, createShellSetting(history, session, folder), isNear));
    };
    const near = listContemporaries(catalog.getTree(to.session));
    const others = from.at >= near.start && to.at <= near.end ? near.sessions : everyone;
    for (const session of new Set([from.session, to.session, ...others])) {
      if (verdicts.has("command")) break;
      const isOwn = session === from.session || session === to.session;
      if (!isOwn && (session.createdAt > to.at || session.modifiedAt < from.at)) continue;
      const isBetween = ({ entry, at, result, cause }: CallRecord) => {
        // A user who refuses a command often runs it in another terminal before the next prompt.
        if (cause === "refused" && isOneTurn) return false;
        if (session === from.session && entry === from.entry) return false;
        if (isOwn && first !== undefined && last !== undefined) return entry < last && (result ?? entry) > first;
        return (at ?? session.modifiedAt) >= from.at && (at ?? session.createdAt) <= to.at;
      };
      for (const call of listCommands(session).filter(isBetween)) judge(session, call.command ?? "", call.folder);
    }
    if (verdicts.has("command")) return "command";
    // The user's own shell lines are notices, whose first line is the command.
    for (const session of new Set([from.session, to.session])) {
      const [start, end] = [session === from.session ? from.entry : 0, session === to.session ? to.entry : undefined];
      for (const { entry } of texts.readEntries(session.row, start ?? 0, end ?? session.entryCount, [TEXT_KIND.change]))
        if (entry.type === "notice" && (entry.at ?? from.at) >= from.at && (entry.at ?? to.at) <= to.at)
          judge(session, /^[!$]? ?(.*)/.exec(entry.text ?? "")?.[1] ?? "", null);
    }
    return verdicts.has("command") ? "command" : verdicts.has("unlikely") ? "unlikely" : undefined;
  };
}
