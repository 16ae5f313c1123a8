import { expect, test } from "vitest";
import { qwen } from "../../src/agents/qwen.ts";
import { TrackedFs } from "../../src/agents/shared/tracked-fs.ts";
import { filterByType } from "../support/entries.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

function sessions(home = makeHome({ fixture: "qwen" })) {
  const all = qwen.roots(home.host).flatMap((root) => readRoot(qwen, root, home.host));
  return Object.fromEntries(all.map((session) => [session.known.id.slice(0, 4), session]));
}

test("a rewind can point at a system record, and reasoning counts once", () => {
  const { aaaa } = sessions();
  expect(aaaa.entries.filter(({ rewound }) => rewound)).toMatchObject([{ text: "Open the lid early" }]);
  expect(aaaa.usage).toMatchObject(Array(2).fill({ input: 60, output: 15, cacheRead: 40 }));
  expect(filterByType(aaaa, "call")[1]).toMatchObject({ name: "edit", files: ["/work/kiln/ramp.py"] });
});

test("a fork inherits turns and the title", () => {
  const { aaaa, cccc } = sessions();
  expect(cccc.known).toMatchObject({ forkedFrom: aaaa.known.id, archived: true });
  expect([aaaa.known.title, cccc.known.title]).toEqual(["Cracking glaze", "Cracking glaze"]);
  expect(cccc.usage.map(({ inherited }) => inherited)).toEqual([true, undefined]);
});

test("a subagent has its own id, and its failures are told from their text", () => {
  const { aaaa, gene } = sessions();
  expect(gene.known).toMatchObject({
    id: filterByType(aaaa, "result")[2].childId,
    parentId: aaaa.known.id,
    title: "Cones",
  });
  expect(filterByType(gene, "result")).toMatchObject([{ failed: true, exitCode: 2 }]);
});

test("running sessions are found in the home when conversations lie elsewhere", () => {
  const home = makeHome({ env: { QWEN_RUNTIME_DIR: "~/runtime" } });
  home.write(".qwen/sessions/1.json", [{ pid: process.pid, sessionId: "open" }]);
  home.write(".qwen/sessions/2.json", [{ pid: 2 ** 30, sessionId: "killed" }]);
  const [root] = qwen.roots(home.host);
  expect(root).toBe(`${home.path}/runtime`);
  expect(qwen.live(root, new TrackedFs(), home.host)).toMatchObject([{ id: "open" }]);
});

test("a headless run, which has no file for its process, is not taken for closed", async () => {
  const home = makeHome();
  const row = { uuid: "u", sessionId: "s", type: "user", timestamp: new Date().toISOString(), cwd: home.path };
  home.write(".qwen/projects/p/chats/s.jsonl", [{ ...row, message: { parts: [{ text: "Fire the kiln" }] } }]);
  expect(await home.json(["log", "-o", "state"])).toEqual([{ state: "working" }]);
  home.write(".qwen/projects/p/chats/s.runtime.json", "{}");
  expect(await home.json(["log", "-o", "state"])).toEqual([{ state: "stopped" }]);
});

test("a custom command and a message during a turn are prompts, as they were typed", () => {
  const home = makeHome();
  const user = (text, subtype = undefined) => ({ type: "user", subtype, message: { parts: [{ text }] } });
  const systemPayload = { phase: "invocation", rawCommand: "/fire low", sentToModel: true };
  home.write(".qwen/projects/-work/chats/dddd0001-0000-4000-8000-000000000000.jsonl", [
    { type: "system", subtype: "slash_command", systemPayload },
    user("The command's text"),
    user("\n[User message received during tool execution]: Slower", "mid_turn_user_message"),
    user("A task ended", "notification"),
    user("Thanks"),
  ]);
  expect(filterByType(sessions(home).dddd, "prompt").map(({ text }) => text)).toEqual([
    "/fire low",
    "Slower",
    "Thanks",
  ]);
});
