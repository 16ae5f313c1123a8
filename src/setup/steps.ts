/** One change to one file, worked out from the file as it is now. */

import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { resolved } from "../config/real-path.ts";
import { withAddition, withoutAddition } from "./edit.ts";
import { checkWritable, readContent, removeEmpty, writeContent } from "./files.ts";
import type { Ledger, Receipt } from "./ledger.ts";
import type { Wish } from "./wishes.ts";

export type Step = Readonly<{
  action: "add" | "update" | "remove" | "none";
  /** Something of the person's stands where ours would, and stays. */
  foreign: boolean;
  before: string;
  after: string;
  apply(): void;
}>;

export function addingStep({ agent, part, path: named, addition }: Wish, ledger: Ledger): Step {
  const path = resolved(named);
  const { text: before, bom, exists } = readContent(path);
  const earlier = ledger.find({ part, path });
  const { text: after, foreign, done } = withAddition(before, addition, earlier);
  if (!done) return { action: "none", foreign, before, after, apply() {} };
  checkWritable(path);
  const apply = () => {
    // The receipt comes first, so that nothing is ever added without one.
    ledger.put({ agent, part, path, made: !exists || earlier?.made === true, ...done });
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

export function removingStep(receipt: Receipt, ledger: Ledger): Step {
  const path = resolved(receipt.path);
  const { text: before, bom, exists } = readContent(path);
  const { text: after, foreign } = withoutAddition(before, receipt);
  // A file that has since become a link is the person's to remove.
  const goes = exists && receipt.made && path === receipt.path && /^\s*(\{\s*\}\s*)?$/.test(after);
  const changes = goes || after !== before;
  if (changes) checkWritable(path);
  const apply = () => {
    if (goes) rmSync(path);
    else if (changes) writeContent(path, bom + after);
    if (goes && receipt.part === "skills") removeEmpty([dirname(path)]);
    ledger.drop(receipt);
  };
  return { action: changes ? "remove" : "none", foreign, before, after, apply };
}
