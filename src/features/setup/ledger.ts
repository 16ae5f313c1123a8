/** The record of what setup added, which uninstall uses to restore each file exactly. */

import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import { type Host, xdgFolder } from "../../config/host.ts";
import { resolved } from "../../config/real-path.ts";
import { reasonOf, UserError } from "../../model/user-error.ts";
import { additionShape, spliceShape } from "./addition.ts";
import { missingFolders, readContent, removeEmpty, writeContent } from "./files.ts";

export const PARTS = ["server", "skills", "instructions", "hooks"] as const;
export type Part = (typeof PARTS)[number];

const receiptShape = v.object({
  agent: v.string(),
  /** The other agents that a shared skill was added for. It stays until the last of them is uninstalled. */
  sharedWith: v.optional(v.array(v.string())),
  part: v.picklist(PARTS),
  path: v.string(),
  /** Whether setup created the file. */
  made: v.boolean(),
  added: additionShape,
  splice: v.optional(spliceShape),
});
const ledgerShape = v.object({ receipts: v.array(receiptShape), folders: v.array(v.string()) });

export type Receipt = v.InferOutput<typeof receiptShape>;
type Key = Pick<Receipt, "part" | "path">;

export const listUsers = ({ agent, sharedWith = [] }: Pick<Receipt, "agent" | "sharedWith">) => [agent, ...sharedWith];

/** The file may since have been moved and replaced by a link. */
const isFor = (receipt: Receipt, { part, path }: Key) =>
  receipt.part === part && resolved(receipt.path) === resolved(path);

/** The file is reread on each use, so that a run that waits for an answer does not overwrite another run's changes. */
export class Ledger {
  readonly #path: string;

  constructor(host: Host) {
    this.#path = resolved(join(xdgFolder(host, "XDG_STATE_HOME", ".local/state"), "ah", "setup.json"));
    this.#read();
  }

  #read(): v.InferOutput<typeof ledgerShape> {
    try {
      const { text, exists } = readContent(this.#path);
      return exists ? v.parse(ledgerShape, JSON.parse(text)) : { receipts: [], folders: [] };
    } catch (error) {
      const reason = error instanceof SyntaxError || v.isValiError(error) ? "it is damaged" : reasonOf(error);
      throw new UserError(
        `Cannot read ${this.#path}, the record of what ah setup added: ${reason}. Fix it or remove it: without it, ah uninstall removes what it can recognise and names the rest.`,
      );
    }
  }

  get receipts(): Receipt[] {
    return this.#read().receipts;
  }

  find(key: Key): Receipt | undefined {
    return this.receipts.find((receipt) => isFor(receipt, key));
  }

  /** Records a receipt, and the folders that are about to be created for it. */
  put(receipt: Receipt): void {
    const { receipts, folders } = this.#read();
    const made = [...folders, ...missingFolders(receipt.path), ...missingFolders(this.#path)];
    this.#write([...receipts.filter((other) => !isFor(other, receipt)), receipt], made);
  }

  /** Deletes a receipt and the folders that are left empty. The record file is deleted with the last receipt. */
  drop(key: Key): void {
    const { receipts, folders } = this.#read();
    const rest = receipts.filter((other) => !isFor(other, key));
    if (rest.length === 0) rmSync(this.#path, { force: true });
    const left = removeEmpty(folders);
    if (rest.length > 0) this.#write(rest, left);
  }

  #write(receipts: readonly Receipt[], folders: readonly string[]): void {
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    writeContent(this.#path, `${JSON.stringify({ receipts, folders: [...new Set(folders)] }, null, 2)}\n`);
  }
}
