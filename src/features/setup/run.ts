import { existsSync } from "node:fs";
import { AGENTS } from "../../agents/registry.ts";
import { createUnknownAgentError } from "../../agents/roots.ts";
import type { Caller } from "../../command/command-context.ts";
import { refuseTogether } from "../../command/options.ts";
import type { Document } from "../../command/result.ts";
import type { Host } from "../../config/host.ts";
import { loadSettings } from "../../config/load-settings.ts";
import { getAgentSettings } from "../../config/settings.ts";
import { describeError, UserError } from "../../model/user-error.ts";
import { findProgram } from "../../system/find-program.ts";
import { SETUP_PARTS, SetupLedger, type SetupPart } from "./ledger.ts";
import type { SetupValues } from "./options.ts";
import { buildSetupReport, formatSetupQuestion, type SetupOutcome } from "./report.ts";
import type { Installation } from "./skill-folders.ts";
import type { SetupStep } from "./steps.ts";
import { type IsChosen, listSetupTasks, listUninstallTasks, type SetupTask } from "./tasks.ts";

function parseAgentIds(typed: readonly string[] = []): string[] {
  const known = AGENTS.map(({ id }) => id);
  const unknown = typed.find((id) => !known.includes(id.toLowerCase()));
  if (unknown !== undefined) throw createUnknownAgentError(unknown, known);
  return typed.map((id) => id.toLowerCase());
}

function createChoiceTest(values: SetupValues, hooks: boolean): IsChosen {
  refuseTogether(values, "interactive", ["dry_run"]);
  const [only, skipped] = [parseAgentIds(values.agent), parseAgentIds(values.skip)];
  const parts: Record<SetupPart, boolean> = {
    server: !values.no_server,
    skills: !values.no_skills,
    instructions: !values.no_instructions,
    hooks,
  };
  return ({ agent, part }) => parts[part] && (!values.agent || only.includes(agent)) && !skipped.includes(agent);
}

/** An agent that is named is set up even if it was not found. */
async function findInstallations(host: Host, named: readonly string[]): Promise<Installation[]> {
  const settings = await loadSettings(host);
  const installations: Installation[] = [];
  for (const agent of AGENTS) {
    const isNamed = named.includes(agent.id);
    if (isNamed && !agent.setupTargets)
      throw new UserError(`ah has no way to set up ${agent.name}. Leave it out of --agent.`);
    if (!agent.setupTargets || (!isNamed && getAgentSettings(settings, agent.id).disabled)) continue;
    const allTargets = await agent.setupTargets(agent.instructions?.homes(host) ?? [], host);
    const hasProgram = [agent.program, ...(agent.installedAt?.(host) ?? [])].some((name) => findProgram(name, host));
    const found = allTargets.filter(({ signs, bySignsOnly }) => (hasProgram && !bySignsOnly) || signs.some(existsSync));
    const chosen = isNamed && found.length === 0 ? allTargets.slice(0, 1) : found;
    installations.push(...chosen.map((targets) => ({ agent: agent.id, targets })));
  }
  return installations;
}

async function runTasks(tasks: SetupTask[], values: SetupValues, host: Host, caller: Caller): Promise<SetupOutcome[]> {
  const outcomes: SetupOutcome[] = [];
  const answers = new Map<string, boolean>();
  /** One question covers all of an agent's skills. */
  const confirmTask = async (task: SetupTask, step: SetupStep) => {
    const question = formatSetupQuestion(task, step, host);
    const answer = answers.get(question) ?? (await caller.confirm?.(question));
    if (answer === undefined) throw new UserError("-i needs a terminal to ask questions. --dry-run shows the changes.");
    answers.set(question, answer);
    return answer;
  };
  for (const task of tasks) {
    try {
      let step = task.plan();
      if (values.interactive && step && step.action !== "none") {
        if (!(await confirmTask(task, step))) {
          outcomes.push({ ...task, declined: true });
          continue;
        }
        // The agent may have written the file while the question was open.
        step = task.plan();
      }
      if (!step) continue;
      if (!values.dry_run) step.apply();
      outcomes.push({ ...task, step });
    } catch (error) {
      if (error instanceof UserError) throw error;
      outcomes.push({ ...task, problem: describeError(error) });
    }
  }
  return outcomes;
}

export async function runSetup(values: SetupValues, host: Host, caller: Caller): Promise<Document> {
  const isChosen = createChoiceTest(values, values.hooks === true);
  const ledger = new SetupLedger(host);
  const all = await findInstallations(host, parseAgentIds(values.agent));
  const chosen = all.filter(({ agent }) => SETUP_PARTS.some((part) => isChosen({ agent, part })));
  const tasks = listSetupTasks(chosen, { host, ledger, isChosen, isDryRun: values.dry_run === true });
  return buildSetupReport(await runTasks(tasks, values, host, caller), host, {
    dryRun: values.dry_run === true,
    foreign: "what is there was not written by ah setup",
    ifNone: all.length === 0 ? "No agent was found. Name one with --agent." : "Nothing to change.",
    ifChanged: "Agents read this when they next start. ah uninstall removes it.",
  });
}

export async function runUninstall(values: SetupValues, host: Host, caller: Caller): Promise<Document> {
  const isChosen = createChoiceTest(values, !values.no_hooks);
  const ledger = new SetupLedger(host);
  const tasks = await listUninstallTasks(host, ledger, isChosen);
  return buildSetupReport(await runTasks(tasks, values, host, caller), host, {
    dryRun: values.dry_run === true,
    foreign: "it was edited after ah setup wrote it",
    ifNone: "Nothing to remove.",
    ifChanged: `The vault is kept.${values.agent && !values.no_skills ? " If another agent loaded these skills too, run ah setup for it." : ""}`,
  });
}
