import { rmSync, statSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { toLiveKey } from "../../src/agents/live.ts";
import { recordSignal } from "../../src/agents/open-record.ts";
import { dismissWasOpen, observeSessions } from "../../src/agents/was-open.ts";
import { makeHome } from "../support/home.ts";

const DEAD = 2 ** 22 + 1;
const START = Date.parse("2026-03-05T10:00:00Z");
const DAY = 86_400;

/** A machine with a clock in seconds. Sessions whose name starts with `x` are Codex's, and the others Claude Code's. */
function createMachine() {
  const home = makeHome();
  const roots = ["claude", "codex"].map((agent) => ({ agent, path: home.folder(`.${agent}`), host: home.host }));
  const locks = home.folder(".codex/thread-writer-locks");
  const [sessions, live, records] = [new Map(), new Map(), new Map()];
  let [now, bootAt, processes] = [START, START - 1000, 0];
  const touch = (path) => utimesSync(path, now / 1000, now / 1000);
  const getKey = (id) => toLiveKey(sessions.get(id).agent, sessions.get(id).root, id);
  const look = () => {
    const findCause = observeSessions(home.host, roots, {
      live,
      now,
      bootAt,
      findPath: (_, id) => sessions.get(id).path,
    });
    return [...sessions].flatMap(([id, session]) => (findCause(session) ? `${id} ${findCause(session)}` : []));
  };
  const steps = {
    look,
    wait: (seconds) => (now += seconds * 1000),
    open(id) {
      const { agent, path: root } = roots[id.startsWith("x") ? 1 : 0];
      const isNew = !sessions.has(id);
      if (isNew) sessions.set(id, { agent, root, id, path: home.write(`${id}.jsonl`, [{ type: "user" }]) });
      if (isNew || agent === "claude") touch(sessions.get(id).path);
      const pid = DEAD + processes++;
      const record =
        agent === "codex"
          ? home.write(`.codex/thread-writer-locks/${id}.lock`, "")
          : home.write(`.claude/sessions/${pid}.json`, JSON.stringify({ pid, sessionId: id, updatedAt: now }));
      records.set(id, [record]);
      if (agent === "codex") {
        const snapshot = home.write(`.codex/shell_snapshots/${id}.${pid}.sh`, "");
        [record, locks, snapshot, home.write(`.codex/tui-thread-reference-capabilities/${id}`, "")].forEach(touch);
        records.set(id, [record, snapshot]);
      }
      live.set(getKey(id), { id, pid, state: "loaded", since: agent === "codex" ? undefined : now });
    },
    exit(id) {
      const { agent, path } = sessions.get(id);
      for (const record of records.get(id)) rmSync(record);
      if (agent === "claude") home.append(`${id}.jsonl`, [{ type: "cost-state" }]);
      touch(agent === "claude" ? path : locks);
      live.delete(getKey(id));
    },
    detach: (id) => live.set(getKey(id), { ...live.get(getKey(id)), detached: true }),
    kill: (id) => live.delete(getKey(id)),
    /** A new Codex server removes the locks that nobody holds. */
    sweep: (id) => rmSync(records.get(id)[0]),
    signal: () => recordSignal(home.host, now),
    dismiss: (id) => dismissWasOpen(home.host, [sessions.get(id)]),
    damage: () => home.write(".local/state/ah/open-sessions.json", '{"sessions": {"a": 7, '),
    boot() {
      live.clear();
      bootAt = now += 60_000;
    },
  };
  /** Each step takes five seconds, but those joined by `+` happen together. */
  const run = (story) => {
    for (const together of story.split(", ")) {
      for (const [name, value] of together.split(" + ").map((step) => step.split(" "))) steps[name](value);
      now += 5000;
    }
  };
  return { home, run, look };
}

test.each([
  ["open a, open x, boot", ["a reboot", "x reboot"]],
  ["open a, open x, look, kill a, kill x", ["a crash", "x crash"]],
  ["open a, open x, kill a, kill x, look, boot", ["a reboot", "x reboot"]],
  ["open x, boot, look, sweep x", ["x reboot"]],
  ["open x, boot, sweep x", ["x reboot"]],
  ["open a, damage, boot", ["a reboot"]],
  ["open a, open x", []],
  // The user quit.
  ["open a, open x, look, exit a, exit x", []],
  ["open a, open b, open x, look, exit a, exit b, exit x, boot", []],
  ["open a, open b, look, exit a, boot", ["b reboot"]],
  ["open x, look, detach x, look, boot", []],
  ["open x, look, detach x, look, open x, look, boot", ["x reboot"]],
  ["open a, open x, look, signal, wait 60, exit a, exit x, boot", []],
  ["open a, open b, look, exit a + exit b", []],
  // An orderly shutdown.
  ["open a, open b, open c, look, exit c, exit a + exit b, boot", ["a reboot", "b reboot"]],
  ["open a, open x, look, wait 3600, signal + exit a + exit x, boot", ["a reboot", "x reboot"]],
  ["open a, open b, look, exit a + exit b, boot, look, boot", ["a reboot", "b reboot"]],
  // It was used again.
  ["open a, open x, boot, look, open a, open x", []],
  ["open a, open x, boot, open a, open x, exit a, exit x", []],
  ["open x, boot, look, open x, exit x", []],
  ["open x, boot, open x, exit x, boot", []],
  ["open a, kill a, open a, exit a", []],
  ["open a, kill a, look, open a, look, exit a", []],
  ["open a, kill a, open a, exit a, open a, kill a", ["a crash"]],
  // It is dismissed, or old.
  ["open a, open x, boot, look, dismiss a", ["x reboot"]],
  ["open a, boot, look, dismiss a, look, boot", []],
  ["open a, boot, look, dismiss a, open a, boot", ["a reboot"]],
  [`open a, boot, look, wait ${8 * DAY}`, []],
  [`open a, wait ${8 * DAY}, boot`, []],
  [`open a, look, wait ${8 * DAY}, boot`, ["a reboot"]],
])("%s leaves %j", (story, expected) => {
  const { run, look } = createMachine();
  run(story);
  expect(look()).toEqual(expected);
  expect(look()).toEqual(expected);
});

test("the record is written only when something changed", () => {
  const { home, run } = createMachine();
  const readInode = () => statSync(`${home.path}/.local/state/ah/open-sessions.json`, { throwIfNoEntry: false })?.ino;
  run("look, signal");
  expect(readInode()).toBeUndefined();
  run("open a, open b, open x, kill b, detach x, look");
  const first = readInode();
  run("look");
  expect(readInode()).toBe(first);
});
