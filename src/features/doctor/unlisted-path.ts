/** Works out why a path that `ah` knows nothing about is not listed. */
import { accessSync, constants, lstatSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { listRootLocations } from "../../agents/root-sources.ts";
import { listAgentRefs, listAgentRoots } from "../../agents/roots.ts";
import { isDatabaseName } from "../../agents/shared/tracked-fs.ts";
import type { Context } from "../../config/context.ts";
import { resolveExistingLinks } from "../../config/real-path.ts";
import { getAgentSettings } from "../../config/settings.ts";
import { findSessionBackup } from "../../history/backups.ts";
import { getBaseName, isWithin } from "../../model/paths.ts";
import type { Session } from "../../model/session.ts";
import { describeError, getErrorCode } from "../../model/user-error.ts";
import type { Examination } from "./examination.ts";
import type { KnownPath } from "./known-paths.ts";

/** Finds the agent, enabled or not, whose folders contain the path. */
function findOwningAgent(path: string, { host, settings }: Context): string | undefined {
  const real = resolveExistingLinks(path);
  const holds = (place: string) => isWithin(path, place) || isWithin(real, resolveExistingLinks(place));
  return listAgentRefs(settings).find((named) =>
    listAgentRoots(named, host, settings).some(
      (root) => !root.patterns && [root.path, ...listRootLocations(root)].some(holds),
    ),
  )?.agent;
}

/** Finds the session whose backup contains the file, as a side file or an earlier version of the main one. */
function findBackedUpSession(path: string, { context, sessions }: Examination): Session | undefined {
  const holds = (session: Session) => {
    try {
      return findSessionBackup(context, session)?.copies.some(({ files }) => files.some((file) => file.path === path));
    } catch {
      return false;
    }
  };
  return sessions?.find((session) => isWithin(path, dirname(session.path)) && holds(session));
}

/** Finds the same session listed from another file, because its agent moved, copied, compressed or converted it. */
function findDuplicateSession(path: string, { sessions }: Examination): Session | undefined {
  const getStem = (file: string) => getBaseName(file).replace(/(\.jsonl?)?(\.zst)?$/, "");
  const stem = getStem(path);
  if (stem === getBaseName(path) && !isDatabaseName(path)) return undefined;
  return sessions?.find(({ id, path: file }) => id === stem || (getStem(file) === stem && path.includes(id)));
}

/** Returns the reason why the path cannot be read, if there is one. */
export function findReadFailure(path: string): KnownPath | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile() && !stats.isDirectory()) return { path, verdict: "not_regular" };
    accessSync(path, constants.R_OK);
    return undefined;
  } catch (error) {
    const code = getErrorCode(error);
    if (code !== "ENOENT" && code !== "ENOTDIR") return { path, verdict: "unreadable", reason: describeError(error) };
    const isLink = code === "ENOENT" && lstatSync(path, { throwIfNoEntry: false }) !== undefined;
    return isLink ? { path, verdict: "unreadable", reason: "a broken link" } : { path, verdict: "missing" };
  }
}

export function classifyUnlistedPath(path: string, exam: Examination): KnownPath {
  const { context } = exam;
  const agent = findOwningAgent(path, context);
  const duplicate = findDuplicateSession(path, exam);
  const failure = findReadFailure(path);
  if (exam.blocker && failure?.verdict !== "not_regular") return { path, agent, verdict: "unchecked" };
  if (failure?.verdict === "missing") {
    const backedUp = findBackedUpSession(path, exam);
    if (duplicate) return { path, agent: duplicate.agent, verdict: "missing", session: duplicate };
    return backedUp ? { path, agent: backedUp.agent, verdict: "kept", session: backedUp } : { ...failure, agent };
  }
  if (failure) return { ...failure, agent };
  if (agent && getAgentSettings(context.settings, agent).disabled) return { path, agent, verdict: "disabled" };
  if (duplicate && duplicate.agent === agent) return { path, agent, verdict: "duplicate", session: duplicate };
  return { path, agent, verdict: agent ? "passed_over" : "outside", session: duplicate };
}
