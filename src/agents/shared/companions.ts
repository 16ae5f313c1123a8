import type { Source } from "../agent.ts";
import type { TrackedFs } from "./tracked-fs.ts";

/** Creates the source for a file and those of its companion files that exist. Returns none if the main file is missing. */
export function createSourceWithCompanions(
  key: string,
  path: string,
  companions: readonly string[],
  disk: TrackedFs,
): Source[] {
  const main = disk.file(path);
  if (!main) return [];
  const found = companions.flatMap((other) => {
    const file = disk.file(other);
    return file ? { ...file, path: other } : [];
  });
  const fingerprint = [main, ...found].map((file) => file.fingerprint).join(" ");
  const size = found.reduce((sum, file) => sum + file.size, main.size);
  return [{ key, path, others: found.map((file) => file.path), fingerprint, size, modifiedAt: main.modifiedAt }];
}
