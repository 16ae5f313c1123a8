import { readFileSync } from "node:fs";
import { errorCode, reasonOf, UserError } from "../model/user-error.ts";
import type { Host } from "./host.ts";
import { NO_SETTINGS, type Settings, settingsPath } from "./settings.ts";

/** Reads `~/.ahrc`, which is optional. */
export async function loadSettings(host: Host): Promise<Settings> {
  const path = settingsPath(host);
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return NO_SETTINGS;
    throw new UserError(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
  const { savedText } = await import("../model/decode-text.ts");
  const text = savedText(bytes);
  if (text === undefined)
    throw new UserError(`${path} is neither UTF-8 nor UTF-16 with a byte order mark. Save it as UTF-8.`);
  const { parseSettings } = await import("./parse-settings.ts");
  return parseSettings(text, path, host);
}
