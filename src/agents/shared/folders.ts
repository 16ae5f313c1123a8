/** Where programs store their files on each platform. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { getXdgFolder, type Host } from "../../config/host.ts";

/** `$XDG_DATA_HOME`, which many programs follow on every system. */
export const getDataHome = (host: Host) => getXdgFolder(host, "XDG_DATA_HOME", ".local/share");
export const getConfigHome = (host: Host) => getXdgFolder(host, "XDG_CONFIG_HOME", ".config");
export const getRoamingAppData = (host: Host) => host.env.APPDATA || join(host.home, "AppData", "Roaming");
export const getLocalAppData = (host: Host) => host.env.LOCALAPPDATA || join(host.home, "AppData", "Local");

/** The platform's folder for application settings, as Electron resolves it. */
export function getApplicationHome(host: Host): string {
  if (host.platform === "darwin") return join(host.home, "Library", "Application Support");
  return host.platform === "win32" ? getRoamingAppData(host) : getConfigHome(host);
}

/** The `User` folder of VS Code or one of its forks. */
export const getEditorHome = (host: Host, product: string) => join(getApplicationHome(host), product, "User");

const EDITOR_SERVERS = [
  "vscode-server",
  "vscode-server-insiders",
  "vscodium-server",
  "cursor-server",
  "windsurf-server",
];

/** The `User` folders of the servers that such editors have installed here, for WSL, SSH and containers. */
export function listEditorServerHomes(host: Host): string[] {
  return EDITOR_SERVERS.map((name) => join(host.home, `.${name}`, "data", "User")).filter(existsSync);
}

/** Lists the home that Xcode creates for an agent, if Xcode has run that agent. */
export function listXcodeHomes(host: Host, name: string): string[] {
  const home = join(host.home, "Library", "Developer", "Xcode", "CodingAssistant", name);
  return host.platform === "darwin" && existsSync(home) ? [home] : [];
}
