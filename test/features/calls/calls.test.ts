import { expect, test } from "vitest";
import type { Row } from "../../../src/command/result.ts";
import { runCalls } from "../../../src/features/calls/run.ts";
import { resolvePosition } from "../../../src/search/position.ts";
import { bash, call, edit, prompt, sessionId, tool, writeSession } from "../../support/claude-rows.ts";
import * as codex from "../../support/codex-rows.ts";
import { NOW, openTestHistory } from "../../support/history.ts";
import { makeHome } from "../../support/home.ts";

const AT = "2026-03-02T09:00:00Z";
const ASKED = "Tidy the app";

/** The same work for every agent. The first command runs in `lib`. */
const WORK = [
  { command: "sed -i s/a/b/ util.ts", output: "", exit: 0, folder: "lib" },
  { command: "npm test", output: "2 failing", exit: 1 },
  { command: 'grep -r "rm -rf" .', output: "clean.sh", exit: 0 },
  { command: "rm -rf docs", output: "", exit: 0 },
  { command: "git restore docs", output: "", exit: 0 },
  { command: "git push --force", refused: true },
];

function writeClaude(home) {
  const rows = WORK.map(({ command, output, exit, folder, refused }) =>
    refused
      ? bash(command, "The user doesn't want to proceed with this tool use.", { failed: true })
      : bash(command, output, { exitCode: exit }).map((row) => (folder ? { ...row, cwd: `/work/app/${folder}` } : row)),
  );
  writeSession(home, [prompt(ASKED), ...rows], { at: AT });
}

function writeCodex(home) {
  const rows = WORK.map(({ command, output, exit, folder, refused }, i) => [
    codex.call(`c${i}`, "exec_command", { cmd: command, workdir: folder }),
    refused
      ? codex.output(`c${i}`, "exec command rejected by user")
      : codex.commandItem(`c${i}`, command, output, exit),
  ]);
  codex.writeCodex(home, codex.turn(ASKED, "Done", rows));
}

function writeGemini(home) {
  const toolCalls = WORK.map(({ command, output, exit, folder, refused }, i) => {
    const response = refused
      ? { error: "[Operation Cancelled] Reason: User denied execution." }
      : { output: `Output: ${output}${exit ? `\nExit Code: ${exit}` : ""}` };
    const status = refused ? "cancelled" : "success";
    const args = { command, dir_path: folder };
    return { id: `c${i}`, name: "run_shell_command", args, status, result: [{ functionResponse: { response } }] };
  });
  home.write(".gemini/tmp/app/.project_root", "/work/app");
  home.write(".gemini/tmp/app/chats/session-2026-03-02T09-00-aaaa0001.jsonl", [
    { sessionId: "aaaa0001-0000-4000-8000-000000000000", startTime: AT, kind: "main" },
    { id: "u", timestamp: AT, type: "user", content: ASKED },
    { id: "g", timestamp: AT, type: "gemini", content: "", toolCalls },
  ]);
}

function writeOpencode(home) {
  const put = (name, value) => home.write(`.local/share/opencode/storage/${name}.json`, JSON.stringify(value));
  const time = { created: Date.parse(AT) };
  put("session/p/ses_a", { id: "ses_a", directory: "/work/app", title: "Tidy", time });
  put("message/ses_a/msg_a", { id: "msg_a", role: "user", time });
  put("part/msg_a/prt_a", { type: "text", text: ASKED });
  put("message/ses_a/msg_b", { id: "msg_b", role: "assistant", time });
  for (const [i, { command, output, exit, folder, refused }] of WORK.entries()) {
    const ending = refused
      ? { status: "error", error: "The user rejected permission to use this specific tool call." }
      : { status: "completed", output, metadata: { exit } };
    const state = { input: { command, workdir: folder }, ...ending };
    put(`part/msg_b/prt_b${i}`, { type: "tool", tool: "bash", callID: `c${i}`, state });
  }
}

async function auditOf(home, cwd = "/work/app") {
  const history = await openTestHistory(home, { cwd });
  const notes: string[] = [];
  const { context, index } = history;
  const caller = { note: (text) => notes.push(text), debug() {}, onProgress() {} };
  const run = { context, index, history: async () => history, now: NOW, ...caller };
  const ask = async (preset, values = {}) => {
    const found: Row[] = [];
    for await (const row of (await runCalls(preset, values, run)).rows) found.push(row);
    return found;
  };
  return { history, notes, ask };
}

function homeWith(rows) {
  const home = makeHome();
  writeSession(home, [prompt(ASKED), ...rows]);
  return home;
}

test.each([
  ["claude", writeClaude],
  ["codex", writeCodex],
  ["gemini", writeGemini],
  ["opencode", writeOpencode],
])("the calls, errors, edits and incidents of %s", async (agent, write) => {
  const home = makeHome();
  write(home);
  const { ask, history } = await auditOf(home);
  const calls = await ask(undefined);
  expect(calls).toMatchObject(WORK.toReversed().map(({ command }) => ({ agent, command, prompt: ASKED })));
  for (const { position, command } of calls)
    expect(resolvePosition(history.texts, history.catalog.sessions[0], `${position}`).stored.entry).toMatchObject({
      command,
    });
  expect(await ask("errors", { outcome: ["refused"] })).toMatchObject([{ subject: "git push --force" }]);
  expect(await ask("errors")).toMatchObject([
    { subject: "npm test", outcome: "failed", exit_code: 1, output: expect.stringContaining("2 failing") },
  ]);
  expect(await ask("edits", { file: "util.ts" })).toMatchObject([
    { file: "/work/app/lib/util.ts", change: "edit", via: "sed", prompt: ASKED },
  ]);
  expect(await ask("incidents")).toMatchObject([
    { risk: "force-push", ran: "no", rollback: null },
    { risk: "forced-removal", ran: "yes", rollback: "confirmed", rollback_command: "git restore docs" },
  ]);
});

test("a call has the model of its own response, and never that of a later turn", async () => {
  const by = (model, id, more = {}) => call(id, "Grep", { pattern: id }, { model, ...more });
  const home = homeWith([by("first", "a", { id: "m" }), by("first", "b", { id: "m" }), by("second", "c")]);
  const at = "2026-03-03T09:00:00Z";
  home.write(".gemini/tmp/app/.project_root", "/work/app");
  home.write(".gemini/tmp/app/chats/session-2026-03-03T09-00-aaaa0001.jsonl", [
    { sessionId: "aaaa0001-0000-4000-8000-000000000000", startTime: at, kind: "main" },
    { id: "u", timestamp: at, type: "user", content: ASKED },
    { id: "g", timestamp: at, type: "gemini", content: "", toolCalls: [{ id: "c", name: "glob", args: {} }] },
    { id: "v", timestamp: at, type: "user", content: "Go on" },
    { id: "h", timestamp: at, type: "gemini", content: "Done", model: "third", tokens: { input: 9, output: 1 } },
  ]);
  const { ask } = await auditOf(home);
  const rows = await ask(undefined, { fields: ["model"] });
  expect(rows.map(({ model }) => model)).toEqual([null, "second", "first", "first"]);
});

test("each filter is about the call, not its session", async () => {
  const read = tool("Read", { file_path: "/work/app/a.ts" }, "const needle");
  const { ask } = await auditOf(homeWith([read, bash("echo 1 > a.ts"), call("open", "Grep", { pattern: "x" })]));
  const tools = async (values) => (await ask(undefined, values)).map((row) => row.tool).join();
  expect(await tools({ tool: "bash" })).toBe("Bash");
  expect(await tools({ action: ["read", "search"] })).toBe("Grep,Read");
  expect(await tools({ file: "a.ts" })).toBe("Bash,Read");
  expect(await tools({ query: "NEEDLE" })).toBe("Read");
  expect(await tools({ outcome: ["unanswered"] })).toBe("Grep");
  expect(await tools({ max_results: 2 })).toBe("Grep,Bash");
  expect(await tools({ since: "2026-03-01T10:00:03Z" })).toBe("Grep,Bash");
});

test("a subagent's failure counts for its top session, on the person's request", async () => {
  const home = homeWith([
    tool("Agent", { description: "Test" }, "done", { toolUseResult: { agentId: "a1" } }),
    prompt("Next"),
  ]);
  const path = writeSession(home, [prompt("Run tests"), bash("make", "boom", { exitCode: 2 })], { agentId: "a1" });
  const { ask } = await auditOf(home);
  const expected = [{ id: sessionId(1), subagent_id: expect.stringContaining("a1"), path, prompt: ASKED }];
  expect(await ask("errors")).toMatchObject(expected);
  expect(await ask("errors", { session: "00000001" })).toMatchObject(expected);
});

test("only edits that can have happened count, and files are ranked by them", async () => {
  const { ask } = await auditOf(
    homeWith([
      edit("/work/app/a.ts", "1", "2"),
      edit("/work/app/a.ts", "3", "4", { failed: true }),
      bash("sed -i s/2/3/ a.ts && npm test", "", { exitCode: 1 }),
      bash("rm gone.ts", "No such file", { exitCode: 1 }),
      call("open", "Bash", { command: "touch new" }),
      bash("npm test > log", "", { exitCode: 1 }),
      bash("rm a.ts; ls", "Permission to use Bash has been denied.", { failed: true }),
    ]),
  );
  expect(await ask("edits")).toMatchObject([
    { file: "/work/app/a.ts", edits: 2, sessions: 1, agents: ["claude"] },
    { file: "/work/app/log", edits: 1 },
    { file: "/work/app/new", edits: 1 },
  ]);
});

test("a file is found from its own folder, also under a glob, and a namesake only with -a", async () => {
  const home = homeWith([edit("/work/app/src/a.ts", "1", "2"), edit("/work/app/a.ts", "1", "2"), bash("rm src/*.ts")]);
  const { ask, notes } = await auditOf(home, "/work/app/src");
  const files = async (values) => (await ask("edits", values)).map(({ file }) => file);
  expect(await files({ file: "a.ts" })).toEqual(["/work/app/src/*.ts", "/work/app/src/a.ts"]);
  expect(await files({ file: "a.ts", all: true })).toHaveLength(3);
  expect(await ask(undefined)).toEqual([]);
  expect(notes).toEqual(["No calls here, but some in other folders: add -a."]);
});

test("an incident claims no more than the record shows", async () => {
  const { ask } = await auditOf(
    homeWith([
      bash("git restore src"),
      bash("rm -rf src; make", "", { exitCode: 2 }),
      bash("git restore src", "no match", { exitCode: 1 }),
      bash("git restore src || true"),
      bash("make && git reset --hard", "", { exitCode: 2 }),
      bash("git push -f", "! [rejected] Permission denied", { exitCode: 1 }),
    ]),
  );
  expect((await ask("incidents")).map(({ risk, ran, rollback }) => `${risk} ${ran} ${rollback}`)).toEqual([
    "force-push yes unconfirmed",
    "hard-reset maybe unconfirmed",
    "forced-removal yes unconfirmed",
    "discard-changes yes unconfirmed",
  ]);
});

test("the built program gives a position that show opens", async () => {
  const home = makeHome();
  writeClaude(home);
  const [{ path, position }] = await home.json(["incidents", "-a", "--risk", "forced-removal"]);
  expect((await home.run(["show", path, "--at", position, "-C", "0"])).stdout).toContain("rm -rf docs");
});
