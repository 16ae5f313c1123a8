import { isAbsolute } from "node:path";
import { parse, TomlError } from "smol-toml";
import { UserError } from "../model/user-error.ts";
import { expandPath, expandRecordedPath, type Host } from "./host.ts";
import type { AgentSettings, Price, Remote, SemanticSettings, Settings, VaultSettings } from "./settings.ts";
import { Table } from "./table.ts";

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

const fromHome = (path: string, host: Host) => expandPath(path, { ...host, cwd: host.home });
const expandFolder = (path: string, host: Host) => expandRecordedPath(path, { ...host, cwd: host.home });

function patternsOf(table: Table, key: string): string[] {
  const patterns = table.texts(key);
  const relative = patterns.find((pattern) => !/^~[/\\]/.test(pattern) && !isAbsolute(pattern));
  if (relative !== undefined) throw table.fault(key, `has '${relative}', but a pattern must start with ~/ or /`);
  return patterns;
}

function agentOf(table: Table, host: Host): AgentSettings {
  const bin = table.text("bin");
  const disabled = table.flag("disabled");
  const plugin = table.text("plugin")?.toLowerCase() ?? null;
  const patterns = [...patternsOf(table, "file_patterns"), ...patternsOf(table, "extra_patterns")];
  const homes = table.texts("homes").map((home) => fromHome(home, host));
  if (plugin !== null && !disabled && patterns.length + homes.length === 0) {
    throw table.fault("plugin", 'needs file_patterns beside it, as in ["~/.mybot/sessions/*.jsonl"]');
  }
  return {
    disabled,
    bin: bin && /[/\\]/.test(bin) ? fromHome(bin, host) : bin,
    args: table.texts("args"),
    homes,
    plugin,
    patterns,
    place: table.place(plugin === null ? null : "plugin"),
  };
}

function vaultOf(table: Table, host: Host): VaultSettings {
  const path = table.text("path");
  const exclude = table.texts("exclude").map((folder) => expandFolder(folder, host));
  return { enabled: table.flag("enabled", true), path: path ? fromHome(path, host) : null, exclude };
}

function groupsOf(table: Table, host: Host): Settings["groups"] {
  return Object.fromEntries(
    table.keys().map((name) => [name, table.texts(name).map((path) => expandFolder(path, host))]),
  );
}

function hooksOf(table: Table): Settings["hooks"] {
  const enforce = table.text("enforce")?.trim().toLowerCase() ?? "ask";
  if (enforce === "ask" || enforce === "deny" || enforce === "off") return { enforce };
  throw table.fault("enforce", 'must be "ask", "deny" or "off"');
}

function remoteOf([name, table]: readonly [string, Table]): Remote {
  const host = table.text("host");
  const ahPath = table.text("ah_path") || "ah";
  if (!host) throw table.fault(null, 'needs a host, as in host = "dev.example.com"');
  if (host.startsWith("-")) throw table.fault("host", "must not start with a dash. Put ssh's options in ~/.ssh/config");
  if (ahPath.startsWith("~"))
    throw table.fault("ah_path", "must be an absolute path or a bare name; ~ is not expanded there");
  return { name, host, ahPath };
}

function priceOf([model, table]: readonly [string, Table]): Price {
  const [input, output] = [table.amount("input"), table.amount("output")];
  if (input === null || output === null)
    throw table.fault(null, 'needs input and output. Put a name with dots in quotes, as in [prices."gpt-5.4"]');
  if (model.slice(0, -1).includes("*"))
    throw table.fault(null, 'can have a * only at its end, as in [prices."llama*"]');
  const cacheWrite = table.amount("cache_write") ?? input;
  return {
    model: model.toLowerCase(),
    provider: table.text("provider"),
    input,
    output,
    cacheRead: table.amount("cache_read") ?? input,
    cacheWrite,
    cacheWriteHour: table.amount("cache_write_1h") ?? cacheWrite,
  };
}

function semanticOf(table: Table): SemanticSettings | null {
  const [url, model] = [table.text("url")?.trim(), table.text("model")?.trim()];
  const [minSimilarity, timeout] = [table.amount("min_similarity") ?? 0.5, table.amount("timeout") ?? 5];
  if (url === undefined && model === undefined) return null;
  if (!url || !model) throw table.fault(null, "needs both a url and a model");
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw table.fault("url", 'must be a web address, as in "http://localhost:11434"');
  if (minSimilarity > 1) throw table.fault("min_similarity", "must be from 0 to 1");
  if (timeout === 0 || timeout > 600) throw table.fault("timeout", "must be more than 0 and at most 600 seconds");
  return { url, model, minSimilarity, timeout };
}

export function parseSettings(text: string, path: string, host: Host): Settings {
  const file = new Table(parseToml(text, path), [], { path, text });
  const agents = file.table("agents").tables();
  return {
    agents: Object.fromEntries(agents.map(([id, table]) => [id.toLowerCase(), agentOf(table, host)])),
    vault: vaultOf(file.table("vault"), host),
    groups: groupsOf(file.table("groups"), host),
    hooks: hooksOf(file.table("hooks")),
    remotes: file.table("remotes").tables().map(remoteOf),
    prices: file.table("prices").tables().map(priceOf),
    semantic: semanticOf(file.table("semantic")),
    warnings: file.warnings(),
  };
}
