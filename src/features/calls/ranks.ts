/** Ranks a session's risky commands, using what earlier calls (subagents' too) reveal about the checkout. */

import { IndexedCall } from "../../history/call.ts";
import { parseInvocations } from "../../insights/shell/invocations.ts";
import { groupBy } from "../../model/group-by.ts";
import type { Resumable } from "../../model/resumable.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { readCallRecords, readFileCalls } from "../../store/call-records.ts";
import type { Risk } from "./risks/risks.ts";
import { normalizeRiskPath } from "./risks/scratch.ts";
import { type RiskRank, rankRisk } from "./risks/severity.ts";
import { WORKSPACE_HINTS, Workspace } from "./risks/workspace.ts";

type RiskyCall = Readonly<{ call: IndexedCall; risk: Risk }>;

export const getCallKey = ({ record }: IndexedCall) => `${record.source} ${record.entry}`;

/** Each transcript's calls keep their recorded order, even if their timestamps disagree. */
function listCalls(history: History, top: Session): IndexedCall[] {
  const timed = history.catalog.getTree(top).members.flatMap((member) => {
    let latest = 0;
    return readCallRecords(history.index, [member.row])
      .filter(({ entry }) => member === top || entry >= member.ownFrom)
      .map((record) => {
        latest = Math.max(latest, record.at ?? member.createdAt);
        return { call: new IndexedCall(history, member, record), at: latest };
      });
  });
  return timed.sort((a, b) => a.at - b.at).map(({ call }) => call);
}

/** Replays the calls into the workspace. Before each command, yields the call's key and the command's index. */
function* replayCalls(history: History, top: Session, workspace: Workspace, risky: ReadonlySet<string>) {
  const rows = history.catalog.getTree(top).members.map(({ row }) => row);
  const files = groupBy(readFileCalls(history.index, rows), ([, { source, entry }]) => `${source} ${entry}`);
  for (const call of listCalls(history, top)) {
    const { action, command, failed, cause } = call.record;
    const key = getCallKey(call);
    const change = action === "edit" || action === "write" ? action : undefined;
    if (!failed) for (const [path] of files.get(key) ?? []) workspace.noteFile(path, change);
    if (command === null) continue;
    const wasClean = workspace.isClean;
    const ending = { failed, readOutput: () => call.result?.text ?? "" };
    const matters = risky.has(key) || WORKSPACE_HINTS.some((hint) => command.includes(hint));
    for (const [index, invocation] of (matters ? parseInvocations(command, call.setting) : []).entries()) {
      yield `${key} ${index}`;
      if (!cause) workspace.noteCommand(invocation, ending);
    }
    // Any program may have changed a file since git last looked.
    if (wasClean) workspace.isClean = false;
  }
}

/** `found` are the risks of one session and its subagents. The session is read only if some rank depends on it. */
export function* rankSessionRisks(found: readonly RiskyCall[]): Resumable<(RiskyCall & { rank: RiskRank })[]> {
  const [first] = found;
  if (!first) return [];
  const { history, top } = first.call;
  const project = normalizeRiskPath(top.cwd ?? "", top.cwd ?? "");
  const roots = { project, home: normalizeRiskPath(history.context.host.home, project) };
  const workspace = new Workspace(roots);
  let dependsOnSession = false;
  const getWorkspace = () => {
    dependsOnSession = true;
    return workspace;
  };
  const rank = (each: RiskyCall) => ({ ...each, rank: rankRisk(each.risk, { ...roots, getWorkspace }) });
  const ranked = new Map(found.map((each) => [`${getCallKey(each.call)} ${each.risk.index}`, rank(each)]));
  if (dependsOnSession)
    for (const place of replayCalls(history, top, workspace, new Set(found.map(({ call }) => getCallKey(call))))) {
      const each = ranked.get(place);
      if (each) ranked.set(place, rank(each));
      yield;
    }
  return [...ranked.values()];
}
