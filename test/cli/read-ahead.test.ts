import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { readAhead } from "../../src/cli/read-ahead.ts";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { prompt, sessionId, writeSession } from "../support/claude-rows.ts";
import { makeHome } from "../support/home.ts";
import { openPty } from "../support/pty.ts";

test("a stalled reader gets all text that came before a fault", async () => {
  const { promise: failed, resolve } = withResolvers();
  async function* source() {
    yield* ["a", "é", "", "c"];
    resolve();
    throw new Error("broken");
  }
  const seen = [];
  const read = async () => {
    for await (const block of readAhead(source(), () => {})) {
      seen.push(block);
      await failed;
    }
  };
  await expect(read()).rejects.toThrow("broken");
  expect(seen).toEqual(["a", "é", "", "c"]);
});

function withResolvers() {
  let resolve = () => {};
  const promise = new Promise((done) => {
    resolve = () => done(undefined);
  });
  return { promise, resolve };
}

/** Takes a little, and the rest only once the file `go` exists. */
const PAGER = `
const fs = require("node:fs");
process.stdin.once("readable", () => console.log("PAGING"));
const poll = setInterval(() => {
  if (!fs.existsSync("go")) return;
  clearInterval(poll);
  process.stdin.pipe(fs.createWriteStream("paged"));
}, 20);`;

test.each([
  { name: "a short text", prompts: 10, shell: undefined },
  { name: "a long text", prompts: 2000, shell: undefined },
  { name: "a pipe", prompts: 2000, shell: '"$@" | pager' },
])("a pager that is open on $name does not hold back the index's log", async ({ prompts, shell }) => {
  const home = makeHome({ env: { PAGER: "pager", NO_COLOR: "1" } });
  const rows = Array.from({ length: prompts }, (_, i) => prompt(`prompt ${i} ${"word ".repeat(1000)}`));
  writeSession(home, rows);
  home.program("pager", PAGER);
  const terminal = openPty(home, ["show", sessionId(1)], { shell });
  await terminal.waitFor("PAGING");
  writeSession(home, [prompt("later")], { id: sessionId(2) });
  await home.run(["log", "-a"]);

  const cache = join(home.path, ".cache/ah");
  const db = openDatabase(join(cache, readdirSync(cache).find((name) => /^index-\w+\.db$/.test(name)) ?? ""), {});
  onTestFinished(() => void db.close());
  await vi.waitFor(() => {
    const [{ log, checkpointed }] = db.pragma("wal_checkpoint(PASSIVE)");
    expect(checkpointed).toBe(log);
  }, 30_000);

  expect(existsSync(join(home.path, "paged"))).toBe(false);
  home.write("go", "");
  expect((await terminal.exited).exitCode).toBe(0);
  const shown = readFileSync(join(home.path, "paged"), "utf8").match(/prompt \d+/g);
  expect(shown).toEqual(rows.map((_, i) => `prompt ${i}`));
});
