import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../config/host.ts";
import type { Agent } from "./agent.ts";
import { zedFormat } from "./known-formats.ts";
import { findZedTargets } from "./setup-targets.ts";
import { getApplicationHome, getConfigHome, getDataHome, getLocalAppData } from "./shared/folders.ts";
import { zedDatabase } from "./zed/thread.ts";

function listDataFolders(host: Host): string[] {
  if (host.platform === "darwin") return [join(getApplicationHome(host), "Zed")];
  if (host.platform === "win32") return [join(getLocalAppData(host), "Zed")];
  const flatpak = join(host.home, ".var", "app", "dev.zed.Zed", "data", "zed");
  return [join(getDataHome(host), "zed"), ...[flatpak].filter(existsSync)];
}

function findSettingsFolder(host: Host): string {
  if (host.platform === "win32") return join(getApplicationHome(host), "Zed");
  return join(host.platform === "darwin" ? join(host.home, ".config") : getConfigHome(host), "zed");
}

export const zed: Agent = {
  id: "zed",
  name: "Zed",
  short: "ze",
  color: "blue",
  checked: "description",
  records: ["tools", "thinking", "tokens", "subagents", "plans"],
  variables: [],
  roots: listDataFolders,
  places: (root) => [join(root, "threads")],
  sources: (root, disk) => zedDatabase.sources(join(root, "threads", "threads.db"), disk),
  sourcesInFile: (path, disk) => zedDatabase.sourcesInFile(path, disk),
  read: (source, out) => zedDatabase.read(source, out),
  raw: (session) => zedDatabase.raw(session),
  known: zedFormat,
  setupTargets: findZedTargets,
  instructions: {
    homes: (host) => [findSettingsFolder(host)],
    global: { instruction: ["AGENTS.md"] },
    project: { instruction: [".rules"] },
  },
  program: "zed",
};
