/** Collects every path that `ah` knows about, with a verdict for each. */
import { NOT_REGULAR } from "../../agents/shared/tracked-fs.ts";
import { vaultFolder } from "../../config/context.ts";
import { resolved } from "../../config/real-path.ts";
import { type Session, sourceKeyOf } from "../../model/session.ts";
import { isKept } from "../../sync/kept-sources.ts";
import type { Listed } from "../../sync/scan.ts";
import { forgottenSessions } from "../../vault/forgotten.ts";
import type { Examination } from "./examination.ts";

export type Verdict =
  | "listed"
  | "subagent"
  | "hidden"
  | "kept"
  | "side_file"
  | "duplicate"
  | "empty"
  | "forgotten"
  | "disabled"
  | "unreadable"
  | "not_regular"
  | "passed_over"
  | "outside"
  | "missing"
  | "unchecked";

/** `id` is set for a forgotten session. `reason` is the error from reading the file. */
export type Entry = Readonly<{
  path: string;
  verdict: Verdict;
  agent?: string;
  session?: Session;
  id?: string;
  reason?: string;
}>;

function verdictOn({ kept, hidden, subagent }: Session): Verdict {
  if (kept) return "kept";
  if (hidden) return "hidden";
  return subagent ? "subagent" : "listed";
}

function sourceEntries({ root, sources }: Listed, { sessions, needs }: Examination): Entry[] {
  const { agent } = root;
  const own = sessions?.filter((session) => session.agent === agent && session.root === root.path);
  const byKey = new Map(own?.map((session) => [sourceKeyOf(session), session]));
  return sources.flatMap((source): Entry[] => {
    const { path, others = [] } = source;
    const session = byKey.get(source.key);
    if (!session && isKept(source)) return [];
    if (!session) return [path, ...others].map((each) => ({ path: each, agent, verdict: own ? "empty" : "unchecked" }));
    const sides = [...others, ...(needs.get(session.row) ?? [])];
    return sides.map((side) => ({ path: side, agent, verdict: "side_file", session }));
  });
}

function forgottenEntries({ context, obstacle }: Examination): Entry[] {
  const forgotten = obstacle ? [] : forgottenSessions(vaultFolder(context));
  const ids = new Map(forgotten.flatMap(({ id, paths, top }) => (paths.includes(top) ? [[top, id]] : [])));
  return forgotten.flatMap(({ agent, paths, top }) =>
    paths.map((path): Entry => ({ path, agent, verdict: "forgotten", id: ids.get(top) })),
  );
}

/** Keyed by real path. If a path has several entries, the most informative one wins. */
export function ledgerOf(exam: Examination): Map<string, Entry> {
  const reasons = new Map([...exam.flawed, ...exam.unread].map(({ path, reason }) => [path, reason]));
  const ofSources = exam.surveys.flatMap((survey) => sourceEntries(survey, exam));
  const entries: Entry[] = [
    ...ofSources.filter(({ verdict }) => verdict !== "side_file"),
    ...ofSources.filter(({ verdict }) => verdict === "side_file"),
    ...forgottenEntries(exam),
    ...exam.unread.map(
      (failure): Entry => ({ ...failure, verdict: failure.reason === NOT_REGULAR ? "not_regular" : "unreadable" }),
    ),
    ...(exam.sessions ?? []).map((session) => {
      const { path, agent } = session;
      return { path, agent, verdict: verdictOn(session), session, reason: reasons.get(path) };
    }),
  ];
  return new Map(entries.map((entry) => [resolved(entry.path), entry]));
}
