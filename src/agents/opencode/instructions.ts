import { isAbsolute, join } from "node:path";
import { texts } from "../../model/json.ts";
import type { Globs, Instructions, Place } from "../agent.ts";
import { configHome } from "../shared/folders.ts";
import { isInUse } from "../shared/in-use.ts";
import { readJsonc } from "../shared/jsonc.ts";

/** The globs of `instructions`, without its URLs. */
async function configuredIn(name: string, folder: string, { host, disk }: Place): Promise<string[]> {
  const files = ["json", "jsonc"].map((ending) => readJsonc(join(folder, `${name}.${ending}`), disk));
  return (await Promise.all(files))
    .flatMap(({ instructions }) => texts(instructions))
    .filter((entry) => !/^\w+:\/\//.test(entry))
    .map((entry) => (entry.startsWith("~/") ? join(host.home, entry.slice(2)) : entry));
}

/** It reads Claude Code's file where it finds no `AGENTS.md`. */
function fallback(place: Place): string[] {
  const { folder, global, host, disk } = place;
  if (disk.isFile(join(folder, "AGENTS.md")) || !isInUse(place)) return [];
  return [global ? join(host.home, ".claude", "CLAUDE.md") : "CLAUDE.md"];
}

async function more(name: string, place: Place): Promise<Globs> {
  // A relative glob of the global settings applies in every project.
  const inherited = await Promise.all((place.global ? [] : place.homes).map((home) => configuredIn(name, home, place)));
  const relative = inherited.flat().filter((glob) => !isAbsolute(glob));
  return { instruction: [...(await configuredIn(name, place.folder, place)), ...relative, ...fallback(place)] };
}

/** `name` is that of the program's folder and of its settings. */
export const defineInstructions = (name: string): Instructions => ({
  homes: (host) => [join(configHome(host), name)],
  global: { instruction: ["AGENTS.md"] },
  more: (place) => more(name, place),
});
