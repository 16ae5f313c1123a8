/** Lists the changes for setup and uninstall. Each one is planned just before it is applied. */
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { AGENTS } from "../../agents/registry.ts";
import { getSharedSkills } from "../../agents/setup-targets.ts";
import type { Host } from "../../config/host.ts";
import { resolveExistingLinks } from "../../config/real-path.ts";
import type { ConfigEntry } from "./addition.ts";
import { type DesiredEntry, listDesiredEntries } from "./desired-config.ts";
import { inferReceipt, SELF_PLACEHOLDERS, startsScript } from "./infer-receipt.ts";
import { listUsers, type SetupLedger, type SetupReceipt } from "./ledger.ts";
import type { SetupSubject } from "./report.ts";
import { getSelfCommands } from "./self.ts";
import { chooseSkillFolders, getSkillFolder, type Installation } from "./skill-folders.ts";
import { planAddition, planFileRemoval, planRelease, type SetupStep } from "./steps.ts";

/** `plan` returns undefined if the task turns out to be unnecessary. */
export type SetupTask = SetupSubject & Readonly<{ plan(): SetupStep | undefined }>;
export type IsChosen = (subject: Pick<SetupSubject, "agent" | "part">) => boolean;

/** A skill in a folder that its agent should not load it from, and the path of the copy to load instead. */
type SurplusSkill = DesiredEntry & Readonly<{ replacement: string }>;

/** Agents can share a file through a link. */
const identifyFile = ({ part, path }: SetupSubject) => `${part} ${resolveExistingLinks(path)}`;

function partitionDesired(installations: readonly Installation[], host: Host, ledger: SetupLedger) {
  const [self, shared] = [getSelfCommands(host), getSharedSkills(host)];
  const folders = chooseSkillFolders(installations, ledger.receipts);
  const wanted: DesiredEntry[] = [];
  const surplus: SurplusSkill[] = [];
  for (const installation of installations) {
    const { agent, targets } = installation;
    const folder = folders.get(installation);
    for (const desired of listDesiredEntries(agent, targets, self)) {
      if (desired.part !== "skills" || folder === undefined) wanted.push(desired);
      else if (getSkillFolder(desired.path) !== folder)
        surplus.push({ ...desired, replacement: join(folder, relative(getSkillFolder(desired.path), desired.path)) });
      else if (folder === shared) wanted.push({ ...desired, sharedWith: [] });
      // Skills in another agent's own folder belong to that agent, and are removed when it is uninstalled.
      else if (folder === targets.skills?.[0]) wanted.push(desired);
    }
  }
  return { wanted, surplus };
}

/** Merges the desired entries so that there is one for each file. */
function mergeDesired(entries: readonly DesiredEntry[]): DesiredEntry[] {
  const byFile = new Map<string, DesiredEntry>();
  for (const desired of entries) {
    const file = identifyFile(desired);
    const first = byFile.get(file);
    if (!first) byFile.set(file, desired);
    else if (desired.sharedWith)
      byFile.set(file, { ...first, sharedWith: [...(first.sharedWith ?? []), desired.agent] });
  }
  return [...byFile.values()];
}

type TaskContext = Readonly<{ host: Host; ledger: SetupLedger; isChosen: IsChosen; isDryRun: boolean }>;

/** Adds what is wanted, and then removes the skills of earlier runs that an agent would now load twice. */
export function listSetupTasks(installations: readonly Installation[], context: TaskContext): SetupTask[] {
  const { host, ledger, isChosen, isDryRun } = context;
  const { wanted, surplus } = partitionDesired(installations, host, ledger);
  const chosen = wanted.filter(isChosen);
  const kept = new Set(chosen.map((desired) => `${desired.agent} ${identifyFile(desired)}`));
  const planRemoval = ({ agent, part, path, replacement }: SurplusSkill) => {
    const receipt = ledger.find({ part, path });
    // The new copy may have been declined, or have failed.
    if (!receipt || !listUsers(receipt).includes(agent) || !(isDryRun || existsSync(replacement))) return undefined;
    return planRelease(receipt, (user) => user === agent, ledger);
  };
  return [
    ...mergeDesired(chosen).map((desired) => ({ ...desired, plan: () => planAddition(desired, ledger) })),
    ...surplus
      .filter((desired) => isChosen(desired) && !kept.has(`${desired.agent} ${identifyFile(desired)}`))
      .map((desired) => ({ ...desired, plan: () => planRemoval(desired) })),
  ];
}

/** People write servers and hooks in the same form as setup, so the form alone does not show who wrote one. */
function planUnrecordedRemoval(receipt: SetupReceipt, isOurs: (entry: ConfigEntry) => boolean, ledger: SetupLedger) {
  const { added } = receipt;
  if (added.kind !== "entries" || added.entries.every(isOurs)) return planFileRemoval(receipt, ledger);
  const step = planFileRemoval({ ...receipt, added: { ...added, entries: added.entries.filter(isOurs) } }, ledger);
  return { ...step, foreign: true, reason: "nothing shows that ah setup wrote it" };
}

/** Checks every file that setup could have written to, whether or not its agent is still installed. */
async function listUnrecordedTasks(host: Host, ledger: SetupLedger): Promise<SetupTask[]> {
  const seen = new Set(ledger.receipts.map(identifyFile));
  const tasks: SetupTask[] = [];
  const [script = ""] = getSelfCommands(host).server.args;
  // Only setup writes the skills and the marked paragraph, so one without a receipt shows that a record was lost.
  let isRecordLost = false;
  const isOurs = (entry: ConfigEntry) => isRecordLost && startsScript(entry, script);
  for (const agent of AGENTS) {
    const allTargets = (await agent.setupTargets?.(agent.instructions?.homes(host) ?? [], host)) ?? [];
    for (const desired of allTargets.flatMap((targets) =>
      SELF_PLACEHOLDERS.flatMap((self) => listDesiredEntries(agent.id, targets, self)),
    )) {
      if (seen.has(identifyFile(desired))) continue;
      try {
        const receipt = inferReceipt(desired);
        if (!receipt) continue;
        isRecordLost ||= receipt.added.kind !== "entries";
        tasks.push({ ...receipt, plan: () => planUnrecordedRemoval(receipt, isOurs, ledger) });
      } catch (error) {
        const plan = () => {
          throw error;
        };
        tasks.push({ agent: desired.agent, part: desired.part, path: desired.path, plan });
      }
      seen.add(identifyFile(desired));
    }
  }
  return tasks;
}

export async function listUninstallTasks(host: Host, ledger: SetupLedger, isChosen: IsChosen): Promise<SetupTask[]> {
  const recorded = ledger.receipts.flatMap((receipt) => {
    const isLeaving = (agent: string) => isChosen({ agent, part: receipt.part });
    const agent = listUsers(receipt).find(isLeaving);
    return agent === undefined ? [] : [{ ...receipt, agent, plan: () => planRelease(receipt, isLeaving, ledger) }];
  });
  return [...recorded, ...(await listUnrecordedTasks(host, ledger)).filter(isChosen)];
}
