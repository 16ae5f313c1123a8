/** Steps that the listings of several agents share. */
import { asNumber, asText, asTime } from "../../model/json.ts";
import type { LiveSession, SessionFacts } from "../../model/session.ts";
import type { Source } from "../agent.ts";
import { isRunning } from "./processes.ts";
import type { TrackedFs } from "./tracked-fs.ts";

export const listSubfolders = (folder: string, disk: TrackedFs) => disk.list(folder).filter(({ isFolder }) => isFolder);

/** The facts become part of the fingerprint, so that the source is read again when they change. */
export function attachFacts(source: Source, facts: SessionFacts): Source {
  return { ...source, facts, fingerprint: `${source.fingerprint} ${JSON.stringify(facts)}` };
}

/** Parses an agent's record of an open session. Such a record outlives a process that was killed. */
export function parseLiveSession(session: unknown, owner: unknown, since: unknown, hidden = false): LiveSession[] {
  const [id, pid] = [asText(session), asNumber(owner)];
  return id && pid && (hidden || isRunning(pid)) ? [{ id, pid, state: "loaded", since: asTime(since) }] : [];
}
