import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { claude } from "../../../src/agents/claude.ts";
import { codex } from "../../../src/agents/codex.ts";
import { getApplicationHome } from "../../../src/agents/shared/folders.ts";
import { makeHome } from "../../support/home.ts";
import { dropIndex } from "../../support/vault.ts";

const ID = "c0c0c0c0-0000-4000-8000-000000000001";
const FIELDS = ["log", "-a", "-o", "id,title,cwd,prompts,resume_cmd"];

function makeCoworkHome() {
  const home = makeHome();
  const root = `${getApplicationHome(home.host)}/Claude/local-agent-mode-sessions`;
  const session = `${root.slice(home.path.length)}/account/org/local_1`;
  const describe = (title) => home.write(`${session}.json`, [{ title, userSelectedFolders: ["/work/kiln"] }]);
  const row = {
    type: "user",
    uuid: "u1",
    sessionId: ID,
    cwd: "/sessions/calm-otter",
    timestamp: "2026-03-01T10:00:00Z",
  };
  describe("Glaze orders");
  home.write(`${session}/audit.jsonl`, [{ ...row, message: { role: "user", content: "INJECTED" } }]);
  home.write(`${session}/.claude/projects/-sessions-calm-otter/${ID}.jsonl`, [
    { ...row, message: { role: "user", content: "Sort the glaze orders" } },
  ]);
  return { home, root, describe };
}

const LISTED = {
  id: ID,
  title: "Glaze orders",
  cwd: "/work/kiln",
  prompts: ["Sort the glaze orders"],
  resume_cmd: null,
};

test("a Cowork session takes its title and folder from the app, and follows a new name", async () => {
  const { home, describe } = makeCoworkHome();
  expect(await home.json(FIELDS)).toEqual([LISTED]);
  describe("Orders for March");
  expect(await home.json(FIELDS)).toEqual([{ ...LISTED, title: "Orders for March" }]);
});

test("Cowork's second log is no unknown format", async () => {
  const { stdout } = await makeCoworkHome().home.run(["doctor", "--agent", "claude"]);
  expect(stdout).toContain("local-agent-mode-sessions");
  expect(stdout).not.toContain("unknown format");
});

test("a Cowork session is read back from the vault", async () => {
  const { home, root } = makeCoworkHome();
  await home.run(["sync"]);
  rmSync(root, { recursive: true });
  dropIndex(home);
  expect(await home.json(FIELDS)).toEqual([LISTED]);
});

test("the homes in Xcode are read on macOS", () => {
  const home = makeHome();
  const host = { ...home.host, platform: "darwin" } as const;
  const homes = ["ClaudeAgentConfig", "codex"].map((name) =>
    home.folder(`Library/Developer/Xcode/CodingAssistant/${name}`),
  );
  expect(claude.roots(host)).toEqual([`${home.path}/.claude`, homes[0]]);
  expect(codex.roots(host)).toEqual([`${home.path}/.codex`, homes[1]]);
});
