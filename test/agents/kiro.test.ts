import { expect, test } from "vitest";
import { kiro } from "../../src/agents/kiro.ts";
import { kiroIde } from "../../src/agents/kiro-ide.ts";
import { TrackedFs } from "../../src/agents/shared/tracked-fs.ts";
import { makeHome } from "../support/home.ts";
import { readAgent } from "../support/sessions-by-id.ts";

const sessions = () => readAgent(kiro, makeHome({ fixture: "kiro" }));

test("every store is read, and a session in several is listed once", () => {
  const home = makeHome({ fixture: "kiro" });
  expect(Object.keys(readAgent(kiro, home)).sort()).toEqual(["k1", "k2", "k3", "k5", "k6", "sess_k4"]);
  expect(readAgent(kiroIde, home)).toEqual({});
});

test("a log joins the pieces of an answer, and sees a failed command behind its status", () => {
  expect(sessions().k1.entries).toMatchObject([
    { type: "prompt", at: 1772355600000 },
    { text: "Looking.", at: 1772355600000 },
    { command: "make fire" },
    { changes: [{ path: "/work/kiln/curve.ts", diff: "@@\n-90\n+60" }] },
    { plan: { steps: [{ id: "1", text: "Slow down" }] } },
    { plan: { amends: true, steps: [{ id: "1", status: "done" }] } },
    { failed: true, exitCode: 2, text: "no rule" },
    { notice: "interrupted" },
  ]);
});

test("a rewind is a fork, and a subagent needs a parent as well as the reason", () => {
  const { k1, k2, k3 } = sessions();
  expect([k1, k2, k3].map(({ known }) => [known.parentId, known.forkedFrom])).toEqual([
    [undefined, undefined],
    [undefined, "k1"],
    ["k1", undefined],
  ]);
  expect(k2.entries.map(({ inherited }) => inherited)).toEqual([true, true, undefined, undefined]);
});

test("what was typed to refuse a tool is a prompt", () => {
  expect(sessions().k5.entries.slice(3)).toMatchObject([
    { failed: true },
    { type: "prompt", text: "Not yet" },
    { text: "Waiting." },
  ]);
});

test("a session is live only while the process in its lock is", () => {
  const home = makeHome();
  home.write(".kiro/sessions/cli/open.lock", JSON.stringify({ pid: process.pid }));
  home.write(".kiro/sessions/cli/killed.lock", '{"pid":99999999}');
  expect(kiro.live(`${home.path}/.kiro`, new TrackedFs(), home.host)).toMatchObject([{ id: "open", pid: process.pid }]);
});
