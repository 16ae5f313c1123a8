import { isAbsolute, join } from "node:path";
import { expandPath } from "../../config/host.ts";
import { asRecord, asTexts } from "../../model/json.ts";
import { isWithin } from "../../model/paths.ts";
import type { Instructions } from "../agent.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";

async function readConfiguredFiles(folder: string, disk: TrackedFs): Promise<string[]> {
  const path = join(folder, ".aider.conf.yml");
  const settings = disk.text(path);
  if (!settings) return [];
  const { parse } = await import("yaml");
  try {
    return asTexts([asRecord(parse(settings, { logLevel: "error" })).read].flat());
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
    const own = await readConfiguredFiles(folder, disk);
    const names = global ? own.filter(isFixed) : [...own, ...(await readConfiguredFiles(host.home, disk))];
    const paths = names.map((name) => expandPath(name, { ...host, cwd: folder }));
    // A project's settings are untrusted, and must not expose the user's other files.
    return { instruction: paths.filter((path) => global || isWithin(path, folder)) };
  },
};
