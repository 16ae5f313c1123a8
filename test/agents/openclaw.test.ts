import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openclaw } from "../../src/agents/openclaw.ts";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { filterByType } from "../support/entries.ts";
import { makeHome, toJsonLines } from "../support/home.ts";
import { readAgent } from "../support/sessions-by-id.ts";
import { findFilesContaining } from "../support/vault.ts";
import { frameText } from "../support/zstd.ts";

const AGENT = ".openclaw/agents/main";
const open = (home) => openDatabase(`${home.path}/${AGENT}/agent/openclaw-agent.sqlite`, {});

test("only typed words are prompts, a leaf record rewinds, and a reset does not", () => {
  const { o0, o1 } = readAgent(openclaw, makeHome({ fixture: "openclaw" }));
  expect(filterByType(o1, "prompt").map(({ text, rewound }) => [text, rewound])).toEqual([
    ["Slow the kiln ramp", undefined],
    ["Open the lid early", true],
    ["Order more cones", undefined],
  ]);
  expect(filterByType(o1, "result")).toMatchObject([{ failed: true, exitCode: 2 }]);
  expect(o1.known).toMatchObject({ title: "Kiln ramp", model: "gpt-5", cwd: "/work/kiln" });
  expect(o0).toMatchObject({ known: { resumable: false }, entries: [{ text: "Which clay is left" }, {}] });
});

test.each([
  ['Conversation info: ⟦openclaw:ctx⟧\n```json\n{"a":1}\n```\n\nFire it', ["Fire it"]],
  ["Fire it\n\nContext: ⟦openclaw:ctx⟧\nthe group's topic", ["Fire it"]],
  ["System: [2026-03-01 10:00] Exec finished\n\nFire it", ["Fire it"]],
  ["[OpenClaw heartbeat poll]", []],
  ["[2026-03-01 10:00:07] ERROR in the log", ["[2026-03-01 10:00:07] ERROR in the log"]],
])("the message %j has the prompts %j", (content, prompts) => {
  const home = makeHome();
  home.write(`${AGENT}/sessions/s.jsonl`, [{ type: "message", message: { role: "user", content } }]);
  expect(readAgent(openclaw, home).s.entries.map(({ text }) => text)).toEqual(prompts);
});

test("subagents, forks and scheduled jobs are told apart", () => {
  const { o2, o3, o4 } = readAgent(openclaw, makeHome({ fixture: "openclaw" }));
  expect(o2).toMatchObject({ known: { parentId: "o1" }, entries: [{ notice: "task" }, {}] });
  expect(o3.known.forkedFrom).toBe("o1");
  expect(o3.usage.map(({ inherited }) => inherited)).toEqual([true, undefined]);
  expect(o4).toMatchObject({ known: { automated: true }, entries: [{ role: "carried" }, {}] });
});

test("compressed records and both kinds of cold storage read as the plain ones do", () => {
  const home = makeHome({ fixture: "openclaw" });
  const readEntries = () => Object.values(readAgent(openclaw, home)).map(({ entries }) => entries);
  const before = readEntries();
  const db = open(home);
  db.function("frame", frameText);
  const archive = (id) => {
    const rows = db.prepare("SELECT seq, event_json FROM transcript_events WHERE session_id = ?").all(id);
    db.prepare("DELETE FROM transcript_events WHERE session_id = ?").run(id);
    return frameText(toJsonLines(rows.map((row) => ({ kind: "event", row }))));
  };
  const insert = db.prepare("INSERT INTO session_transcript_cold_archives VALUES (?, ?, ?)");
  insert.run("o2", "a.jsonl.zst", archive("o2"));
  insert.run("o3", "b.jsonl.zst", null);
  home.write(`${AGENT}/sessions/cold/b.jsonl.zst`, archive("o3"));
  db.exec("UPDATE transcript_events SET event_zstd = frame(event_json), event_json = NULL").close();
  expect(readEntries()).toEqual(before);
});

test("a session is resumed by its key while it is current, through the gateway if one runs", async () => {
  const home = makeHome({ fixture: "openclaw" });
  const listCommands = async () =>
    Object.fromEntries((await home.json(["log", "-a", "-o", "id,resume_cmd"])).map((row) => [row.id, row.resume_cmd]));
  expect((await listCommands()).o1).toMatch(/openclaw'? '?tui'? '?--local'? '?--session'? '?agent:main:main'?$/);
  home.write(`.openclaw/tmp/openclaw-${process.getuid()}/gateway.state.lock`, [{ pid: process.pid }]);
  open(home).exec("UPDATE session_nodes SET current_session_id = 'later' WHERE current_session_id = 'o3'").close();
  expect(await listCommands()).toMatchObject({ o1: expect.not.stringContaining("--local"), o3: null });
});

test("its logins reach neither the index nor the vault", async () => {
  const home = makeHome({ fixture: "openclaw" });
  await home.run(["sync"]);
  expect(findFilesContaining(home, "Order more cones")).not.toEqual([]);
  expect(findFilesContaining(home, "INJECTED-login")).toEqual([]);
});

test("setup adds the server under mcp.servers, and uninstall takes it out", async () => {
  const home = makeHome();
  const file = home.write(".openclaw/openclaw.json", '{ "gateway": { "mode": "local" } }\n');
  await home.run(["setup", "--agent", "openclaw"]);
  expect(JSON.parse(readFileSync(file, "utf8")).mcp.servers.ah.args).toContain("mcp");
  await home.run(["uninstall"]);
  expect(readFileSync(file, "utf8")).toBe('{ "gateway": { "mode": "local" } }\n');
});
