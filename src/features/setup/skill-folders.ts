/** Chooses each agent's skill folder, so that an agent that loads several folders gets no unnecessary copies. */
import { dirname } from "node:path";
import type { SetupTargets } from "../../agents/agent.ts";
import { resolveExistingLinks } from "../../config/real-path.ts";
import { listUsers, type SetupReceipt } from "./ledger.ts";

export type Installation = Readonly<{ agent: string; targets: SetupTargets }>;

export const getSkillFolder = (skillFile: string) => dirname(dirname(skillFile));

/** Returns a folder for each installation that loads skills. `receipts` shows the folders that other agents use. */
export function chooseSkillFolders(
  installations: readonly Installation[],
  receipts: readonly SetupReceipt[],
): Map<Installation, string> {
  const isOther = (user: string) => installations.every(({ agent }) => agent !== user);
  const others = receipts.filter((receipt) => receipt.part === "skills" && listUsers(receipt).some(isOther));
  const filled = new Set(others.map(({ path }) => resolveExistingLinks(getSkillFolder(path))));
  const chosen = new Map<Installation, string>();
  const hasChoice = ({ targets }: Installation) => Number(targets.skills?.length !== 1);
  for (const installation of installations.toSorted((a, b) => hasChoice(a) - hasChoice(b))) {
    const { skills = [] } = installation.targets;
    const folder = skills.find((each) => filled.has(resolveExistingLinks(each))) ?? skills[0];
    if (folder === undefined) continue;
    filled.add(resolveExistingLinks(folder));
    chosen.set(installation, folder);
  }
  return chosen;
}
