import { checkedAgentId } from "../../agents/roots.ts";
import type { Caller } from "../../command/declare.ts";
import type { Document } from "../../command/result.ts";
import { expandPath, type Host } from "../../config/host.ts";
import { UserError } from "../../model/user-error.ts";
import { agentReports } from "./agent-report.ts";
import { examine } from "./examination.ts";
import { explain } from "./explanation.ts";
import { explanationLines } from "./explanation-lines.ts";
import { countProblems } from "./findings.ts";
import { reportLines } from "./report-lines.ts";
import { checkSettings } from "./settings-report.ts";

type Asked = Readonly<{ path?: string; agent?: readonly string[] }>;

export async function runDoctor({ path, agent }: Asked, host: Host, caller: Caller): Promise<Document> {
  if (path === "")
    throw new UserError("The path is empty. Name a file or folder, or leave it out to check everything.");
  const checked = await checkSettings(host);
  const { context, report: settings } = checked;
  // The agent may be defined in the settings that failed to load.
  const named = agent?.map((id) => (checked.fault ? id.toLowerCase() : checkedAgentId(id, context.settings)));
  const exam = await examine(checked, caller, { thorough: path === undefined });

  if (path !== undefined) {
    const data = explain(expandPath(path, host), exam, named);
    return { type: "document", data, lines: explanationLines(data, host.home), status: data.ok ? 0 : 1 };
  }
  const { index, vault } = exam;
  const agents = agentReports(exam).filter(({ id }) => named?.includes(id) ?? true);
  const problems = countProblems([...agents, index, vault, settings].flatMap(({ findings }) => findings));
  const data = { ok: problems === 0, problems, agents, index, vault, settings };
  const lines = reportLines(data, { home: host.home, inFull: named !== undefined });
  return { type: "document", data, lines, status: data.ok ? 0 : 1 };
}
