/** Works out why a path that `ah` knows nothing about is not listed. */
import { accessSync, constants, lstatSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { placesOf } from "../../agents/root-sources.ts";
import { namedAgents, rootsOfAgent } from "../../agents/roots.ts";
import { isDatabaseName } from "../../agents/shared/tracked-fs.ts";
import type { Context } from "../../config/context.ts";
import { resolved } from "../../config/real-path.ts";
import { agentSettings } from "../../config/settings.ts";
import { shelvedOf } from "../../history/copies.ts";
import { isWithin, lastName } from "../../model/paths.ts";
import type { Session } from "../../model/session.ts";
import { errorCode, reasonOf } from "../../model/user-error.ts";
import type { Examination } from "./examination.ts";
import type { Entry } from "./ledger.ts";

/** Finds the agent, enabled or not, whose folders contain the path. */
function ownerOf(path: string, { host, settings }: Context): string | undefined {
  const real = resolved(path);
  const holds = (place: string) => isWithin(path, place) || isWithin(real, resolved(place));
  return namedAgents(settings).find((named) =>
    rootsOfAgent(named, host, settings).some((root) => !root.patterns && [root.path, ...placesOf(root)].some(holds)),
  )?.agent;
}

/** Finds the session whose backup contains the file, as a side file or an earlier version of the main one. */
function keeperOf(path: string, { context, sessions }: Examination): Session | undefined {
  const holds = (session: Session) => {
    try {
      return shelvedOf(context, session)?.copies.some(({ files }) => files.some((file) => file.path === path));
    } catch {
      return false;
    }
  };
  return sessions?.find((session) => isWithin(path, dirname(session.path)) && holds(session));
}

/** Finds the same session listed from another file, because its agent moved, copied, compressed or converted it. */
function twinOf(path: string, { sessions }: Examination): Session | undefined {
  const stemOf = (file: string) => lastName(file).replace(/(\.jsonl?)?(\.zst)?$/, "");
  const stem = stemOf(path);
  if (stem === lastName(path) && !isDatabaseName(path)) return undefined;
  return sessions?.find(({ id, path: file }) => id === stem || (stemOf(file) === stem && path.includes(id)));
}

/** Returns the reason why the path cannot be read, if there is one. */
export function hindranceAt(path: string): Entry | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile() && !stats.isDirectory()) return { path, verdict: "not_regular" };
    accessSync(path, constants.R_OK);
    return undefined;
  } catch (error) {
    const code = errorCode(error);
    if (code !== "ENOENT" && code !== "ENOTDIR") return { path, verdict: "unreadable", reason: reasonOf(error) };
    const isLink = code === "ENOENT" && lstatSync(path, { throwIfNoEntry: false }) !== undefined;
    return isLink ? { path, verdict: "unreadable", reason: "a broken link" } : { path, verdict: "missing" };
  }
}

export function strangerAt(path: string, exam: Examination): Entry {
  const { context } = exam;
  const [agent, twin, hindrance] = [ownerOf(path, context), twinOf(path, exam), hindranceAt(path)];
  if (exam.obstacle && hindrance?.verdict !== "not_regular") return { path, agent, verdict: "unchecked" };
  if (hindrance?.verdict === "missing") {
    const keeper = keeperOf(path, exam);
    if (twin) return { path, agent: twin.agent, verdict: "missing", session: twin };
    return keeper ? { path, agent: keeper.agent, verdict: "kept", session: keeper } : { ...hindrance, agent };
  }
  if (hindrance) return { ...hindrance, agent };
  if (agent && agentSettings(context.settings, agent).disabled) return { path, agent, verdict: "disabled" };
  if (twin && twin.agent === agent) return { path, agent, verdict: "duplicate", session: twin };
  return { path, agent, verdict: agent ? "passed_over" : "outside", session: twin };
}
