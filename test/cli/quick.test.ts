import { expect, test } from "vitest";
import { makeWebapp } from "../support/webapp.ts";

// With a flag before its name, a command comes from the full bundle.
test.each([
  "log -a -O tool_calls,cost_usd",
  "search oauth -a --json",
  "find oauth",
  "find nowhere-to-be-found",
  "log --help",
  "log --no-such-flag",
  "search",
])("ah %s answers the same from either bundle", async (line) => {
  const home = makeWebapp();
  await home.run("sync");
  const outcome = async (words) => {
    const { stdout, stderr, exitCode } = await home.run(words);
    return { stdout, stderr, exitCode };
  };
  const quick = await outcome(line);
  expect(quick.stdout + quick.stderr).not.toBe("");
  expect(quick).toEqual(await outcome(`--no-pager ${line}`));
});
