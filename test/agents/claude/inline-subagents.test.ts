import { appendFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { call, linkRows, prompt, reply, result, sessionId, writeSession } from "../../support/claude-rows.ts";
import { makeHome, toJsonLines } from "../../support/home.ts";

const side = (uuid, parentUuid) => ({ isSidechain: true, uuid, parentUuid });
const ROWS = [
  prompt("Look around"),
  call("a", "Task", { prompt: "Count the cones" }),
  call("b", "Task", { prompt: "Weigh the clay" }),
  prompt("Count the cones", side("a1", null)),
  prompt("Weigh the clay", side("b1", null)),
  reply("Nine quokkas", side("a2", "a1")),
  reply("Two wombats", side("b2", "b1")),
  result("a", "Nine"),
  result("b", "Two"),
  reply("Done"),
];

const list = async (home) =>
  (await home.json(["log", "-a", "--subagents", "-o", "title,responses,parent_id"])).toSorted((a, b) =>
    a.title.localeCompare(b.title),
  );
const LISTED = [
  { title: "Count the cones", responses: ["Nine quokkas"], parent_id: sessionId(1) },
  { title: "Look around", responses: ["Done"], parent_id: null },
  { title: "Weigh the clay", responses: ["Two wombats"], parent_id: sessionId(1) },
];

test("subagents inside their parent's file are sessions, from the first command on and as the file grows", async () => {
  const home = makeHome();
  const path = writeSession(home, ROWS);
  expect(await list(home)).toEqual(LISTED);
  expect((await home.run(["sync"])).stdout).toMatch(/^Read 0 files\./);
  const [hit] = await home.json(["search", "-a", "--subagents", "wombats"]);
  const { stdout } = await home.run(["show", hit.path, "--raw"]);
  expect([stdout.includes("wombats"), stdout.includes("quokkas")]).toEqual([true, false]);

  appendFileSync(
    path,
    toJsonLines(linkRows([prompt("Zinc the pots", side("c1", null))], { at: "2026-03-02T10:00:00Z" })),
  );
  expect((await list(home)).map(({ title }) => title)).toEqual([...LISTED.map(({ title }) => title), "Zinc the pots"]);
});

test("they are kept, restored and forgotten with their parent", async () => {
  const home = makeHome();
  const path = writeSession(home, ROWS);
  await home.run(["sync"]);
  rmSync(path);
  expect(await list(home)).toEqual(LISTED);
  expect(await home.run(["vault", "restore", sessionId(1)])).toMatchObject({
    stderr: expect.not.stringContaining("not restored"),
  });
  expect(await list(home)).toEqual(LISTED);
  await home.run(["forget", sessionId(1), "--yes"]);
  expect((await home.run(["search", "-a", "--subagents", "wombats"])).stdout).toBe("");
});
