import { hash } from "node:crypto";
import { expect, test } from "vitest";
import { makeHome } from "../support/home.ts";

const STORAGE = ".kiro-server/data/User/globalStorage/kiro.kiroagent";
const VIBE = ".vibe/logs/session/session_1";
const asked = { role: "user", content: "Fire it" };

test.each([
  {
    agent: "kiro-ide",
    first: [`${STORAGE}/${hash("sha256", "/kiln").slice(0, 32)}/a.chat`, { chat: [{ ...asked, role: "human" }] }],
    later: [`${STORAGE}/workspace-sessions/x/sessions.json`, [{ sessionId: "s", workspaceDirectory: "/kiln" }]],
    learnt: { cwd: "/kiln" },
  },
  {
    agent: "cline",
    first: [".cline/data/sessions/s/agent_1.messages.json", { messages: [asked, { ...asked, role: "assistant" }] }],
    later: [".cline/data/sessions/s/s.json", { cwd: "/kiln" }],
    learnt: { cwd: "/kiln" },
  },
  {
    agent: "vibe",
    first: [`${VIBE}/agents/explore_1/messages.jsonl`, { ...asked, role: "assistant" }],
    later: [`${VIBE}/meta.json`, { session_id: "parent" }],
    learnt: { parent_id: "parent" },
  },
])("$agent: a session gains what another's file tells later", async ({ first, later, learnt }) => {
  const home = makeHome();
  const listedWith = ([name, content]) => {
    home.write(name, JSON.stringify(content));
    return home.json(["log", "-a", "--subagents", "-o", "cwd,parent_id"]);
  };
  expect(await listedWith(first)).not.toMatchObject([learnt]);
  expect(await listedWith(later)).toMatchObject([learnt]);
});
