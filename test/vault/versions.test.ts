import { readFileSync, rmSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { bash, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { makeHome } from "../support/home.ts";
import { findFilesContaining } from "../support/vault.ts";

const ID = sessionId(1);
const turn = (output) => [prompt("go"), bash("cat key", output), reply("done")];
const packsHolding = (home, text) => findFilesContaining(home, text).filter((path) => path.endsWith(".pack"));

test("scrubbed text is reached only by --copy, also after the source is cut short and deleted", async () => {
  const home = makeHome();
  writeSession(home, turn("zebrasecret ".repeat(200)));
  await home.run(["sync"]);
  const path = writeSession(home, turn("REDACTED"));
  const scrubbed = readFileSync(path, "utf8");
  await home.run(["sync"]);
  truncateSync(path, scrubbed.indexOf("\n") + 1);
  await home.run(["sync"]);
  rmSync(path);
  expect((await home.run(["search", "-a", "zebrasecret"])).stdout).toBe("");
  await home.json(["vault", "restore", ID]);
  expect(readFileSync(path, "utf8")).toBe(scrubbed);
  const [{ restored }] = await home.json(["vault", "restore", ID, "--copy", "1", "--to", "out"]);
  expect(readFileSync(restored, "utf8")).toContain("zebrasecret");
});

test("a last reply that is replaced is kept, and one that only grows is not kept twice", async () => {
  const home = makeHome();
  for (const text of ["alpha", "alpha and more", "bravo and more"]) {
    writeSession(home, [prompt("go"), reply(text)]);
    await home.run(["sync"]);
  }
  expect([packsHolding(home, "alpha").length, packsHolding(home, "bravo").length]).toEqual([1, 1]);
});

test("status names a session with earlier versions, and prune drops them, also one that was just rewritten", async () => {
  const home = makeHome();
  for (const output of ["zebrasecret one", "zebrasecret two"]) {
    writeSession(home, turn(output));
    await home.run(["sync"]);
  }
  expect((await home.run(["vault"])).stderr).toContain(ID);
  const path = writeSession(home, turn("REDACTED"));
  expect(await home.json(["vault", "prune", ID])).toEqual([{ id: ID, pruned: 2 }]);
  expect(packsHolding(home, "zebrasecret")).toEqual([]);
  expect(await home.json(["vault"])).toMatchObject([{ with_versions: [] }]);
  rmSync(path);
  await home.json(["vault", "restore", ID]);
  expect(readFileSync(path, "utf8")).toContain("REDACTED");
});
