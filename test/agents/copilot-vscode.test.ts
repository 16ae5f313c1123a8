import { expect, test } from "vitest";
import { copilotVscode } from "../../src/agents/copilot-vscode.ts";
import { makeHome } from "../support/home.ts";
import { readAgent } from "../support/sessions-by-id.ts";

test("the log of changes is replayed, and each call is counted once", () => {
  const { v1 } = readAgent(copilotVscode, makeHome({ fixture: "copilot-vscode" }));
  expect(v1.known).toMatchObject({ cwd: "/work/my kiln", title: "Cooling", model: "gpt-5" });
  expect(v1.entries).toMatchObject([
    { type: "prompt" },
    { type: "thinking" },
    { action: "edit", files: ["/work/my kiln/curve.ts"] },
    { type: "result", text: "edited\ncurve.ts" },
    { action: "plan" },
    { type: "reply", text: "I changed `curve.ts` for you." },
  ]);
});

test("without the model's list of calls, what the editor showed is used", () => {
  const { v2 } = readAgent(copilotVscode, makeHome({ fixture: "copilot-vscode" }));
  expect(v2.entries.slice(2)).toMatchObject([
    { command: "make fire" },
    { failed: true, exitCode: 2 },
    { action: "edit", files: ["/work/Makefile"] },
    { failed: false },
    { notice: "interrupted" },
  ]);
});

test.each([
  [["__proto__", "polluted"]],
  [["constructor", "prototype", "polluted"]],
  [["requests", 4e9]],
  [["requests", "length"]],
])("a change to %j is refused and counted", (k) => {
  const home = makeHome();
  home.write(".config/Code/User/globalStorage/emptyWindowChatSessions/s.jsonl", [
    { kind: 0, v: { requests: [{ message: { text: "hello" } }] } },
    { kind: 1, k, v: 0 },
  ]);
  expect(readAgent(copilotVscode, home).s).toMatchObject({ skipped: 1, entries: [{ text: "hello" }] });
  expect("polluted" in {}).toBe(false);
});

test("a chat on its way to another window is found", () => {
  const home = makeHome();
  const requests = [{ message: { text: "Move the kiln" }, response: [] }];
  const [root] = copilotVscode.roots(home.host);
  home.write(`${root.slice(home.path.length)}/globalStorage/transferredChatSessions/t1.json`, [{ requests }]);
  expect(readAgent(copilotVscode, home).t1.entries).toMatchObject([{ type: "prompt", text: "Move the kiln" }]);
});
