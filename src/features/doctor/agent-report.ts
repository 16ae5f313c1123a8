import { agentOf, type Named, namedAgents } from "../../agents/roots.ts";
import { agentSettings } from "../../config/settings.ts";
import { programFor } from "../../history/launch.ts";
import { isWithin } from "../../model/paths.ts";
import type { Problem, Session } from "../../model/session.ts";
import { isKept } from "../../sync/kept-sources.ts";
import { placesIn } from "../../sync/scan.ts";
import { findUnknownStores } from "../../sync/unknown-stores.ts";
import { findProgram } from "../../system/find-program.ts";
import { sessionsFolder } from "../../vault/paths.ts";
import type { Examination } from "./examination.ts";
import { distinctFindings, type Finding, problem, warning } from "./findings.ts";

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
  findings: readonly Finding[];
}>;

function countsOf(sessions: readonly Session[] | undefined) {
  const total = (amount: (session: Session) => number | boolean) =>
    sessions?.reduce((sum, session) => sum + Number(amount(session)), 0) ?? null;
  return {
    sessions: total(({ subagent }) => !subagent),
    subagents: total(({ subagent }) => subagent),
    kept_only: total(({ kept }) => kept),
    skipped_lines: total(({ skippedLines }) => skippedLines),
  };
}

function reportOn(named: Named, { context, vault, ...exam }: Examination): AgentReport {
  const agent = agentOf(named);
  const program = programFor(agent, context);
  const surveys = exam.surveys.filter(({ root }) => root.agent === agent.id);
  // The vault's own files are reported with the vault.
  const isOwn = (each: Problem) => each.agent === agent.id && !isWithin(each.path, sessionsFolder(vault.path));
  return {
    id: agent.id,
    name: agent.name,
    disabled: agentSettings(context.settings, agent.id).disabled,
    program,
    program_path: findProgram(program, context.host) ?? null,
    variables: named.plugin ? [] : agent.variables,
    places: surveys.flatMap(placesIn).map(({ path, found }) => ({ path, found })),
    files: surveys.flatMap(({ sources }) => sources).filter((source) => !isKept(source)).length,
    ...countsOf(exam.sessions?.filter((session) => session.agent === agent.id)),
    findings: distinctFindings([
      ...exam.unread.filter(isOwn).map(({ reason, path }) => problem(reason, path)),
      ...surveys.flatMap(findUnknownStores).map(({ reason, path }) => problem(reason, path)),
      ...exam.flawed.filter(isOwn).map(({ reason, path }) => warning(reason, path)),
    ]),
  };
}

export function agentReports(exam: Examination): AgentReport[] {
  return namedAgents(exam.context.settings).map((named) => reportOn(named, exam));
}
