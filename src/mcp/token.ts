/** The secret that clients of the HTTP server must show. It lasts, so that their settings stay valid. */
import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Host, xdgFolder } from "../config/host.ts";
import { errorCode, reasonOf, UserError } from "../model/user-error.ts";

export const tokenFile = (host: Host) => join(xdgFolder(host, "XDG_STATE_HOME", ".local/state"), "ah", "mcp-token");

/** The file appears whole, and of two servers that start together one makes it for both. */
function create(path: string): void {
  const draft = `${path}.${randomBytes(6).toString("hex")}`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(draft, `${randomBytes(32).toString("base64url")}\n`, { mode: 0o600, flag: "wx" });
    linkSync(draft, path);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

export function tokenIn(path: string): string {
  try {
    if (!existsSync(path)) create(path);
    const { mode, uid } = statSync(path);
    if (process.getuid && (mode & 0o077 || uid !== process.getuid())) throw new Error("other users can open it");
    const token = readFileSync(path, "utf8").trim();
    if (!/^[!-~]{32,}$/.test(token)) throw new Error("it holds no token of 32 characters or more");
    return token;
  } catch (error) {
    const remedy = existsSync(path) ? "Remove it to get a new token" : "Set XDG_STATE_HOME to another folder";
    throw new UserError(`Cannot use ${path}: ${reasonOf(error)}. ${remedy}.`);
  }
}

export function bears(authorization: string | undefined, token: string): boolean {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(/^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1] ?? ""), digest(token));
}
