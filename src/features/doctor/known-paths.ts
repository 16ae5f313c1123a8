/** Collects every path that `ah` knows about, with a verdict for each. */
import { NOT_REGULAR } from "../../agents/shared/tracked-fs.ts";
import { getVaultFolder } from "../../config/context.ts";
import { resolveExistingLinks } from "../../config/real-path.ts";
import { getSourceKey, type Session } from "../../model/session.ts";
import type { RootListing } from "../../sync/scan.ts";
import { isVaultOnly } from "../../sync/vault-sources.ts";
import { readForgottenSessions } from "../../vault/forgotten.ts";
import type { Examination } from "./examination.ts";

export type PathVerdict =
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
export type KnownPath = Readonly<{
  path: string;
  verdict: PathVerdict;
  agent?: string;
  session?: Session;
  id?: string;
  reason?: string;
}>;

function getVerdict({ kept, hidden, subagent }: Session): PathVerdict {
  if (kept) return "kept";
  if (hidden) return "hidden";
  return subagent ? "subagent" : "listed";
}

function listSourcePaths({ root, sources }: RootListing, { sessions, needs }: Examination): KnownPath[] {
  const { agent } = root;
  const own = sessions?.filter((session) => session.agent === agent && session.root === root.path);
  const byKey = new Map(own?.map((session) => [getSourceKey(session), session]));
  return sources.flatMap((source): KnownPath[] => {
    const { path, others = [] } = source;
    const session = byKey.get(source.key);
    if (!session && isVaultOnly(source)) return [];
    if (!session) return [path, ...others].map((each) => ({ path: each, agent, verdict: own ? "empty" : "unchecked" }));
    const sides = [...others, ...(needs.get(session.row) ?? [])];
    return sides.map((side) => ({ path: side, agent, verdict: "side_file", session }));
  });
}

function listForgottenPaths({ context, blocker }: Examination): KnownPath[] {
  const forgotten = blocker ? [] : readForgottenSessions(getVaultFolder(context));
  const ids = new Map(forgotten.flatMap(({ id, paths, top }) => (paths.includes(top) ? [[top, id]] : [])));
  return forgotten.flatMap(({ agent, paths, top }) =>
    paths.map((path): KnownPath => ({ path, agent, verdict: "forgotten", id: ids.get(top) })),
  );
}

/** Keyed by real path. If a path has several entries, the most informative one wins. */
export function collectKnownPaths(exam: Examination): Map<string, KnownPath> {
  const reasons = new Map([...exam.flawed, ...exam.unread].map(({ path, reason }) => [path, reason]));
  const ofSources = exam.scans.flatMap((scan) => listSourcePaths(scan, exam));
  const entries: KnownPath[] = [
    ...ofSources.filter(({ verdict }) => verdict !== "side_file"),
    ...ofSources.filter(({ verdict }) => verdict === "side_file"),
    ...listForgottenPaths(exam),
    ...exam.unread.map(
      (failure): KnownPath => ({ ...failure, verdict: failure.reason === NOT_REGULAR ? "not_regular" : "unreadable" }),
    ),
    ...(exam.sessions ?? []).map((session) => {
      const { path, agent } = session;
      return { path, agent, verdict: getVerdict(session), session, reason: reasons.get(path) };
    }),
  ];
  return new Map(entries.map((entry) => [resolveExistingLinks(entry.path), entry]));
}
