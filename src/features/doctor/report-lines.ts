import { formatBytes, formatNumber, pluralize } from "../../model/amounts.ts";
import { fit, type Line, type Span, toBold, toDim, toSpan } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import { measureText } from "../../model/width.ts";
import type { AgentReport } from "./agent-report.ts";
import type { IndexReport } from "./examination.ts";
import { countProblems, type DoctorFinding } from "./findings.ts";
import type { SettingsReport } from "./settings-report.ts";
import { indentLines, limitLines, renderDoctorFinding, SIGNS } from "./styles.ts";
import type { VaultReport } from "./vault-report.ts";

type DoctorReport = Readonly<{
  problems: number;
  agents: readonly AgentReport[];
  index: IndexReport;
  vault: VaultReport;
  settings: SettingsReport;
}>;

/** `inFull` shows every agent in detail and every finding. */
type RenderOptions = Readonly<{ home: string; inFull: boolean }>;

const INDEX_STATES = {
  current: "up to date",
  rebuilt: "rebuilt",
  temporary: "cannot be saved",
  unusable: "cannot be used, so files are counted and not read",
  unchecked: "not updated until the problem below is fixed, so files are counted and not read",
};
const SETTINGS_STATES = {
  read: "read",
  absent: "none, so the defaults apply",
  unusable: "cannot be used, so this report uses the defaults",
};

function renderHeading(name: string, summary: string, findings: readonly DoctorFinding[], isActive = true): Line {
  const otherwise = isActive ? SIGNS.fine : SIGNS.none;
  const sign = countProblems(findings) > 0 ? SIGNS.problem : findings.length > 0 ? SIGNS.warning : otherwise;
  return [sign, toBold(name), toSpan(`  ${summary}`)];
}

const hasAny = ({ files, kept_only }: AgentReport) => files + (kept_only ?? 0) > 0;

function summarizeAgent(agent: AgentReport): string {
  const { files, sessions, subagents, kept_only, skipped_lines } = agent;
  if (agent.disabled) return "turned off in ~/.ahrc";
  if (!hasAny(agent)) return "nothing found";
  if (sessions === null) return pluralize(files, "file");
  const parts = [
    pluralize(sessions, "session"),
    subagents && pluralize(subagents, "subagent"),
    kept_only && `${formatNumber(kept_only)} only in the vault`,
    skipped_lines && `${pluralize(skipped_lines, "line")} skipped`,
  ];
  return parts.filter(Boolean).join(", ");
}

function renderAgentFacts(agent: AgentReport, { home, inFull }: RenderOptions): Line[] {
  const { places, program, program_path, variables } = agent;
  const renderLabelled = (label: string, ...rest: Span[]) => [toDim(label.padEnd(11)), ...rest];
  const width = Math.max(0, ...places.map(({ path }) => measureText(shortenPath(path, home))));
  const looked = places.map(({ path, found }, i) =>
    renderLabelled(i === 0 ? "Looked in" : "", ...fit([toSpan(shortenPath(path, home))], width), toDim(`  ${found}`)),
  );
  const missing = `${shortenPath(program, home)} is not installed${agent.sessions ? ", so nothing can be resumed" : ""}`;
  return [
    ...(places.length > 0 || agent.disabled ? looked : [renderLabelled("Looked in", toSpan("no place is known"))]),
    ...(inFull && variables.length > 0 ? [renderLabelled("Variables", toSpan(variables.join(", ")))] : []),
    renderLabelled("Program", toSpan(program_path === null ? missing : shortenPath(program_path, home))),
  ];
}

function renderFindings(findings: readonly DoctorFinding[], { home, inFull }: RenderOptions, how?: string) {
  const lines = findings.map((finding) => renderDoctorFinding(finding, home));
  return inFull ? lines : limitLines(lines, how);
}

function renderAgent(agent: AgentReport, view: RenderOptions): Line[] {
  const heading = renderHeading(agent.name, summarizeAgent(agent), agent.findings, hasAny(agent));
  const findings = renderFindings(agent.findings, view, `ah doctor --agent ${agent.id}`);
  return [heading, ...indentLines([...renderAgentFacts(agent, view), ...findings])];
}

/** Gives one line to each agent for which nothing was found. */
function renderAbsentAgents(absent: readonly AgentReport[], home: string): Line[] {
  const width = Math.max(...absent.map(({ id }) => measureText(id))) + 2;
  const renderRow = ({ id, places: [first, ...others] }: AgentReport): Line => {
    const place = first ? shortenPath(first.path, home) : "no place is known";
    return [...fit([toSpan(id)], width), toDim(others.length > 0 ? `${place} and ${others.length} more` : place)];
  };
  return [
    [SIGNS.none, toBold("Nothing found"), toDim("  ah doctor --agent NAME shows every place")],
    ...indentLines(absent.map(renderRow)),
  ];
}

function summarizeVault({ state, sessions, copied, kept_only }: VaultReport): string {
  if (state === "unchecked") return "not checked";
  if (state === "unusable") return "cannot be used, and is left untouched";
  const counts = sessions ? [`${formatNumber(copied ?? 0)} of ${pluralize(sessions, "transcript")} copied`] : [];
  const only = kept_only ? [`${formatNumber(kept_only)} only here`] : [];
  const hint = state === "on" && sessions && !copied ? "; ah sync fills it" : "";
  return [state === "on" ? "on" : "turned off", ...counts, ...only].join(", ") + hint;
}

function renderOwnFiles({ index, vault, settings }: DoctorReport, view: RenderOptions): Line[] {
  const renderPart = (name: string, summary: string, own: IndexReport | VaultReport | SettingsReport, isOn = true) => {
    const size = "bytes" in own && own.bytes ? [toDim(`  ${formatBytes(own.bytes)}`)] : [];
    const place = [toSpan(shortenPath(own.path, view.home)), ...size];
    const heading = renderHeading(name, summary, own.findings, isOn);
    return [heading, ...indentLines([place, ...renderFindings(own.findings, view)])];
  };
  return [
    ...renderPart("Index", INDEX_STATES[index.state], index, index.state !== "unchecked"),
    ...renderPart("Vault", summarizeVault(vault), vault, vault.state === "on"),
    ...renderPart("Settings", SETTINGS_STATES[settings.state], settings),
  ];
}

function renderTotals({ problems, agents, index, vault, settings }: DoctorReport): Line {
  const warnings = [...agents, index, vault, settings].flatMap(({ findings }) => findings).length - problems;
  const counts = `${problems > 0 ? pluralize(problems, "problem") : "No problems"}${warnings > 0 ? `, ${pluralize(warnings, "warning")}` : ""}.`;
  return [
    toSpan(counts, { bold: true, color: problems > 0 ? "red" : "green" }),
    toDim(" Missing a session? ah doctor PATH says why."),
  ];
}

export function renderDoctorReport(report: DoctorReport, view: RenderOptions): Line[] {
  const isPresent = (agent: AgentReport) =>
    hasAny(agent) || agent.disabled || agent.program_path !== null || agent.findings.length > 0;
  const shown = report.agents.filter((agent) => view.inFull || isPresent(agent));
  const absent = report.agents.filter((agent) => !shown.includes(agent));
  const blocks = [
    ...(absent.length > 0 ? [renderAbsentAgents(absent, view.home)] : []),
    ...shown.map((agent) => renderAgent(agent, view)),
    renderOwnFiles(report, view),
  ];
  return [...blocks.flatMap((block) => [...block, []]), renderTotals(report)];
}
