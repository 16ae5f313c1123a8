import { chmodSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { CONTEXT_TITLE } from "../../insights/context.ts";
import { reasonOf, UserError } from "../../model/user-error.ts";

const LARGEST = 64 * 1024 * 1024;

/** A file is replaced only if it is empty or an earlier context. */
export function saveContext(path: string, text: string): void {
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old?.isFile()) {
      const start = old.size > LARGEST ? null : readFileSync(path, "utf8").trim();
      if (start !== "" && !start?.startsWith(CONTEXT_TITLE))
        throw new Error("it holds something else. Remove it or name another file");
      chmodSync(path, 0o600);
    }
    writeFileSync(path, `${text}\n`, { mode: 0o600 });
  } catch (error) {
    throw new UserError(`${path} was not written: ${reasonOf(error)}.`);
  }
}
