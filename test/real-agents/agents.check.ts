import { readFileSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { AGENTS, makeMachine } from "./machine.ts";

/** The output is not in the command, so finding it shows that the result came along. */
const COMMAND = "echo OUTPUT-'OF'-TOOL";
const OUTPUT = "OUTPUT-OF-TOOL";

describe.each([
  { agent: "claude", other: "codex" },
  { agent: "codex", other: "claude" },
])("$agent", ({ agent, other }) => {
  /** A machine with one session, whose first turn runs a command. */
  async function makeSession() {
    const machine = await makeMachine();
    const id = await machine.runTurn(agent, "First question", [AGENTS[agent].callShell(COMMAND), "FIRST-REPLY"]);
    return { ...machine, id };
  }

  async function expectFirstTurn(resumed) {
    await resumed.waitFor("FIRST-REPLY");
    for (const text of ["First question", OUTPUT, "FIRST-REPLY", "Carry on"]) expect(resumed.sent).toContain(text);
  }

  async function expectOneThread(home, id) {
    const sessions = await home.json(["log", "-a", "-o", "id,continues"]);
    expect(sessions.map(({ continues }) => continues)).toEqual([id, null]);
    expect(await home.json(["search", "-a", "FIRST-REPLY"])).toHaveLength(1);
  }

  test("resumes a session", async () => {
    const { resume, id } = await makeSession();
    await expectFirstTurn(await resume(id));
  });

  test("resumes in another folder when its own is gone", async () => {
    const { resume, id, project, elsewhere } = await makeSession();
    rmSync(project, { recursive: true });
    const resumed = await resume(id, "--cwd", elsewhere);
    await expectFirstTurn(resumed);
    expect(resumed.sent).toContain(elsewhere);
  });

  test("resumes a session that was restored from the vault", async () => {
    const { home, run, resume, id } = await makeSession();
    await run("ah", ["sync"]);
    const [{ path }] = await home.json(["log", "-a", "-o", "path"]);
    rmSync(path);
    await expectFirstTurn(await resume(id, "--restore"));
  });

  test(`carries a session on in ${other}`, async () => {
    const { home, resume, id } = await makeSession();
    await expectFirstTurn(await resume(id, "--in", other));
    await expectOneThread(home, id);
  });

  test.each([agent, other])("forks at an earlier turn in %s", async (target) => {
    const { home, runTurn, resume, id } = await makeSession();
    await runTurn(agent, "Second question", ["SECOND-REPLY"], id);
    const [{ position }] = await home.json(["search", "-a", "FIRST-REPLY"]);
    const resumed = await resume(id, "--at", String(position), ...(target === agent ? [] : ["--in", target]));
    await expectFirstTurn(resumed);
    expect(resumed.sent + resumed.screen()).not.toMatch(/Second question|SECOND-REPLY/);
    // Only a fork in the same agent has the call as a call.
    expect(/"type":"(tool_use|custom_tool_call)"/.test(resumed.sent)).toBe(target === agent);
    await expectOneThread(home, id);
  });

  test(`hands a long session to ${other}, whole and with no question`, async () => {
    const { home, runTurn, launch, id } = await makeSession();
    for (const turn of [1, 2, 3, 4, 5, 6]) {
      const lines = Array.from({ length: 90 }, (_, line) => `LINE-${turn}-${line}. "${"窯".repeat(28)}"`);
      await runTurn(agent, `Question ${turn}`, [lines.join("\n")], id);
    }
    let path = "";
    const read = (request) => {
      [path] = /\/[\w./-]+\/handoffs\/[\w/]+\.md/.exec(request);
      return AGENTS[other].callRead(path);
    };
    const { sent } = await launch(["handoff", id, "--to", other], [read]);
    const marks = readFileSync(path, "utf8").match(/LINE-\d+-\d+\./g);
    expect(marks).toContain("LINE-6-89.");
    expect(marks.filter((mark) => !sent.includes(mark))).toEqual([]);
    expect(await home.json(["log", "-a", "-o", "id,continues"])).toMatchObject([{ continues: id }, { id }]);
  });

  test("finds an earlier session through the MCP server", async () => {
    const { model, run, runTurn, id } = await makeSession();
    await run("ah", ["setup"]);
    await runTurn(agent, "Look it up", [{ name: "mcp__ah__find", input: { words: "First question" } }, "Found"]);
    expect(model.getSent()).toContain(id);
  });
});
