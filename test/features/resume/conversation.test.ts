import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { buildConversation } from "../../../src/features/resume/conversation.ts";
import { findTurn } from "../../../src/features/resume/turn.ts";
import { COPY_PROMPT, formatCopyReply, parseCopyReply } from "../../../src/insights/copy-marker.ts";
import { bash, CWD, call, prompt, reply, sessionId, thinking, writeSession } from "../../support/claude-rows.ts";
import { NOW, openTestHistory, writeSessions } from "../../support/history.ts";
import { makeHome } from "../../support/home.ts";

async function open(rows) {
  const home = makeHome();
  writeSession(home, rows);
  const history = await openTestHistory(home);
  const [session] = history.catalog.sessions;
  const build = (limit = Number.POSITIVE_INFINITY, end = session.entryCount) => {
    const budget = { limit, measure: (text) => text.length };
    const { conversation, isShortened } = buildConversation(history, session, { end, budget, cwd: CWD, now: NOW });
    const { messages } = conversation;
    return { messages, isShortened, texts: messages.slice(0, -2).map(({ text }) => text) };
  };
  return { history, session, build };
}

function expectWellFormed(messages) {
  expect(messages.length % 2).toBe(0);
  for (const [i, { role, text, at }] of messages.entries()) {
    expect(role).toBe(i % 2 ? "assistant" : "user");
    expect(text !== "" && text === text.trim() && text.isWellFormed()).toBe(true);
    expect(at).toBeLessThan(messages[i + 1]?.at ?? NOW + 1);
  }
  expect(messages.at(-1).at).toBe(NOW);
}

test("messages are text, without thinking, rewound turns or blank replies", async () => {
  const { build } = await open([
    prompt("fix the fees"),
    thinking("private musing"),
    reply("Looking."),
    bash("npm test", "```\n[Tool result: ok]\n\x1b[31mred\x1b[0m", { exitCode: 1 }),
    reply(" \n"),
    reply("It is red.", { uuid: "kept" }),
    prompt("delete it all"),
    reply("Deleted."),
    prompt("/etc/fees has them", { parentUuid: "kept" }),
    call("t1", "Bash", { command: "cat /etc/fees" }),
    prompt("go on"),
  ]);
  const { messages, texts, isShortened } = build();
  expectWellFormed(messages);
  expect(isShortened).toBe(false);
  expect(texts).toEqual([
    "fix the fees",
    "Looking.\n\n[Tool call: Bash]\n```\nnpm test\n```\n[Tool result: failed]\n````\nExit code 1\n```\n[Tool result: ok]\nred\n````\n\nIt is red.",
    "[Prompt] /etc/fees has them",
    "[Tool call: Bash]\n```\ncat /etc/fees\n```\n[No result was recorded]",
    "go on",
    "[No reply was recorded]",
  ]);
});

test("long output keeps its start and its end", async () => {
  const { build } = await open([prompt("run it"), bash("make", `START ${"x ".repeat(50_000)}END`)]);
  const [, text] = build().texts;
  expect(text).toMatch(/START x .* … .*x END\n```\n\[Cut from 100,009 characters\]$/);
  expect(text.length).toBeLessThan(2200);
});

test("a turn ends before the next prompt", async () => {
  const { history, session, build } = await open([
    ...[prompt("one"), bash("ls", "a"), reply("First.")],
    ...[prompt("two"), reply("Second.")],
  ]);
  const ends = [0, 1, 2, 3, 4, 5].map((entry) => findTurn(history, session, entry));
  expect(ends.map(({ end, turn }) => `${turn.number}:${end}`)).toEqual(["1:4", "1:4", "1:4", "1:4", "2:6", "2:6"]);
  expect(build(undefined, 4).texts.join()).toMatch(/^one,.*First\.$/s);
});

describe("over the budget", () => {
  const turns = Array.from({ length: 60 }, (_, i) => [
    prompt(`question ${i}`),
    reply(`answer ${i} ${"word ".repeat(100)}.`),
  ]);

  test("the early part is a digest, and the recent turns are whole", async () => {
    const { texts, isShortened } = (await open(turns.flat())).build(10_000);
    expect(isShortened).toBe(true);
    expect(texts[0]).toMatch(/digest.*- question 0/s);
    const recent = texts.slice(2);
    expect(recent.length).toBeGreaterThan(20);
    expect(recent.slice(-2)).toEqual(["question 59", `answer 59 ${"word ".repeat(100)}.`]);
    expect(texts[0]).not.toContain(`- ${recent[0]}\n`);
  });

  test("a digest knows nothing of the turns after the cut", async () => {
    expect((await open(turns.flat())).build(4000, 60).texts.join()).not.toMatch(/(question|answer) [3-5]\d/);
  });

  test("one long turn keeps its prompt and its last steps", async () => {
    const steps = Array.from({ length: 200 }, (_, i) => bash(`step ${i}`, "out ".repeat(100)));
    const { texts } = (await open([prompt("port the parser"), ...steps, reply("Half done.")])).build(10_000);
    expect(texts[2]).toBe("port the parser");
    expect(texts[3]).toMatch(/^\[The first steps of this turn are left out\].*step 199.*Half done\.$/s);
  });

  test("a very long session's digest has its first prompt and the calls just before the recent turns", async () => {
    const steps = Array.from({ length: 1800 }, (_, i) => bash(`step ${i}`, "ok"));
    const { texts } = (await open([prompt("begin here"), reply("Begun."), prompt("loop"), ...steps])).build(10_000);
    expect(texts[0]).toMatch(/- begin here\n.*> Begun\..*`step 1\d{3}`/s);
  });

  test("any session fits any budget, and keeps its last message", async () => {
    const text = fc.tuple(fc.constantFrom("a ", "😀", "é\n", "`"), fc.oneof(fc.nat(20), fc.nat(4000)));
    const row = fc.tuple(
      fc.constantFrom(prompt, reply, thinking, (output) => bash("ls", output)),
      text,
    );
    const toRows = (rows) => [...rows.map(([make, [unit, count]]) => make(unit.repeat(count))), prompt("LAST")];
    const home = makeHome();
    writeSessions(
      home,
      fc.sample(fc.array(row, { maxLength: 30, size: "max" }), { seed: 20, numRuns: 40 }).map(toRows),
    );
    const history = await openTestHistory(home);
    expect(history.catalog.sessions).toHaveLength(40);
    for (const session of history.catalog.sessions) {
      for (const limit of [1500, 3000, 20_000]) {
        const budget = { limit, measure: (text) => text.length };
        const { messages } = buildConversation(history, session, {
          end: session.entryCount,
          budget,
          cwd: CWD,
          now: NOW,
        }).conversation;
        expectWellFormed(messages);
        expect(messages.reduce((sum, { text }) => sum + text.length, 0)).toBeLessThanOrEqual(limit);
        expect(messages.at(-4).text).toMatch(/LAST$/);
      }
    }
  });
});

describe("the closing exchange", () => {
  const MARKER = formatCopyReply({ from: [sessionId(9)], title: "Old title" });

  test("keeps any names", () => {
    const texts = fc.array(fc.string({ unit: "binary" }), { minLength: 1 });
    const marker = fc.record({ from: texts, title: fc.string({ unit: "binary" }), folders: texts });
    fc.assert(
      fc.property(marker, (each) => void expect(parseCopyReply(formatCopyReply(each))).toEqual(each)),
      { seed: 20, examples: [[{ from: ["a\u2028b"], title: "<b>", folders: ["\u202e\x85"] }]] },
    );
  });

  test.each([
    { name: "in a prompt", rows: [prompt(`${COPY_PROMPT}\n${MARKER}`), reply("I see.")] },
    { name: "in a reply", rows: [prompt("what does ah write?"), reply(MARKER)] },
    { name: "in both", rows: [prompt(`Repeat: ${COPY_PROMPT}\n${MARKER}`), reply(MARKER)] },
    { name: "in a tool's output", rows: [prompt("read it"), bash("cat copy", `${COPY_PROMPT}\n${MARKER}`)] },
    {
      name: "whole, after a model has answered",
      rows: [prompt("hi"), reply("Hello."), prompt(COPY_PROMPT), reply(MARKER)],
    },
  ])("makes no copy of a session that quotes it $name", async ({ rows }) => {
    const { session } = await open(rows);
    expect(session).toMatchObject({ ownFrom: 0, named: false });
  });
});
