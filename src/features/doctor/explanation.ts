/** Says why a file or folder is, or is not, listed. */
import { agentOf, namedAgents } from "../../agents/roots.ts";
import { resolved } from "../../config/real-path.ts";
import { isSameFolder } from "../../config/same-folder.ts";
import { isWithin } from "../../model/paths.ts";
import type { Session } from "../../model/session.ts";
import { type Addition, additionFor } from "./adding.ts";
import type { Examination } from "./examination.ts";
import { type Entry, ledgerOf, type Verdict } from "./ledger.ts";
import { hindranceAt, strangerAt } from "./unlisted-path.ts";

export type SessionNote = Readonly<{
  id: string;
  title: string;
  path: string;
  cwd: string | null;
  parent_id: string | null;
}>;

export type FileExplanation = Readonly<{
  path: string;
  verdict: Verdict;
  ok: boolean;
  agent: string | null;
  agent_name: string | null;
  /** The session that the file holds, belongs to or duplicates. */
  session: SessionNote | null;
  forgotten_id: string | null;
  /** The error from reading the file. For `unchecked`, the problem that must be fixed first. */
  reason: string | null;
  /** The setting that would list it. */
  add: Addition | null;
}>;

/** Explains a folder, or a file with many sessions. `ran_here` counts the sessions that ran in it. */
export type FolderExplanation = Readonly<{
  path: string;
  verdict: "holds";
  ok: boolean;
  ran_here: number;
  contents: readonly FileExplanation[];
}>;

export type Explanation = FileExplanation | FolderExplanation;

/** Any other verdict means that the file is listed, or is correctly left out. */
const PROBLEMS: readonly Verdict[] = ["unreadable", "not_regular", "passed_over", "outside", "missing", "unchecked"];

const noteOn = ({ id, title, path, cwd, parentId }: Session): SessionNote => ({
  id,
  title,
  path,
  cwd,
  parent_id: parentId,
});

function explained({ path, verdict, agent, session, id, reason }: Entry, exam: Examination): FileExplanation {
  const { obstacle, context, unread } = exam;
  const named = namedAgents(context.settings).find((each) => each.agent === agent);
  const toMend = obstacle && [obstacle.path, obstacle.message].filter(Boolean).join(": ");
  // When a file becomes unreadable, its session stays listed as it was last read.
  const isStale = reason !== undefined && unread.some((failure) => failure.path === path);
  return {
    path,
    verdict,
    ok: !PROBLEMS.includes(verdict) && !isStale,
    agent: agent ?? null,
    agent_name: named ? agentOf(named).name : null,
    session: session ? noteOn(session) : null,
    forgotten_id: id ?? null,
    reason: (verdict === "unchecked" ? toMend : reason) ?? null,
    add: null,
  };
}

function countRanIn(path: string, { sessions }: Examination): number {
  const isHere = (folder: string | null) => folder !== null && isSameFolder(folder, path);
  return (
    sessions?.filter(({ subagent, cwd, otherFolders }) => !subagent && [cwd, ...otherFolders].some(isHere)).length ?? 0
  );
}

export function explain(path: string, exam: Examination, named: readonly string[] | undefined): Explanation {
  const [ledger, real] = [ledgerOf(exam), resolved(path)];
  const known = ledger.get(real);
  if (known) {
    const hindrance = known.verdict === "kept" || known.verdict === "forgotten" ? undefined : hindranceAt(path);
    const lost = hindrance?.verdict === "unreadable" && !known.reason;
    return { ...explained(known, exam), path, ...(lost ? { ok: false, reason: hindrance.reason ?? null } : {}) };
  }

  const inside = [...ledger].flatMap(([place, entry]) =>
    isWithin(place, real) || isWithin(entry.path, path) ? entry : [],
  );
  const ranHere = countRanIn(path, exam);
  if (!exam.obstacle && inside.length + ranHere > 0) {
    const contents = inside.map((entry) => explained(entry, exam)).sort((a, b) => (a.path < b.path ? -1 : 1));
    return { path, verdict: "holds", ok: contents.every(({ ok }) => ok), ran_here: ranHere, contents };
  }

  const stranger = explained(strangerAt(path, exam), exam);
  if (stranger.verdict !== "outside") return stranger;
  return { ...stranger, add: additionFor(path, exam.context.host, named) ?? null };
}
