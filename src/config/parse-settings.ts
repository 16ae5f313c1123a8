import { isAbsolute } from "node:path";
import { parse, TomlError } from "smol-toml";
import { UserError } from "../model/user-error.ts";
import { readBrowserSettings } from "./browser-settings.ts";
import { expandPath, expandRecordedPath, type Host } from "./host.ts";
import type { AgentSettings, Price, Remote, SemanticSettings, Settings, VaultSettings } from "./settings.ts";
import { SettingsTable } from "./table.ts";

function parseToml(text: string, path: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
    const remedy = /escape/.test(cause ?? "") ? "Put a Windows path in single quotes" : "Fix the line or remove it";
    throw new UserError(`${path}, line ${error.line}: ${cause}. ${remedy}.`);
  }
}

const resolveFromHome = (path: string, host: Host) => expandPath(path, { ...host, cwd: host.home });
const expandFolder = (path: string, host: Host) => expandRecordedPath(path, { ...host, cwd: host.home });

function parsePatterns(table: SettingsTable, key: string): string[] {
  const patterns = table.readTexts(key);
  const relative = patterns.find((pattern) => !/^~[/\\]/.test(pattern) && !isAbsolute(pattern));
  if (relative !== undefined) throw table.createError(key, `has '${relative}', but a pattern must start with ~/ or /`);
  return patterns;
}

function parseAgent(table: SettingsTable, host: Host): AgentSettings {
  const bin = table.readText("bin");
  const disabled = table.readFlag("disabled");
  const plugin = table.readText("plugin")?.toLowerCase() ?? null;
  const patterns = [...parsePatterns(table, "file_patterns"), ...parsePatterns(table, "extra_patterns")];
  const homes = table.readTexts("homes").map((home) => resolveFromHome(home, host));
  if (plugin !== null && !disabled && patterns.length + homes.length === 0) {
    throw table.createError("plugin", 'needs file_patterns beside it, as in ["~/.mybot/sessions/*.jsonl"]');
  }
  return {
    disabled,
    bin: bin && /[/\\]/.test(bin) ? resolveFromHome(bin, host) : bin,
    args: table.readTexts("args"),
    homes,
    plugin,
    patterns,
    place: table.locate(plugin === null ? null : "plugin"),
  };
}

function parseVault(table: SettingsTable, host: Host): VaultSettings {
  const path = table.readText("path");
  const exclude = table.readTexts("exclude").map((folder) => expandFolder(folder, host));
  return { enabled: table.readFlag("enabled", true), path: path ? resolveFromHome(path, host) : null, exclude };
}

function parseGroups(table: SettingsTable, host: Host): Settings["groups"] {
  return Object.fromEntries(
    table.listKeys().map((name) => [name, table.readTexts(name).map((path) => expandFolder(path, host))]),
  );
}

function parseHooks(table: SettingsTable): Settings["hooks"] {
  const enforce = table.readText("enforce")?.trim().toLowerCase() ?? "ask";
  if (enforce === "ask" || enforce === "deny" || enforce === "off") return { enforce };
  throw table.createError("enforce", 'must be "ask", "deny" or "off"');
}

function parseRemote([name, table]: readonly [string, SettingsTable]): Remote {
  const host = table.readText("host");
  const ahPath = table.readText("ah_path") || "ah";
  if (!host) throw table.createError(null, 'needs a host, as in host = "dev.example.com"');
  if (host.startsWith("-"))
    throw table.createError("host", "must not start with a dash. Put ssh's options in ~/.ssh/config");
  if (ahPath.startsWith("~"))
    throw table.createError("ah_path", "must be an absolute path or a bare name; ~ is not expanded there");
  return { name, host, ahPath };
}

function parsePrice([model, table]: readonly [string, SettingsTable]): Price {
  const [input, output] = [table.readNumber("input"), table.readNumber("output")];
  if (input === null || output === null)
    throw table.createError(null, 'needs input and output. Put a name with dots in quotes, as in [prices."gpt-5.4"]');
  if (model.slice(0, -1).includes("*"))
    throw table.createError(null, 'can have a * only at its end, as in [prices."llama*"]');
  const cacheWrite = table.readNumber("cache_write") ?? input;
  return {
    model: model.toLowerCase(),
    provider: table.readText("provider"),
    input,
    output,
    cacheRead: table.readNumber("cache_read") ?? input,
    cacheWrite,
    cacheWriteHour: table.readNumber("cache_write_1h") ?? cacheWrite,
  };
}

function parseSemantic(table: SettingsTable): SemanticSettings | null {
  const [url, model] = [table.readText("url")?.trim(), table.readText("model")?.trim()];
  const [minSimilarity, timeout] = [table.readNumber("min_similarity") ?? 0.5, table.readNumber("timeout") ?? 5];
  if (url === undefined && model === undefined) return null;
  if (!url || !model) throw table.createError(null, "needs both a url and a model");
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw table.createError("url", 'must be a web address, as in "http://localhost:11434"');
  if (minSimilarity > 1) throw table.createError("min_similarity", "must be from 0 to 1");
  if (timeout === 0 || timeout > 600) throw table.createError("timeout", "must be more than 0 and at most 600 seconds");
  return { url, model, minSimilarity, timeout };
}

export async function parseSettings(text: string, path: string, host: Host): Promise<Settings> {
  const file = new SettingsTable(parseToml(text, path), [], { path, text });
  const [keys, theme] = [file.readTable("keys"), file.readTable("theme")];
  const agents = file.readTable("agents").readTables();
  return {
    agents: Object.fromEntries(agents.map(([id, table]) => [id.toLowerCase(), parseAgent(table, host)])),
    vault: parseVault(file.readTable("vault"), host),
    groups: parseGroups(file.readTable("groups"), host),
    hooks: parseHooks(file.readTable("hooks")),
    remotes: file.readTable("remotes").readTables().map(parseRemote),
    prices: file.readTable("prices").readTables().map(parsePrice),
    semantic: parseSemantic(file.readTable("semantic")),
    browser: readBrowserSettings(file.readTable("browser")),
    keys: keys.listKeys().length === 0 ? {} : (await import("./parse-keys.ts")).parseKeys(keys),
    theme: theme.listKeys().length === 0 ? {} : (await import("./parse-theme.ts")).parseTheme(theme),
    warnings: file.listWarnings(),
  };
}
