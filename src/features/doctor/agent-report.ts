import { type AgentRef, getAgent } from "../../agents/roots.ts";
import { getAgentSettings } from "../../config/settings.ts";
import { getAgentProgram } from "../../history/launch.ts";
import { isWithin } from "../../model/paths.ts";
import type { ReadProblem, Session } from "../../model/session.ts";
import { listScanPlaces } from "../../sync/scan.ts";
import { findUnknownStores } from "../../sync/unknown-stores.ts";
import { isVaultOnly } from "../../sync/vault-sources.ts";
import { findProgram } from "../../system/find-program.ts";
import { getSessionsFolder } from "../../vault/paths.ts";
import type { Examination } from "./examination.ts";
import { createProblem, createWarning, type DoctorFinding, dedupeFindings } from "./findings.ts";

export type AgentReport = Readonly<{
  id: string;
  name: string;
  disabled: boolean;
  program: string;
  /** Null if it is not installed. */
  program_path: string | null;
  variables: readonly string[];
  places: readonly Readonly<{ path: string; found: string }>[];
  /** The transcripts on disk, with or without a session in them. */
  files: number;
  /** This count and the next three are null if the files were listed but not read. */
  sessions: number | null;
  subagents: number | null;
  kept_only: number | null;
  skipped_lines: number | null;
  findings: readonly DoctorFinding[];
}>;

function countSessions(sessions: readonly Session[] | undefined) {
  const sumSessions = (amount: (session: Session) => number | boolean) =>
    sessions?.reduce((sum, session) => sum + Number(amount(session)), 0) ?? null;
  return {
    sessions: sumSessions(({ subagent }) => !subagent),
    subagents: sumSessions(({ subagent }) => subagent),
    kept_only: sumSessions(({ kept }) => kept),
    skipped_lines: sumSessions(({ skippedLines }) => skippedLines),
  };
}

export function buildAgentReport(named: AgentRef, { context, vault, ...exam }: Examination): AgentReport {
  const agent = getAgent(named);
  const program = getAgentProgram(agent, context);
  const scans = exam.scans.filter(({ root }) => root.agent === agent.id);
  // The vault's own files are reported with the vault.
  const isOwn = (each: ReadProblem) => each.agent === agent.id && !isWithin(each.path, getSessionsFolder(vault.path));
  return {
    id: agent.id,
    name: agent.name,
    disabled: getAgentSettings(context.settings, agent.id).disabled,
    program,
    program_path: findProgram(program, context.host) ?? null,
    variables: named.plugin ? [] : agent.variables,
    places: scans.flatMap(listScanPlaces).map(({ path, found }) => ({ path, found })),
    files: scans.flatMap(({ sources }) => sources).filter((source) => !isVaultOnly(source)).length,
    ...countSessions(exam.sessions?.filter((session) => session.agent === agent.id)),
    findings: dedupeFindings([
      ...exam.unread.filter(isOwn).map(({ reason, path }) => createProblem(reason, path)),
      ...scans.flatMap(findUnknownStores).map(({ reason, path }) => createProblem(reason, path)),
      ...exam.flawed.filter(isOwn).map(({ reason, path }) => createWarning(reason, path)),
    ]),
  };
}
