/** Says why a file or folder is, or is not, listed. */
import { getAgent, listAgentRefs } from "../../agents/roots.ts";
import { resolveExistingLinks } from "../../config/real-path.ts";
import { isSameFolder } from "../../config/same-folder.ts";
import { isWithin } from "../../model/paths.ts";
import type { Session } from "../../model/session.ts";
import type { Examination } from "./examination.ts";
import { collectKnownPaths, type KnownPath, type PathVerdict } from "./known-paths.ts";
import { type SuggestedSetting, suggestSetting } from "./suggest-setting.ts";
import { classifyUnlistedPath, findReadFailure } from "./unlisted-path.ts";

export type SessionReference = Readonly<{
  id: string;
  title: string;
  path: string;
  cwd: string | null;
  parent_id: string | null;
}>;

export type FileExplanation = Readonly<{
  path: string;
  verdict: PathVerdict;
  ok: boolean;
  agent: string | null;
  agent_name: string | null;
  /** The session that the file holds, belongs to or duplicates. */
  session: SessionReference | null;
  forgotten_id: string | null;
  /** The error from reading the file. For `unchecked`, the problem that must be fixed first. */
  reason: string | null;
  /** The setting that would list it. */
  add: SuggestedSetting | null;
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
const PROBLEMS: readonly PathVerdict[] = [
  "unreadable",
  "not_regular",
  "passed_over",
  "outside",
  "missing",
  "unchecked",
];

function toSessionReference({ id, title, path, cwd, parentId }: Session): SessionReference {
  return { id, title, path, cwd, parent_id: parentId };
}

function explainEntry({ path, verdict, agent, session, id, reason }: KnownPath, exam: Examination): FileExplanation {
  const { blocker, context, unread } = exam;
  const named = listAgentRefs(context.settings).find((each) => each.agent === agent);
  const toFix = blocker && [blocker.path, blocker.message].filter(Boolean).join(": ");
  // When a file becomes unreadable, its session stays listed as it was last read.
  const isStale = reason !== undefined && unread.some((failure) => failure.path === path);
  return {
    path,
    verdict,
    ok: !PROBLEMS.includes(verdict) && !isStale,
    agent: agent ?? null,
    agent_name: named ? getAgent(named).name : null,
    session: session ? toSessionReference(session) : null,
    forgotten_id: id ?? null,
    reason: (verdict === "unchecked" ? toFix : reason) ?? null,
    add: null,
  };
}

function countRanIn(path: string, { sessions }: Examination): number {
  const isHere = (folder: string | null) => folder !== null && isSameFolder(folder, path);
  return (sessions ?? []).filter((each) => !each.subagent && [each.cwd, ...each.otherFolders].some(isHere)).length;
}

export function explainPath(path: string, exam: Examination, named: readonly string[] | undefined): Explanation {
  const [knownPaths, real] = [collectKnownPaths(exam), resolveExistingLinks(path)];
  const known = knownPaths.get(real);
  if (known) {
    const readFailure = known.verdict === "kept" || known.verdict === "forgotten" ? undefined : findReadFailure(path);
    const lost = readFailure?.verdict === "unreadable" && !known.reason;
    return { ...explainEntry(known, exam), path, ...(lost ? { ok: false, reason: readFailure.reason ?? null } : {}) };
  }

  const inside = [...knownPaths].flatMap(([place, entry]) =>
    isWithin(place, real) || isWithin(entry.path, path) ? entry : [],
  );
  const ranHere = countRanIn(path, exam);
  if (!exam.blocker && inside.length + ranHere > 0) {
    const contents = inside.map((entry) => explainEntry(entry, exam)).sort((a, b) => (a.path < b.path ? -1 : 1));
    return { path, verdict: "holds", ok: contents.every(({ ok }) => ok), ran_here: ranHere, contents };
  }

  const unlisted = explainEntry(classifyUnlistedPath(path, exam), exam);
  if (unlisted.verdict !== "outside") return unlisted;
  return { ...unlisted, add: suggestSetting(path, exam.context.host, named) ?? null };
}
