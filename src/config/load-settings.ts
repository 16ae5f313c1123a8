import { readFileSync } from "node:fs";
import { describeError, getErrorCode, UserError } from "../model/user-error.ts";
import type { Context } from "./context.ts";
import type { Host } from "./host.ts";
import { getSettingsPath, NO_SETTINGS, type Settings } from "./settings.ts";

/** Reads `~/.ahrc`, which is optional. */
export async function loadSettings(host: Host): Promise<Settings> {
  const path = getSettingsPath(host);
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (getErrorCode(error) === "ENOENT") return NO_SETTINGS;
    throw new UserError(`Cannot read ${path}: ${describeError(error)}.`);
  }
  const { decodeText } = await import("../model/decode-text.ts");
  const text = decodeText(bytes);
  if (text === undefined)
    throw new UserError(`${path} is neither UTF-8 nor UTF-16 with a byte order mark. Save it as UTF-8.`);
  const { parseSettings } = await import("./parse-settings.ts");
  return parseSettings(text, path, host);
}

export async function loadContext(host: Host): Promise<Context> {
  return { host, settings: await loadSettings(host) };
}
