import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const sumBelow = (folder, amount) =>
  readdirSync(folder, { recursive: true }).reduce((sum, name) => sum + amount(statSync(join(folder, name))), 0);

export const measureFolderSize = (folder) => sumBelow(folder, (stats) => stats.size);

/** In whole blocks, as `du` counts. For many small files that is well above their size. */
export const measureDiskUsage = (folder) => sumBelow(folder, (stats) => stats.blocks * 512);
