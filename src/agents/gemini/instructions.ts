import { join } from "node:path";
import { expandPath } from "../../config/host.ts";
import { record, texts } from "../../model/json.ts";
import type { Globs, Instructions, Place } from "../agent.ts";
import { readJsonc } from "../shared/jsonc.ts";
import type { Disk } from "../shared/tracked-fs.ts";

/** `context.fileName` is one name or a list. */
export async function namesSetIn(folder: string, disk: Disk): Promise<string[] | undefined> {
  const { context } = await readJsonc(join(folder, "settings.json"), disk);
  const names = texts([record(context).fileName].flat()).filter(Boolean);
  return names.length > 0 ? names : undefined;
}

/** A project's own settings win over those of the homes. */
async function more({ folder, global, homes, disk }: Place): Promise<Globs> {
  const namesOf = async (home: string) => (await namesSetIn(home, disk)) ?? ["GEMINI.md"];
  if (global) return { instruction: await namesOf(folder) };
  const own = await namesSetIn(join(folder, ".gemini"), disk);
  return { instruction: own ?? (await Promise.all(homes.map(namesOf))).flat() };
}

export const geminiInstructions: Instructions = {
  // The variable overrides the user's home, not the agent's folder.
  homes: (host) => [join(expandPath(host.env.GEMINI_CLI_HOME || host.home, host), ".gemini")],
  more,
};
