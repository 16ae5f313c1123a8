/** One change to one file, worked out from the file as it is now. */

import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { resolveExistingLinks } from "../../config/real-path.ts";
import type { DesiredEntry } from "./desired-config.ts";
import { applyAddition, removeAddition } from "./edit.ts";
import { checkWritable, readContent, removeEmptyFolders, writeContent } from "./files.ts";
import { listUsers, type SetupLedger, type SetupReceipt } from "./ledger.ts";

export type SetupStep = Readonly<{
  action: "add" | "update" | "remove" | "none";
  /** The user's own content is where ours would go, and is left alone. */
  foreign: boolean;
  /** Why it is left alone, if not for the usual reason. */
  reason?: string;
  /** The agents that still use the file. */
  keptFor?: readonly string[];
  before: string;
  after: string;
  apply(): void;
}>;

/** Returns the agents to record in the file's receipt after the change. */
function mergeUsers({ agent, sharedWith }: DesiredEntry, earlier?: SetupReceipt) {
  if (!sharedWith) return { agent };
  const others = new Set([...sharedWith, ...(earlier ? listUsers(earlier) : [])]);
  return { agent, sharedWith: [...others].filter((other) => other !== agent) };
}

export function planAddition(desired: DesiredEntry, ledger: SetupLedger): SetupStep {
  const { part, path: named, addition } = desired;
  const path = resolveExistingLinks(named);
  const { text: before, bom, exists } = readContent(path);
  const earlier = ledger.find({ part, path });
  const { text: after, foreign, done } = applyAddition(before, addition, earlier);
  const users = mergeUsers(desired, earlier);
  if (!done) {
    const hasNewUser = earlier && desired.sharedWith && listUsers(users).length > listUsers(earlier).length;
    return { action: "none", foreign, before, after, apply: () => hasNewUser && ledger.put({ ...earlier, ...users }) };
  }
  checkWritable(path);
  const apply = () => {
    // The receipt comes first, so that nothing is ever added without one.
    ledger.put({ ...users, part, path, made: !exists || earlier?.made === true, ...done });
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeContent(path, bom + after);
    } catch (error) {
      if (earlier) ledger.put(earlier);
      else ledger.drop({ part, path });
      throw error;
    }
  };
  return { action: earlier && exists ? "update" : "add", foreign, before, after, apply };
}

export function planFileRemoval(receipt: SetupReceipt, ledger: SetupLedger): SetupStep {
  const path = resolveExistingLinks(receipt.path);
  const { text: before, bom, exists } = readContent(path);
  const { text: after, foreign } = removeAddition(before, receipt);
  // If the file has since become a link, removing it is left to the user.
  const goes = exists && receipt.made && path === receipt.path && /^\s*(\{\s*\}\s*)?$/.test(after);
  const changes = goes || after !== before;
  if (changes) checkWritable(path);
  const apply = () => {
    if (goes) rmSync(path);
    else if (changes) writeContent(path, bom + after);
    if (goes && receipt.part === "skills") removeEmptyFolders([dirname(path)]);
    ledger.drop(receipt);
  };
  return { action: changes ? "remove" : "none", foreign, before, after, apply };
}

/** Removes some agents from a file's users. The file is removed only if no other agent uses it. */
export function planRelease(receipt: SetupReceipt, leaves: (agent: string) => boolean, ledger: SetupLedger): SetupStep {
  const keptFor = listUsers(receipt).filter((agent) => !leaves(agent));
  const [agent, ...sharedWith] = keptFor;
  if (agent === undefined) return planFileRemoval(receipt, ledger);
  const apply = () => ledger.put({ ...receipt, agent, sharedWith });
  return { action: "none", foreign: false, keptFor, before: "", after: "", apply };
}
