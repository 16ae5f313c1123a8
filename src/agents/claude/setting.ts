import { type Json, text } from "../../model/json.ts";
import type { Facts } from "../../model/session.ts";
import type { Recorder } from "../agent.ts";

/** Where a session ran and who drove it, which every row of the conversation repeats. */
export class Setting {
  #firstFolder: string | undefined;
  #folder: string | undefined;
  #branch: string | undefined;
  #automated: boolean | undefined;

  constructor(saved: Json) {
    this.#firstFolder = text(saved.cwd);
    this.#folder = this.#firstFolder;
    this.#automated = typeof saved.automated === "boolean" ? saved.automated : undefined;
  }

  /** The folder of the latest row. */
  get folder(): string | undefined {
    return this.#folder;
  }

  save(): Json {
    return { cwd: this.#firstFolder, automated: this.#automated };
  }

  facts(): Facts {
    return { cwd: this.#firstFolder, branch: this.#branch, automated: this.#automated };
  }

  add(row: Json, out: Recorder): void {
    // Later rows follow the shell's `cd`, but a session is resumed where it began.
    const folder = text(row.cwd) || this.#firstFolder;
    this.#firstFolder ??= folder;
    if (folder && folder !== this.#folder && folder !== this.#firstFolder) out.folder(folder);
    this.#folder = folder;

    // "HEAD" stands for no branch at all.
    if (row.gitBranch !== "HEAD") this.#branch = text(row.gitBranch) || this.#branch;
    // One turn at a keyboard makes it a person's session.
    if (this.#automated !== false) this.#automated = text(row.entrypoint)?.startsWith("sdk") ?? this.#automated;
  }
}
