/** fixtures/vault-1 was written by the first release. It must never be edited, and this test must always pass. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { proposeLessons } from "../../src/vault/lessons.ts";
import { readFolderMoves } from "../../src/vault/moves.ts";
import { readQueryHistory } from "../../src/vault/queries.ts";
import { makeHome } from "../support/home.ts";

test("a vault of format 1 opens whole", async () => {
  const home = makeHome({ fixture: "vault-1" });
  expect(await home.json(["log", "-a", "-o", "agent,title,cwd,kept,pinned,prompts,responses"])).toEqual([
    {
      agent: "goose",
      title: "Firing notes",
      cwd: "/work/kiln",
      kept: true,
      pinned: false,
      prompts: ["Which cone for stoneware?"],
      responses: ["Cone ten."],
    },
    {
      agent: "claude",
      title: "Crazing",
      cwd: "/work/kiln",
      kept: true,
      pinned: true,
      prompts: ["Why did the glaze crack?", "And the fix?"],
      responses: ["It cooled too fast.", "Hold it at 600 degrees."],
    },
  ]);
  const { restored } = (await home.json(["vault", "restore", "11111111", "--to", "out"])).at(-1);
  expect(createHash("sha256").update(readFileSync(restored)).digest("hex")).toBe(
    "0ca70864c6cf701a84558c9d54441d6e43c73be21d6e79470be12363bd503377",
  );
  expect(await home.json(["forget", "--list"])).toMatchObject([{ id: "gone" }]);
  expect(readQueryHistory(`${home.path}/vault`)).toEqual(["glaze"]);
  expect([...readFolderMoves(`${home.path}/vault`)]).toEqual([["/work/old", "/work/new"]]);
});

test("its sessions are listed though the folders that they came from are gone", async () => {
  const home = makeHome({ fixture: "vault-1" });
  home.write(".ahrc", '[vault]\npath = "~/vault"');
  expect(await home.json(["log", "-a", "-o", "title,pinned"])).toEqual([
    { title: "Firing notes", pinned: false },
    { title: "Crazing", pinned: true },
  ]);
});

test("its lesson opens with its hits, and knows its earlier wording", async () => {
  const home = makeHome({ fixture: "vault-1" });
  expect(await home.json(["lesson", "list", "-a"])).toMatchObject([
    {
      id: "5e1f09ac",
      state: "approved",
      scope: "/work/kiln",
      rule: "Cool the kiln slowly",
      tool: "Bash",
      trigger: "kiln off",
      flags: ["always-on", "enforce"],
      hits: 2,
      evidence: [{ quote: "It cooled too fast." }],
    },
  ]);
  const [repeat] = await proposeLessons(`${home.path}/vault`, [
    {
      rule: "Don't rush the cooling!",
      scope: { kind: "repository", path: "/work/kiln" },
      origin: "mined",
      evidence: [],
    },
  ]);
  expect(repeat).toMatchObject({ outcome: "known", lesson: { id: "5e1f09ac" } });
});
