import { expect, test } from "vitest";
import { parseRemoteMessage } from "../../src/browser/engine/remote-shapes.ts";
import { TabBuilder } from "../../src/browser/engine/tabs/builder.ts";
import { runToCompletion } from "../../src/model/resumable.ts";
import { TABS } from "../../src/view/tabs/content.ts";
import { bash, call, edit, prompt, reply, writeSession } from "../support/claude-rows.ts";
import { openTestHistory } from "../support/history.ts";
import { makeHome } from "../support/home.ts";

async function tabsOf(rows, subagent = []) {
  const home = makeHome();
  writeSession(home, rows);
  if (subagent.length > 0) writeSession(home, subagent, { agentId: "a1", at: "2026-03-01T10:00:30Z" });
  const history = await openTestHistory(home);
  const maker = new TabBuilder(history);
  const { key } = history.catalog.trees[0].session;
  return (tab) => runToCompletion(maker.buildParts({ key, tab }));
}

const ofType = (parts, wanted) => parts.filter(({ type }) => type === wanted);

test("a failed command brings the last lines of its output, and one that succeeded none", async () => {
  const output = `${"noise\n".repeat(5000)}one\n\ntwo\nthree\n`;
  const partsOf = await tabsOf([prompt("Go"), bash("make", output, { exitCode: 2 }), bash("ls", output)]);
  expect(ofType(partsOf("commands"), "call").map(({ step }) => step.result.text)).toEqual(["one\ntwo\nthree", ""]);
});

test("the work of a subagent that has not returned is there", async () => {
  const partsOf = await tabsOf(
    [prompt("Go"), call("t1", "Agent", { description: "Tidy", prompt: "Tidy" })],
    [prompt("Tidy"), edit("/work/app/a.ts", "var", "let"), bash("npm run lint")],
  );
  expect(ofType(partsOf("changes"), "file")[0].file).toMatchObject({ path: "/work/app/a.ts", added: 1, removed: 1 });
  expect(ofType(partsOf("commands"), "call")[0].step.command).toBe("npm run lint");
});

test("past a tab's bounds the newest are kept, the totals stay whole and the rest is counted", async () => {
  const commands = Array.from({ length: 3010 }, (_, n) => bash(`make ${n}`));
  const edits = Array.from({ length: 1505 }, (_, n) => edit("/work/app/a.ts", `v${n}`, `v${n + 1}`));
  const partsOf = await tabsOf([
    prompt("Go"),
    ...commands,
    ...edits,
    edit("/work/app/b.ts", "a", "line\n".repeat(9000)),
  ]);
  const [total, earlier, , first] = partsOf("commands");
  expect([total.text, earlier.text, first.step.command]).toEqual([
    "3,010 commands",
    "… 10 earlier commands, in the transcript",
    "make 10",
  ]);
  const changes = partsOf("changes");
  expect(changes[0].note).toBe("+10,505 -1,506");
  expect(ofType(changes, "note").map(({ text }) => text)).toEqual([
    "… 6 earlier edits; ah diff prints all",
    "… the rest is in the transcript (o)",
  ]);
});

test("every tab crosses to another machine whole, and no two of its parts share an id", async () => {
  const work = [edit("/work/app/a.ts", "a", "b"), bash("make", "no", { exitCode: 1 }), reply("Done")];
  const partsOf = await tabsOf([
    prompt("Go"),
    ...work,
    prompt("Again"),
    bash("make"),
    edit("/work/app/a.ts", "b", "c"),
  ]);
  for (const tab of TABS) {
    const parts = partsOf(tab);
    const message = JSON.parse(JSON.stringify({ type: "tab", content: { request: { key: "k", tab }, parts } }));
    expect(parseRemoteMessage(message)).toEqual(message);
    expect(new Set(parts.map(({ id }) => id)).size).toBe(parts.length);
  }
});
