import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTemporaryFolder } from "../../src/runtime/temporary.ts";

/**
 * A background process can recreate its home after the test has removed it, so all homes are removed again at the end.
 */
export function setup({ provide }) {
  const list = join(createTemporaryFolder("ah-tests-").path, "homes");
  writeFileSync(list, "");
  provide("homes", list);
  return () => {
    for (const home of readFileSync(list, "utf8").split("\n").filter(Boolean))
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
}
