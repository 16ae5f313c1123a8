/** The bearer token for the HTTP server. It is stored, so that clients' settings stay valid. */
import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { getXdgFolder, type Host } from "../config/host.ts";
import { describeError, UserError } from "../model/user-error.ts";
import { writeAtomically } from "../runtime/atomic-write.ts";

export const getTokenPath = (host: Host) =>
  join(getXdgFolder(host, "XDG_STATE_HOME", ".local/state"), "ah", "mcp-token");

/** If two servers start together, both use the token that was written first. */
function createToken(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeAtomically(path, `${randomBytes(32).toString("base64url")}\n`, { replace: false, locked: false });
}

export function loadToken(path: string): string {
  try {
    if (!existsSync(path)) createToken(path);
    const { mode, uid } = statSync(path);
    if (process.getuid && (mode & 0o077 || uid !== process.getuid())) throw new Error("other users can open it");
    const token = readFileSync(path, "utf8").trim();
    if (!/^[!-~]{32,}$/.test(token)) throw new Error("it holds no token of 32 characters or more");
    return token;
  } catch (error) {
    const remedy = existsSync(path) ? "Remove it to get a new token" : "Set XDG_STATE_HOME to another folder";
    throw new UserError(`Cannot use ${path}: ${describeError(error)}. ${remedy}.`);
  }
}

export function hasBearerToken(authorization: string | undefined, token: string): boolean {
  const hash = (text: string) => createHash("sha256").update(text).digest();
  return timingSafeEqual(hash(/^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1] ?? ""), hash(token));
}
