import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { kiroIde } from "../../src/agents/kiro-ide.ts";
import { makeHome } from "../support/home.ts";
import { readAgent } from "../support/sessions-by-id.ts";

test("all three generations are read, and the newest copy of a session stands", () => {
  const sessions = readAgent(kiroIde, makeHome({ fixture: "kiro-ide" }));
  expect(Object.keys(sessions).sort()).toEqual(["i2", "i3", "sess_i1"]);
  expect(sessions.i3).toMatchObject({
    known: { cwd: "/work/kiln", resumable: false },
    entries: [{ text: "Which cone?" }, { text: "Cone six." }],
  });
  expect(sessions.sess_i1.entries.map(({ type }) => type)).toEqual([
    "prompt",
    "thinking",
    "call",
    "result",
    "notice",
    "reply",
  ]);
});

test("an execution replaces the stub, whatever its file is called, and a change to it is noticed", () => {
  const home = makeHome({ fixture: "kiro-ide" });
  const { entries, source } = readAgent(kiroIde, home).i2;
  expect(entries.filter(({ type }) => type !== "result")).toMatchObject([
    { text: "Slow the cooling" },
    { files: ["/work/kiln/curve.ts"] },
    { text: "It cools at 60 now." },
    { text: "Fire it" },
    { command: "make fire" },
    { notice: "interrupted" },
    { text: "Thanks" },
    { text: "On it." },
  ]);
  appendFileSync(source.others[0], "\n");
  expect(readAgent(kiroIde, home).i2.source.fingerprint).not.toBe(source.fingerprint);
});
