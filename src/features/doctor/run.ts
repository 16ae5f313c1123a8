import { listAgentRefs, parseAgentId } from "../../agents/roots.ts";
import type { Caller } from "../../command/command-context.ts";
import type { Document } from "../../command/result.ts";
import { expandPath, type Host } from "../../config/host.ts";
import { UserError } from "../../model/user-error.ts";
import { buildAgentReport } from "./agent-report.ts";
import { examine } from "./examination.ts";
import { explainPath } from "./explanation.ts";
import { renderExplanation } from "./explanation-lines.ts";
import { countProblems } from "./findings.ts";
import { renderDoctorReport } from "./report-lines.ts";
import { checkSettings } from "./settings-report.ts";

type DoctorValues = Readonly<{ path?: string; agent?: readonly string[] }>;

export async function runDoctor({ path, agent }: DoctorValues, host: Host, caller: Caller): Promise<Document> {
  if (path === "")
    throw new UserError("The path is empty. Name a file or folder, or leave it out to check everything.");
  const checked = await checkSettings(host);
  const { context, report: settings } = checked;
  // The agent may be defined in the settings that failed to load.
  const named = agent?.map((id) => (checked.fault ? id.toLowerCase() : parseAgentId(id, context.settings)));
  const exam = await examine(checked, caller, { thorough: path === undefined });

  if (path !== undefined) {
    const data = explainPath(expandPath(path, host), exam, named);
    return { type: "document", data, lines: renderExplanation(data, host.home), status: data.ok ? 0 : 1 };
  }
  const { index, vault } = exam;
  const reports = listAgentRefs(context.settings).map((each) => buildAgentReport(each, exam));
  const agents = reports.filter(({ id }) => named?.includes(id) ?? true);
  const problems = countProblems([...agents, index, vault, settings].flatMap(({ findings }) => findings));
  const data = { ok: problems === 0, problems, agents, index, vault, settings };
  const lines = renderDoctorReport(data, { home: host.home, inFull: named !== undefined });
  return { type: "document", data, lines, status: data.ok ? 0 : 1 };
}
