import { join } from "node:path";
import { asRecord, asTexts } from "../../model/json.ts";
import type { Globs, InstructionScope } from "../agent.ts";
import { readJsonc } from "../shared/jsonc.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";

/** `context.fileName` is one name or a list. */
export async function readContextFileNames(folder: string, disk: TrackedFs): Promise<string[] | undefined> {
  const { context } = await readJsonc(join(folder, "settings.json"), disk);
  const names = asTexts([asRecord(context).fileName].flat()).filter(Boolean);
  return names.length > 0 ? names : undefined;
}

/** A project's own settings win over those of the homes. */
export async function listConfiguredGlobs({ folder, global, homes, disk }: InstructionScope): Promise<Globs> {
  const listNames = async (home: string) => (await readContextFileNames(home, disk)) ?? ["GEMINI.md"];
  if (global) return { instruction: await listNames(folder) };
  const own = await readContextFileNames(join(folder, ".gemini"), disk);
  return { instruction: own ?? (await Promise.all(homes.map(listNames))).flat() };
}
