/** The folder that a client works in. Some editors start the server elsewhere, and name it only in their roots. */
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type InputRequiredResult,
  inputRequired,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { resolveExistingLinks } from "../config/real-path.ts";
import { isInFolder } from "../config/same-folder.ts";
import { asRecord, asRecords, asText } from "../model/json.ts";
import { isFolder } from "../system/is-folder.ts";

/** How long calls wait for the roots. An answer that comes later still serves the calls after it. */
const WAIT_MS = 2000;

/** `ask` is to be sent in place of an answer: the client then repeats the call with its roots. */
export type Workspace = Readonly<{ folder?: string; ask?: InputRequiredResult }>;

function toFolders(root: unknown): string[] {
  try {
    return [fileURLToPath(asText(asRecord(root).uri) ?? "")].filter(isFolder).map((path) => resolveExistingLinks(path));
  } catch {
    // It names no folder of this machine.
    return [];
  }
}

/** A server that was started inside a root already stands in the project, and perhaps in the right part of it. */
function chooseFolder(listing: unknown, cwd: string): string | undefined {
  const folders = asRecords(asRecord(listing).roots).flatMap(toFolders);
  return folders.some((folder) => isInFolder(cwd, folder)) ? undefined : folders[0];
}

/** Gives a function that finds the workspace for a call. */
export function trackWorkspace(server: Server, cwd: string): (request: ServerContext["mcpReq"]) => Promise<Workspace> {
  let listing: unknown;
  let waiting: Promise<unknown> | undefined;
  let changes = 0;
  server.setNotificationHandler("notifications/roots/list_changed", () => {
    changes += 1;
    waiting = undefined;
  });

  async function requestRoots(): Promise<void> {
    const asked = changes;
    const answer = await server.listRoots().catch(() => listing);
    if (asked === changes) listing = answer;
  }

  return async ({ envelope, inputResponses }) => {
    // From revision 2026-07-28 on, each request carries the capabilities, and a server sends no requests of its own.
    const capabilities = asRecord(envelope)[CLIENT_CAPABILITIES_META_KEY];
    if (capabilities !== undefined) {
      if (!asRecord(capabilities).roots) return {};
      if (inputResponses) return { folder: chooseFolder(inputResponses.roots, cwd) };
      return { ask: inputRequired({ inputRequests: { roots: inputRequired.listRoots() } }) };
    }
    if (!server.getClientCapabilities()?.roots) return {};
    waiting ??= Promise.race([requestRoots(), sleep(WAIT_MS, undefined, { ref: false })]);
    await waiting;
    return { folder: chooseFolder(listing, cwd) };
  };
}
