import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../config/host.ts";
import type { Agent } from "./agent.ts";
import { zedFormat } from "./known-formats.ts";
import { wireZed } from "./setup-targets.ts";
import { applicationHome, configHome, dataHome, localAppData, roamingAppData } from "./shared/folders.ts";
import { database } from "./zed/thread.ts";

function listDataFolders(host: Host): string[] {
  if (host.platform === "darwin") return [join(applicationHome(host), "Zed")];
  if (host.platform === "win32") return [join(localAppData(host), "Zed")];
  const flatpak = join(host.home, ".var", "app", "dev.zed.Zed", "data", "zed");
  return [join(dataHome(host), "zed"), ...[flatpak].filter(existsSync)];
}

function findSettingsFolder(host: Host): string {
  if (host.platform === "win32") return join(roamingAppData(host), "Zed");
  return join(host.platform === "darwin" ? join(host.home, ".config") : configHome(host), "zed");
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
  sources: (root, disk) => database.sources(join(root, "threads", "threads.db"), disk),
  sourcesInFile: (path, disk) => database.sourcesInFile(path, disk),
  read: (source, out) => database.read(source, out),
  raw: (session) => database.raw(session),
  known: zedFormat,
  wire: wireZed,
  instructions: {
    homes: (host) => [findSettingsFolder(host)],
    global: { instruction: ["AGENTS.md"] },
    project: { instruction: [".rules"] },
  },
  program: "zed",
};
