import { isAbsolute, join } from "node:path";
import { asTexts } from "../../model/json.ts";
import type { Globs, InstructionScope, Instructions } from "../agent.ts";
import { getConfigHome } from "../shared/folders.ts";
import { isInUse } from "../shared/in-use.ts";
import { readJsonc } from "../shared/jsonc.ts";

/** The globs of `instructions`, without its URLs. */
async function readConfiguredGlobs(name: string, folder: string, { host, disk }: InstructionScope): Promise<string[]> {
  const files = ["json", "jsonc"].map((ending) => readJsonc(join(folder, `${name}.${ending}`), disk));
  return (await Promise.all(files))
    .flatMap(({ instructions }) => asTexts(instructions))
    .filter((entry) => !/^\w+:\/\//.test(entry))
    .map((entry) => (entry.startsWith("~/") ? join(host.home, entry.slice(2)) : entry));
}

/** It reads Claude Code's file where it finds no `AGENTS.md`. */
function listFallbackFiles(place: InstructionScope): string[] {
  const { folder, global, host, disk } = place;
  if (disk.isFile(join(folder, "AGENTS.md")) || !isInUse(place)) return [];
  return [global ? join(host.home, ".claude", "CLAUDE.md") : "CLAUDE.md"];
}

async function listExtraGlobs(name: string, place: InstructionScope): Promise<Globs> {
  // A relative glob of the global settings applies in every project.
  const inherited = place.global ? [] : place.homes.map((home) => readConfiguredGlobs(name, home, place));
  const relative = (await Promise.all(inherited)).flat().filter((glob) => !isAbsolute(glob));
  const own = await readConfiguredGlobs(name, place.folder, place);
  return { instruction: [...own, ...relative, ...listFallbackFiles(place)] };
}

/** `name` is that of the program's folder and of its settings. */
export const defineInstructions = (name: string): Instructions => ({
  homes: (host) => [join(getConfigHome(host), name)],
  global: { instruction: ["AGENTS.md"] },
  more: (place) => listExtraGlobs(name, place),
});
