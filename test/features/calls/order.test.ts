import { expect, test } from "vitest";
import { bash, prompt } from "../../support/claude-rows.ts";
import { writeSessions } from "../../support/history.ts";
import { makeHome } from "../../support/home.ts";

test("the calls of hundreds of overlapping sessions are all listed, newest first", async () => {
  const home = makeHome();
  const run = (minute) => {
    const timestamp = new Date(Date.UTC(2026, 2, 1, 0, minute)).toISOString();
    return bash(`echo ${minute}`).map((row) => ({ ...row, timestamp }));
  };
  const count = 450;
  writeSessions(
    home,
    Array.from({ length: count }, (_, n) => [prompt("Go"), run((n * 7) % count), run(count + n)]),
  );
  const { stdout } = await home.run(["calls", "-a", "--max-results", "0", "-o", "subject"]);
  expect(stdout.trim().split("\n")).toEqual(Array.from({ length: 2 * count }, (_, n) => `echo ${2 * count - 1 - n}`));
});
