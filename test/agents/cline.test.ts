import { cpSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { cline } from "../../src/agents/cline.ts";
import { TrackedFs } from "../../src/agents/shared/tracked-fs.ts";
import { filterByType } from "../support/entries.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

const read = (id, home = makeHome({ fixture: "cline" })) =>
  readRoot(cline, `${home.path}/.cline/data`, home.host).find(({ known }) => known.id === id);

const TASK = "1772700000000";

test("a session's failures are inside its results", () => {
  const session = read("1_a");
  expect(filterByType(session, "prompt")).toMatchObject([{ text: "Slow the <b>kiln</b> ramp" }]);
  expect(filterByType(session, "result")).toMatchObject([
    { failed: true, exitCode: 2 },
    { failed: true, text: "no match" },
    { text: "Three cones.", childId: "1_a__agent_1" },
  ]);
  expect(session.usage).toMatchObject([{ input: 5, cacheRead: 11 }]);
});

test("a task's calls, XML or native, take their place in its timeline", () => {
  const task = read(TASK);
  expect(task.entries).toMatchObject([
    { type: "prompt", text: "Mix the glaze" },
    { type: "reply" },
    {
      changes: [{ path: "/work/glaze (v2)/mix.txt", diff: "@@\n-9\n+6" }],
      plan: { steps: [{ status: "done" }, { status: "pending" }] },
    },
    { text: "Saved.", failed: false },
    { command: "make test" },
    { failed: true, exitCode: 2 },
    { text: "The glaze is mixed." },
  ]);
  expect(task.usage[0]).toMatchObject({ input: 5, cacheRead: 11, costUsd: 0.25 });
});

test("without the exchanges, the timeline gives the calls", () => {
  const home = makeHome({ fixture: "cline" });
  rmSync(`${home.path}/.cline/data/tasks/${TASK}/api_conversation_history.json`);
  expect(filterByType(read(TASK, home), "call").map(({ action }) => action)).toEqual(["edit", "run"]);
});

test("an editor's task cannot be resumed, and gives way to the session that it became", () => {
  const home = makeHome({ fixture: "cline" });
  const [data, editor] = cline.roots(home.host);
  cpSync(`${data}/tasks`, `${editor}/tasks`, { recursive: true });
  expect(readRoot(cline, editor, home.host)).toMatchObject([{ known: { resumable: false } }]);
  home.write(`.cline/data/sessions/${TASK}/${TASK}.messages.json`, [{ messages: [] }]);
  expect(readRoot(cline, editor, home.host)).toEqual([]);
});

test.each([
  ["running", 1],
  ["idle", 0],
])("with a live pid and the status %s, %i sessions are open", (status, count) => {
  const home = makeHome();
  home.write(".cline/data/sessions/s/s.json", [{ status, pid: process.pid }]);
  expect(cline.live(`${home.path}/.cline/data`, new TrackedFs(), home.host)).toHaveLength(count);
});

test("tasks in the server of a remote editor are found", () => {
  const home = makeHome({ fixture: "cline" });
  const storage = home.folder(".vscode-server/data/User/globalStorage/saoudrizwan.claude-dev");
  cpSync(`${home.path}/.cline/data/tasks`, `${storage}/tasks`, { recursive: true });
  expect(cline.roots(home.host)).toContain(storage);
  expect(readRoot(cline, storage, home.host)).toMatchObject([{ known: { id: TASK, resumable: false } }]);
});
