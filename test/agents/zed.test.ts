import { expect, test } from "vitest";
import { zed } from "../../src/agents/zed.ts";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { filterByType } from "../support/entries.ts";
import { makeHome } from "../support/home.ts";
import { readAgent } from "../support/sessions-by-id.ts";
import { frameText } from "../support/zstd.ts";

const open = (home) => openDatabase(`${home.path}/.local/share/zed/threads/threads.db`, {});

test("paths start with the name of a folder, and results tell how a call ended", () => {
  const { z1, z2 } = readAgent(zed, makeHome({ fixture: "zed" }));
  expect(z1).toMatchObject({ known: { cwd: "/work/kiln" }, usage: [{ input: 100, cacheRead: 50, cacheWrite: 0 }] });
  expect(filterByType(z1, "prompt")).toMatchObject([{ text: "Slow the ramp in @ramp.py" }]);
  expect(filterByType(z1, "call").slice(0, 2)).toMatchObject([
    { folder: "/work/glaze" },
    { files: ["/work/kiln/ramp.py"] },
  ]);
  expect(filterByType(z1, "result")).toMatchObject([
    { failed: true, exitCode: 2 },
    { changes: [{ diff: "@@\n-rate = 9\n+rate = 4" }] },
    { childId: "z2" },
    { cause: "refused" },
  ]);
  expect(z2).toMatchObject({ known: { parentId: "z1" }, entries: [{ notice: "task" }, {}] });
});

test("a thread in the old form takes its folder from its snapshot", () => {
  const { z3 } = readAgent(zed, makeHome({ fixture: "zed" }));
  expect(z3).toMatchObject({
    known: { cwd: "/work/clay", branch: "main" },
    entries: [{ type: "prompt" }, { files: ["/work/clay/stock.txt"] }, { text: "stoneware 3" }, { type: "reply" }],
    usage: [{ input: 11, output: 3 }],
  });
  expect(z3.known.title).toBeUndefined();
});

test("compressed threads are read, and a damaged one costs only itself", async () => {
  const home = makeHome({ fixture: "zed" });
  const db = open(home).function("frame", frameText);
  db.exec("UPDATE threads SET data_type = 'zstd', data = iif(id = 'z3', x'28b52ffd00', frame(data))").close();
  expect(await home.json(["log", "-a", "-o", "id,tool_calls"])).toEqual([{ id: "z1", tool_calls: 5 }]);
  expect((await home.run(["doctor"])).stdout).toContain("the thread's data is damaged");
});

test("the answer to a question is a remark", () => {
  const home = makeHome({ fixture: "zed" });
  const content = [{ ToolUse: { id: "q", name: "ask_user", input: { question: "Which cone?" } } }];
  const messages = [{ Agent: { content, tool_results: { q: { tool_use_id: "q", output: { selected: "Six" } } } } }];
  const db = open(home);
  db.prepare("UPDATE threads SET data = ? WHERE id = 'z3'").run(JSON.stringify({ messages }));
  db.close();
  expect(filterByType(readAgent(zed, home).z3, "prompt")).toMatchObject([{ text: "Six", role: "remark" }]);
});
