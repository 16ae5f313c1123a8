import { join } from "node:path";
import { expect, test } from "vitest";
import { mergeChatEntries } from "../../src/agents/cursor/chat.ts";
import { resolveSlug } from "../../src/agents/cursor/slug.ts";
import { cursor } from "../../src/agents/cursor.ts";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

function sessions(home = makeHome({ fixture: "cursor" })) {
  const readings = readRoot(cursor, join(home.path, ".cursor"), home.host);
  expect(readings).toHaveLength(6);
  return Object.fromEntries(readings.map((reading) => [reading.known.id, reading]));
}

test("a summarised chat gives its thinking and results to the right turn of the transcript", () => {
  const { "chat-1": chat, "child-1": child } = sessions();
  expect(chat.known).toMatchObject({ title: "Hive build", cwd: "/work/bee_yard", model: "composer", resumable: true });
  expect(chat.entries).toMatchObject([
    { type: "prompt", text: "Build the hive", at: Date.parse("2026-03-02T07:35Z") },
    { type: "reply", text: "Building." },
    { command: "make hive" },
    { type: "prompt", text: "Once more" },
    { type: "thinking" },
    { command: "make hive" },
    { callId: chat.entries[5].id, exitCode: 2, failed: true },
    { action: "delegate" },
    { childId: "child-1" },
    { plan: { amends: true, steps: [{ id: "a", text: "Paint it" }] } },
    { type: "reply" },
  ]);
  expect(child.known).toMatchObject({ parentId: "chat-1", cwd: "/work/bee_yard" });
  expect(child.entries[0]).toMatchObject({ notice: "task", text: "Count the frames." });
});

test("a chat without a transcript is read along its root", () => {
  const { entries, known } = sessions()["chat-2"];
  expect(entries.map(({ text }) => text)).toEqual(["When do they swarm?", "In May."]);
  expect(known.title).toBeUndefined();
});

test("a plain-text transcript is read, in the folder that has its slug", () => {
  expect(sessions()["old-1"].entries).toMatchObject([
    { type: "prompt", text: "Weigh the honey" },
    { type: "thinking", text: "Find the scale." },
    { action: "read", files: ["/work/bee_yard/scale.txt"] },
    { type: "result", text: "12 kg" },
    { type: "reply", text: "Twelve kilos." },
  ]);
});

test("the editor's chats follow their own list, and are placed by their workspace", () => {
  const { "editor-1": listed, "editor-2": inline } = sessions();
  expect(listed.entries.map(({ type }) => type)).toEqual(["prompt", "call", "result", "reply"]);
  expect(listed.entries[2].changes).toEqual([
    { path: "/work/bee shed/queen.txt", kind: "update", diff: "@@\n-Ada\n+Bea" },
  ]);
  expect(inline.known).toMatchObject({ cwd: "/work/bee shed", archived: true, resumable: false });
});

test("a rewritten bubble changes its own chat only", () => {
  const home = makeHome({ fixture: "cursor" });
  const before = sessions(home);
  openDatabase(join(home.path, ".config/Cursor/User/globalStorage/state.vscdb"), {})
    .exec("INSERT INTO cursorDiskKV SELECT key, replace(value, 'Bea', 'Cat') FROM cursorDiskKV WHERE key LIKE '%1:a'")
    .close();
  const changed = Object.entries(sessions(home)).filter(
    ([id, { source }]) => source.fingerprint !== before[id].source.fingerprint,
  );
  expect(changed.map(([id]) => id)).toEqual(["editor-1"]);
});

test("a slug is matched against the files used, and then the disk", () => {
  expect(resolveSlug("srv-a-b", ["/etc/hosts", "/srv/a.b/c/d.ts"])).toBe("/srv/a.b");
  const home = makeHome();
  home.folder("my/other");
  const folder = home.folder("my app/v1.2");
  expect(resolveSlug(folder.replace(/[^a-z0-9]+/gi, "-").slice(1), [])).toBe(folder);
});

test("results reach the transcript's last calls where the chat has lost their turn's prompt", () => {
  const call = (id) => ({ type: "call", at: null, id, name: "Shell", action: "run", input: ["make"] }) as const;
  const transcript = [{ type: "prompt", at: 1, text: "Build" } as const, call("first"), call("second")];
  const chat = [call("t"), { type: "result", at: null, callId: "t", text: "no roof", failed: true } as const];
  expect(mergeChatEntries(transcript, chat)).toMatchObject([...transcript, { callId: "second", text: "no roof" }]);
});
