import { byteSize, counted, grouped } from "../../model/amounts.ts";
import { bold, dim, fit, type Line, type Span, span } from "../../model/line.ts";
import { shortPath } from "../../model/paths.ts";
import { textWidth } from "../../model/width.ts";
import type { AgentReport } from "./agent-report.ts";
import type { IndexReport } from "./examination.ts";
import { countProblems, type Finding } from "./findings.ts";
import type { SettingsReport } from "./settings-report.ts";
import { findingLine, firstOf, indented, SIGNS } from "./styles.ts";
import type { VaultReport } from "./vault-report.ts";

type Report = Readonly<{
  problems: number;
  agents: readonly AgentReport[];
  index: IndexReport;
  vault: VaultReport;
  settings: SettingsReport;
}>;

/** `inFull` shows every agent in detail and every finding. */
type View = Readonly<{ home: string; inFull: boolean }>;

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

function heading(name: string, summary: string, findings: readonly Finding[], otherwise: Span = SIGNS.fine): Line {
  const sign = countProblems(findings) > 0 ? SIGNS.problem : findings.length > 0 ? SIGNS.warning : otherwise;
  return [sign, bold(name), span(`  ${summary}`)];
}

const hasAny = ({ files, kept_only }: AgentReport) => files + (kept_only ?? 0) > 0;

function agentSummary(agent: AgentReport): string {
  const { files, sessions, subagents, kept_only, skipped_lines } = agent;
  if (agent.disabled) return "turned off in ~/.ahrc";
  if (!hasAny(agent)) return "nothing found";
  if (sessions === null) return counted(files, "file");
  const parts = [
    counted(sessions, "session"),
    subagents && counted(subagents, "subagent"),
    kept_only && `${grouped(kept_only)} only in the vault`,
    skipped_lines && `${counted(skipped_lines, "line")} skipped`,
  ];
  return parts.filter(Boolean).join(", ");
}

function agentFacts(agent: AgentReport, { home, inFull }: View): Line[] {
  const { places, program, program_path, variables } = agent;
  const labelled = (label: string, ...rest: Span[]) => [dim(label.padEnd(11)), ...rest];
  const width = Math.max(0, ...places.map(({ path }) => textWidth(shortPath(path, home))));
  const looked = places.map(({ path, found }, i) =>
    labelled(i === 0 ? "Looked in" : "", ...fit([span(shortPath(path, home))], width), dim(`  ${found}`)),
  );
  const missing = `${shortPath(program, home)} is not installed${agent.sessions ? ", so nothing can be resumed" : ""}`;
  return [
    ...(places.length > 0 || agent.disabled ? looked : [labelled("Looked in", span("no place is known"))]),
    ...(inFull && variables.length > 0 ? [labelled("Variables", span(variables.join(", ")))] : []),
    labelled("Program", span(program_path === null ? missing : shortPath(program_path, home))),
  ];
}

function findingLines(
  findings: readonly Finding[],
  { home, inFull }: View,
  how = "--json lists them",
): readonly Line[] {
  const lines = findings.map((finding) => findingLine(finding, home));
  return inFull ? lines : firstOf(lines, how);
}

function agentLines(agent: AgentReport, view: View): Line[] {
  return [
    heading(agent.name, agentSummary(agent), agent.findings, hasAny(agent) ? SIGNS.fine : SIGNS.none),
    ...indented([...agentFacts(agent, view), ...findingLines(agent.findings, view, `ah doctor --agent ${agent.id}`)]),
  ];
}

/** Gives one line to each agent for which nothing was found. */
function foldedLines(folded: readonly AgentReport[], home: string): Line[] {
  const width = Math.max(...folded.map(({ id }) => textWidth(id))) + 2;
  const lineOf = ({ id, places: [first, ...others] }: AgentReport): Line => [
    ...fit([span(id)], width),
    dim(
      (first ? shortPath(first.path, home) : "no place is known") +
        (others.length > 0 ? ` and ${others.length} more` : ""),
    ),
  ];
  return [
    [SIGNS.none, bold("Nothing found"), dim("  ah doctor --agent NAME shows every place")],
    ...indented(folded.map(lineOf)),
  ];
}

function vaultSummary({ state, sessions, copied, kept_only }: VaultReport): string {
  if (state === "unchecked") return "not checked";
  if (state === "unusable") return "cannot be used, and is left untouched";
  const counts = sessions ? [`${grouped(copied ?? 0)} of ${counted(sessions, "transcript")} copied`] : [];
  const only = kept_only ? [`${grouped(kept_only)} only here`] : [];
  const hint = state === "on" && sessions && !copied ? "; ah sync fills it" : "";
  return [state === "on" ? "on" : "turned off", ...counts, ...only].join(", ") + hint;
}

function ownLines({ index, vault, settings }: Report, view: View): Line[] {
  const part = (name: string, summary: string, own: Report["index" | "vault" | "settings"], sign?: Span) => {
    const size = "bytes" in own && own.bytes ? [dim(`  ${byteSize(own.bytes)}`)] : [];
    const place = [span(shortPath(own.path, view.home)), ...size];
    return [heading(name, summary, own.findings, sign), ...indented([place, ...findingLines(own.findings, view)])];
  };
  return [
    ...part("Index", INDEX_STATES[index.state], index, index.state === "unchecked" ? SIGNS.none : SIGNS.fine),
    ...part("Vault", vaultSummary(vault), vault, vault.state === "on" ? SIGNS.fine : SIGNS.none),
    ...part("Settings", SETTINGS_STATES[settings.state], settings),
  ];
}

function closingLine({ problems, agents, index, vault, settings }: Report): Line {
  const warnings = [...agents, index, vault, settings].flatMap(({ findings }) => findings).length - problems;
  const counts = `${problems > 0 ? counted(problems, "problem") : "No problems"}${warnings > 0 ? `, ${counted(warnings, "warning")}` : ""}.`;
  return [
    span(counts, { bold: true, color: problems > 0 ? "red" : "green" }),
    dim(" Missing a session? ah doctor PATH says why."),
  ];
}

export function reportLines(report: Report, view: View): Line[] {
  const isPresent = (agent: AgentReport) =>
    hasAny(agent) || agent.disabled || agent.program_path !== null || agent.findings.length > 0;
  const shown = report.agents.filter((agent) => view.inFull || isPresent(agent));
  const folded = report.agents.filter((agent) => !shown.includes(agent));
  const blocks = [
    ...(folded.length > 0 ? [foldedLines(folded, view.home)] : []),
    ...shown.map((agent) => agentLines(agent, view)),
    ownLines(report, view),
  ];
  return [...blocks.flatMap((block) => [...block, []]), closingLine(report)];
}
