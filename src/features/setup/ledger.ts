/** The record of what setup added, which uninstall uses to restore each file exactly. */

import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import { getXdgFolder, type Host } from "../../config/host.ts";
import { resolveExistingLinks } from "../../config/real-path.ts";
import { describeError, UserError } from "../../model/user-error.ts";
import { additionSchema, spliceSchema } from "./addition.ts";
import { listMissingFolders, readContent, removeEmptyFolders, writeContent } from "./files.ts";

export const SETUP_PARTS = ["server", "skills", "instructions", "hooks"] as const;
export type SetupPart = (typeof SETUP_PARTS)[number];

const receiptSchema = v.object({
  agent: v.string(),
  /** The other agents that a shared skill was added for. It stays until the last of them is uninstalled. */
  sharedWith: v.optional(v.array(v.string())),
  part: v.picklist(SETUP_PARTS),
  path: v.string(),
  /** Whether setup created the file. */
  made: v.boolean(),
  added: additionSchema,
  splice: v.optional(spliceSchema),
});
const ledgerSchema = v.object({ receipts: v.array(receiptSchema), folders: v.array(v.string()) });

export type SetupReceipt = v.InferOutput<typeof receiptSchema>;
type Key = Pick<SetupReceipt, "part" | "path">;

export function listUsers({ agent, sharedWith = [] }: Pick<SetupReceipt, "agent" | "sharedWith">): string[] {
  return [agent, ...sharedWith];
}

/** The file may since have been moved and replaced by a link. */
const isFor = (receipt: SetupReceipt, { part, path }: Key) =>
  receipt.part === part && resolveExistingLinks(receipt.path) === resolveExistingLinks(path);

/** The file is reread on each use, so that a run that waits for an answer does not overwrite another run's changes. */
export class SetupLedger {
  readonly #path: string;

  constructor(host: Host) {
    this.#path = resolveExistingLinks(join(getXdgFolder(host, "XDG_STATE_HOME", ".local/state"), "ah", "setup.json"));
    this.#read();
  }

  #read(): v.InferOutput<typeof ledgerSchema> {
    try {
      const { text, exists } = readContent(this.#path);
      return exists ? v.parse(ledgerSchema, JSON.parse(text)) : { receipts: [], folders: [] };
    } catch (error) {
      const reason = error instanceof SyntaxError || v.isValiError(error) ? "it is damaged" : describeError(error);
      throw new UserError(
        `Cannot read ${this.#path}, the record of what ah setup added: ${reason}. Fix it or remove it: without it, ah uninstall removes what it can recognise and names the rest.`,
      );
    }
  }

  get receipts(): SetupReceipt[] {
    return this.#read().receipts;
  }

  find(key: Key): SetupReceipt | undefined {
    return this.receipts.find((receipt) => isFor(receipt, key));
  }

  /** Records a receipt, and the folders that are about to be created for it. */
  put(receipt: SetupReceipt): void {
    const { receipts, folders } = this.#read();
    const made = [...folders, ...listMissingFolders(receipt.path), ...listMissingFolders(this.#path)];
    this.#write([...receipts.filter((other) => !isFor(other, receipt)), receipt], made);
  }

  /** Deletes a receipt and the folders that are left empty. The record file is deleted with the last receipt. */
  drop(key: Key): void {
    const { receipts, folders } = this.#read();
    const rest = receipts.filter((other) => !isFor(other, key));
    if (rest.length === 0) rmSync(this.#path, { force: true });
    const left = removeEmptyFolders(folders);
    if (rest.length > 0) this.#write(rest, left);
  }

  #write(receipts: readonly SetupReceipt[], folders: readonly string[]): void {
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    writeContent(this.#path, `${JSON.stringify({ receipts, folders: [...new Set(folders)] }, null, 2)}\n`);
  }
}
