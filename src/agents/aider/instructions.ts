import { isAbsolute, join } from "node:path";
import { expandPath } from "../../config/host.ts";
import { record, texts } from "../../model/json.ts";
import { isWithin } from "../../model/paths.ts";
import type { Instructions } from "../agent.ts";
import type { Disk } from "../shared/tracked-fs.ts";

async function namedIn(folder: string, disk: Disk): Promise<string[]> {
  const path = join(folder, ".aider.conf.yml");
  const settings = disk.text(path);
  if (!settings) return [];
  const { parse } = await import("yaml");
  try {
    return texts([record(parse(settings, { logLevel: "error" })).read].flat());
  } catch {
    disk.fail(path, "not valid YAML");
    return [];
  }
}

const isFixed = (name: string) => isAbsolute(name) || name.startsWith("~");

/** Aider reads only the files that its settings name under `read`. A relative name is looked for in the project. */
export const aiderInstructions: Instructions = {
  homes: ({ home }) => [home],
  more: async ({ folder, global, host, disk }) => {
    const own = await namedIn(folder, disk);
    const names = global ? own.filter(isFixed) : [...own, ...(await namedIn(host.home, disk))];
    const paths = names.map((name) => expandPath(name, { ...host, cwd: folder }));
    // A project's settings are untrusted, and must not expose the user's other files.
    return { instruction: paths.filter((path) => global || isWithin(path, folder)) };
  },
};
