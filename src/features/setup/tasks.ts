/** Lists the changes for setup and uninstall. Each one is planned just before it is applied. */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { AGENTS } from "../../agents/registry.ts";
import { getSharedSkills } from "../../agents/setup-targets.ts";
import type { Host } from "../../config/host.ts";
import { resolved } from "../../config/real-path.ts";
import type { Entry } from "./addition.ts";
import { type Wish, wishesOf } from "./desired-config.ts";
import { type Ledger, listUsers, type Receipt } from "./ledger.ts";
import { ANY_SELVES, recognise, startsScript } from "./recognised.ts";
import type { Subject } from "./report.ts";
import { selfOn } from "./self.ts";
import { chooseSkillFolders, getSkillFolder, type Installation } from "./skill-folders.ts";
import { addingStep, planRelease, removingStep, type Step } from "./steps.ts";

/** `plan` returns undefined if the task turns out to be unnecessary. */
export type Task = Subject & Readonly<{ plan(): Step | undefined }>;
export type IsChosen = (subject: Pick<Subject, "agent" | "part">) => boolean;

/** A skill in a folder that its agent should not load it from, and the path of the copy to load instead. */
type Surplus = Wish & Readonly<{ replacement: string }>;

/** Agents can share a file through a link. */
const identifyFile = ({ part, path }: Subject) => `${part} ${resolved(path)}`;

function sortWishes(installations: readonly Installation[], host: Host, ledger: Ledger) {
  const [self, shared] = [selfOn(host), getSharedSkills(host)];
  const folders = chooseSkillFolders(installations, ledger.receipts);
  const wanted: Wish[] = [];
  const surplus: Surplus[] = [];
  for (const installation of installations) {
    const { agent, wiring } = installation;
    const folder = folders.get(installation);
    for (const wish of wishesOf(agent, wiring, self)) {
      if (wish.part !== "skills" || folder === undefined) wanted.push(wish);
      else if (getSkillFolder(wish.path) !== folder)
        surplus.push({ ...wish, replacement: join(folder, basename(dirname(wish.path)), basename(wish.path)) });
      else if (folder === shared) wanted.push({ ...wish, sharedWith: [] });
      // Skills in another agent's own folder belong to that agent, and are removed when it is uninstalled.
      else if (folder === wiring.skills?.[0]) wanted.push(wish);
    }
  }
  return { wanted, surplus };
}

/** Merges the desired entries so that there is one for each file. */
function mergeWishes(wishes: readonly Wish[]): Wish[] {
  const byFile = new Map<string, Wish>();
  for (const wish of wishes) {
    const file = identifyFile(wish);
    const first = byFile.get(file);
    if (!first) byFile.set(file, wish);
    else if (wish.sharedWith) byFile.set(file, { ...first, sharedWith: [...(first.sharedWith ?? []), wish.agent] });
  }
  return [...byFile.values()];
}

type Setting = Readonly<{ host: Host; ledger: Ledger; isChosen: IsChosen; isDryRun: boolean }>;

/** Adds what is wanted, and then removes the skills of earlier runs that an agent would now load twice. */
export function listSetupTasks(
  installations: readonly Installation[],
  { host, ledger, isChosen, isDryRun }: Setting,
): Task[] {
  const { wanted, surplus } = sortWishes(installations, host, ledger);
  const chosen = wanted.filter(isChosen);
  const kept = new Set(chosen.map((wish) => `${wish.agent} ${identifyFile(wish)}`));
  const planRemoval = ({ agent, part, path, replacement }: Surplus) => {
    const receipt = ledger.find({ part, path });
    // The new copy may have been declined, or have failed.
    if (!receipt || !listUsers(receipt).includes(agent) || !(isDryRun || existsSync(replacement))) return undefined;
    return planRelease(receipt, (user) => user === agent, ledger);
  };
  return [
    ...mergeWishes(chosen).map((wish) => ({ ...wish, plan: () => addingStep(wish, ledger) })),
    ...surplus
      .filter((wish) => isChosen(wish) && !kept.has(`${wish.agent} ${identifyFile(wish)}`))
      .map((wish) => ({ ...wish, plan: () => planRemoval(wish) })),
  ];
}

/** People write servers and hooks in the same form as setup, so the form alone does not show who wrote one. */
function planUnrecordedRemoval(receipt: Receipt, isOurs: (entry: Entry) => boolean, ledger: Ledger): Step {
  const { added } = receipt;
  if (added.kind !== "entries" || added.entries.every(isOurs)) return removingStep(receipt, ledger);
  const step = removingStep({ ...receipt, added: { ...added, entries: added.entries.filter(isOurs) } }, ledger);
  return { ...step, foreign: true, reason: "nothing shows that ah setup wrote it" };
}

/** Checks every file that setup could have written to, whether or not its agent is still installed. */
async function listUnrecordedTasks(host: Host, ledger: Ledger): Promise<Task[]> {
  const seen = new Set(ledger.receipts.map(identifyFile));
  const tasks: Task[] = [];
  const [script = ""] = selfOn(host).server.args;
  // Only setup writes the skills and the marked paragraph, so one without a receipt shows that a record was lost.
  let isRecordLost = false;
  const isOurs = (entry: Entry) => isRecordLost && startsScript(entry, script);
  for (const agent of AGENTS) {
    const wirings = (await agent.wire?.(agent.instructions?.homes(host) ?? [], host)) ?? [];
    for (const wish of wirings.flatMap((wiring) => ANY_SELVES.flatMap((self) => wishesOf(agent.id, wiring, self)))) {
      if (seen.has(identifyFile(wish))) continue;
      try {
        const receipt = recognise(wish);
        if (!receipt) continue;
        isRecordLost ||= receipt.added.kind !== "entries";
        tasks.push({ ...receipt, plan: () => planUnrecordedRemoval(receipt, isOurs, ledger) });
      } catch (error) {
        const plan = () => {
          throw error;
        };
        tasks.push({ agent: wish.agent, part: wish.part, path: wish.path, plan });
      }
      seen.add(identifyFile(wish));
    }
  }
  return tasks;
}

export async function listUninstallTasks(host: Host, ledger: Ledger, isChosen: IsChosen): Promise<Task[]> {
  const recorded = ledger.receipts.flatMap((receipt) => {
    const isLeaving = (agent: string) => isChosen({ agent, part: receipt.part });
    const agent = listUsers(receipt).find(isLeaving);
    return agent === undefined ? [] : [{ ...receipt, agent, plan: () => planRelease(receipt, isLeaving, ledger) }];
  });
  return [...recorded, ...(await listUnrecordedTasks(host, ledger)).filter(isChosen)];
}
