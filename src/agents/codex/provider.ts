/** Finds the model provider that Codex would give a new session. It takes no prompt in one that names an unknown provider. */
import { join } from "node:path";
import { parseArgs } from "node:util";
import { parse } from "smol-toml";
import { asRecord, asText, asTexts, type Json } from "../../model/json.ts";
import { describeError } from "../../model/user-error.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import type { Destination } from "../writer.ts";

const SYSTEM_SETTINGS = "/etc/codex/config.toml";

const OPTIONS = {
  profile: { type: "string", short: "p" },
  config: { type: "string", short: "c", multiple: true },
  oss: { type: "boolean" },
  "local-provider": { type: "string" },
} as const;

function readSettings(path: string): Json {
  try {
    return parse(new TrackedFs().text(path)?.replace(/^\ufeff/, "") ?? "", { integersAsBigInt: "asNeeded" });
  } catch (error) {
    throw new Error(`${path} is not valid TOML: ${describeError(error).split("\n", 1)[0]}`);
  }
}

/** Parses `KEY=VALUE`, where the quotes round a text are optional. */
function parseOverride(override: string): Json {
  const [, key, , value] = /^\s*(\w+)\s*=\s*(["']?)(.*)\2\s*$/.exec(override) ?? [];
  return key ? { [key]: value } : {};
}

export function findProvider({ root, extraArgs = [], host }: Destination): string {
  const { values } = parseArgs({ args: [...extraArgs], options: OPTIONS, strict: false });
  const overrides = asTexts(values.config).map(parseOverride).reverse();
  const user = readSettings(join(root, "config.toml"));
  const profile = asText(values.profile) ?? asText(user.profile);
  // A profile is a file. Before version 0.134 it was a table.
  const profiles = profile
    ? [readSettings(join(root, `${profile}.config.toml`)), asRecord(asRecord(user.profiles)[profile])]
    : [];
  const layers = [...overrides, ...profiles, user, host.platform === "win32" ? {} : readSettings(SYSTEM_SETTINGS)];
  const find = (key: string) => layers.map((layer) => asText(layer[key])).find(Boolean);
  if (values.oss) return asText(values["local-provider"]) ?? find("oss_provider") ?? "ollama";
  return find("model_provider") ?? "openai";
}
