import { asText, type Json } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Recorder } from "../agent.ts";

/** Tracks a session's folder and branch and whether it is automated, which every row repeats. */
export class SessionContext {
  #home: string | undefined;
  /** The folder of the latest row. */
  folder: string | undefined;
  #branch: string | undefined;
  #automated: boolean | undefined;

  constructor(saved: Json) {
    this.#home = asText(saved.cwd);
    this.folder = this.#home;
    this.#automated = typeof saved.automated === "boolean" ? saved.automated : undefined;
  }

  save(): Json {
    return { cwd: this.#home, automated: this.#automated };
  }

  getFacts(): SessionFacts {
    return { cwd: this.#home, branch: this.#branch, automated: this.#automated };
  }

  add(row: Json, out: Recorder): void {
    const destination = row.type === "relocated" && asText(row.relocatedCwd);
    if (destination) {
      if (this.#home) out.folder(this.#home);
      this.#home = destination;
    }
    // Later rows follow the shell's `cd`, but a session is resumed in the folder that its transcript is stored under.
    const folder = asText(row.cwd) || this.#home;
    this.#home ??= folder;
    if (folder && folder !== this.folder && folder !== this.#home) out.folder(folder);
    this.folder = folder;

    // "HEAD" means that there is no branch.
    if (row.gitBranch !== "HEAD") this.#branch = asText(row.gitBranch) || this.#branch;
    // A single interactive turn makes the whole session interactive.
    if (this.#automated !== false) this.#automated = asText(row.entrypoint)?.startsWith("sdk") ?? this.#automated;
  }
}
