import { describe, expect, test } from "vitest";
import {
  bash,
  customTitle,
  edit,
  prompt,
  reply,
  sessionId,
  thinking,
  tool,
  writeSession,
} from "../support/claude-rows.ts";
import { ask, numberOf, openHistory, writeSessions } from "../support/history.ts";
import { makeHome } from "../support/home.ts";

async function historyOf(sessions, home = makeHome()) {
  writeSessions(home, sessions);
  return openHistory(home);
}

const said = (text) => [prompt("hello"), reply(text)];

describe("order", () => {
  test("title, then prompts and edited files, then replies, commands and failures, then output", async () => {
    const history = await historyOf([
      [prompt("a"), bash("ls", "walrus")],
      [prompt("b"), bash("ls", "walrus", { exitCode: 1 })],
      [prompt("c"), bash("echo walrus")],
      said("walrus"),
      [prompt("d"), prompt("walrus")],
      [prompt("e"), edit("/work/app/walrus.ts", "x", "y")],
      [prompt("f"), customTitle("walrus")],
    ]);
    expect(ask(history, "walrus").numbers).toEqual([7, 5, 6, 2, 3, 4, 1]);
    expect(ask(history, "walrus", { sort: "newest" }).numbers).toEqual([1, 2, 3, 4, 5, 6, 7]);
  });

  test.each([
    { name: "words side by side", texts: ["red and some more words, fox", "the red fox"], query: "red fox" },
    {
      name: "words in one message",
      texts: [`red ${"x".repeat(900)} fox`, `red ${"x ".repeat(60)} fox`],
      query: "red fox",
    },
    { name: "the start of a word", texts: ["unlocked", "locked"], query: "lock" },
    { name: "a whole word", texts: ["locked", "the lock"], query: "lock" },
  ])("$name beat recency", async ({ texts, query }) => {
    expect(ask(await historyOf(texts.map(said)), query).numbers).toEqual([2, 1]);
  });

  test("the session that edited a file comes before one that only talks of it", async () => {
    const history = await historyOf([
      [prompt("explain auth.ts")],
      [prompt("fix login"), edit("/work/app/src/auth.ts", "a", "b")],
    ]);
    expect(ask(history, "auth.ts").numbers).toEqual([2, 1]);
    expect(ask(history, "edited:auth.ts").numbers).toEqual([2]);
  });

  test.each(["Dockerfile", ".env", "LICENSE"])("%s is a file's name too", async (name) => {
    const history = await historyOf([[prompt(`explain ${name}`)], [prompt("go"), edit(`/work/app/${name}`, "a", "b")]]);
    expect(ask(history, name).numbers).toEqual([2, 1]);
  });

  test("the first places are the same however few are wanted", async () => {
    const texts = ["red and some more words, fox", "the red fox", "bored foxes", "fox", "red foxes", "fox red"];
    const history = await historyOf([
      ...texts.map(said),
      ...texts.map((text) => [prompt("a"), prompt(text)]),
      ...texts.map(said),
    ]);
    for (const query of ["red fox", "red", "fox | red", "re:r.d fox"]) {
      const order = { isHere: (family) => numberOf(family) % 5 === 0 };
      const all = ask(history, query, order).numbers;
      for (let wanted = 1; wanted <= all.length; wanted++) {
        const { numbers } = ask(history, query, { ...order, wanted });
        expect([numbers.slice(0, wanted), numbers.length]).toEqual([all.slice(0, wanted), all.length]);
      }
    }
  });

  test("this project comes first, and automated sessions last", async () => {
    const history = await historyOf([
      { rows: [prompt("walrus")], entrypoint: "sdk-py" },
      said("walrus"),
      [prompt("a"), bash("ls", "walrus")],
    ]);
    expect(ask(history, "walrus").numbers).toEqual([2, 3, 1]);
    expect(ask(history, "walrus", { isHere: (family) => numberOf(family) === 3 }).numbers).toEqual([3, 2, 1]);
  });

  test("the start of an id puts that session first, wherever it is", async () => {
    const history = await historyOf([[prompt("see 00000002-0000")], said("x")]);
    expect(ask(history, "00000002", { isHere: (family) => numberOf(family) === 1 }).numbers).toEqual([2, 1]);
    expect(ask(history, "00000001 agent:claude").numbers).toEqual([1]);
    expect(ask(history, "00000001 agent:codex").numbers).toEqual([]);
    expect(ask(history, "0000000").numbers).toEqual([1]);
  });

  test("a hit in a subagent counts for its parent", async () => {
    const home = makeHome();
    writeSession(home, [prompt("look"), reply("found a narwhal")], { id: sessionId(2), agentId: "a1" });
    const history = await historyOf([said("x"), said("a walrus")], home);
    expect(ask(history, "narwhal walrus").numbers).toEqual([2]);
    expect(ask(history, "!narwhal").numbers).toEqual([1]);
  });
});

test.each([
  "don't",
  "useEffect(",
  "--no-verify",
  "std::vector",
  '"',
  "!==",
  "認証",
  "db",
  "認証 db",
  "-rf",
  "http://x",
  "Error:",
  "ECOLE",
])("%s is searched as text", async (query) => {
  const output = `don't useEffect( --no-verify std::vector " !== ユーザー認証エラー mydb rm -rf http://x Error: école`;
  expect(ask(await historyOf([said("nothing"), [prompt("a"), bash("ls", output)]]), query).exactNumbers).toEqual([2]);
});

test("the middle of a very long output is searched", async () => {
  const padding = "some ordinary line\n".repeat(40_000);
  expect(ask(await historyOf([[prompt("a"), bash("ls", `${padding}needle${padding}`)]]), "eedl").numbers).toEqual([1]);
});

describe("filters", () => {
  const sessions = [
    {
      rows: [prompt("one"), edit("/work/app/src/auth.ts", "a", "b"), bash("git push -f", "denied", { exitCode: 1 })],
      gitBranch: "Fix",
    },
    {
      rows: [
        prompt("two"),
        tool("Read", { file_path: "/work/shop/lib/auth.ts" }),
        thinking("pondering"),
        reply("denied", { model: "opus-9" }),
      ],
      cwd: "/work/shop",
    },
    {
      rows: [prompt("three"), edit("/work/app/oauth.ts", "a", "b"), edit("/work/app/[id].tsx", "a", "b"), reply("ok")],
      at: "2026-03-01T23:59:58Z",
    },
    {
      rows: [prompt("four"), edit("/work/app/auth.ts", "a", "b", { failed: true }), reply("no")],
      entrypoint: "sdk-ts",
    },
  ];
  const cases = {
    "edited:auth.ts": [1],
    "edited:AUTH.ts,oauth.ts": [1, 3],
    "edited:src/*.ts": [1],
    "edited:[id].tsx": [3],
    "file:auth.ts": [1, 2, 4],
    "file:lib/": [2],
    'cmd:"git  PUSH"': [1],
    "tool:read": [2],
    "!tool:Edit": [2],
    "agent:codex": [],
    "agent:codex,Claude two": [2],
    "project:sho": [2],
    "dir:/work/app": [1, 4, 3],
    "dir:/work/ap": [],
    "branch:fix": [1],
    "model:opus": [2],
    "since:3d": [1, 2, 4],
    "until:2026-03-01": [3],
    "on:2026-03-02": [3],
    "on:yesterday": [],
    "is:errored": [1, 4],
    "is:auto": [4],
    "is:stopped": [1],
    "is:gone": [1, 2, 4, 3],
    "denied in:error": [1],
    "denied in:assistant": [2],
    "in:title tw": [2],
    pondering: [],
    "pondering in:thinking": [2],
    "re:den.ed !two": [1],
    "three | is:auto": [4, 3],
    "since:yest two": [2],
  };
  test.each(Object.entries(cases))("%s", async (query, numbers) => {
    expect(ask(await historyOf(sessions), query, { sort: "newest" }).exactNumbers.sort()).toEqual(numbers.toSorted());
  });
});

describe("with no exact match", () => {
  const sessions = [
    said("the connection was refused"),
    said("we are refactoring the middleware"),
    [prompt("a"), bash("node", "TypeError: cannot read undefined at cart.ts:41:7", { exitCode: 1 })],
    [prompt("Fix auth for the dashboard")],
    said("数据库连接超时, see src/pool/limits.yaml"),
  ];
  test.each([
    { query: '"connection refused"', numbers: [1], says: "all of its words" },
    { query: "undefnied", numbers: [3], says: 'Showing "undefined"' },
    { query: "refactored", numbers: [2], says: 'No "refactored". Showing "refactor".' },
    { query: "midleware", numbers: [2], says: 'No "midleware". Showing "middleware".' },
    { query: "refactored midleware", numbers: [2], says: '"middleware"' },
    { query: "数据库超时", numbers: [5], says: 'No "数据库超时". Showing "数据' },
    { query: "pool\\limits.yaml", numbers: [5], says: 'Showing "pool/limits.yaml"' },
    { query: "limits.yml", numbers: [5], says: 'Showing "limits."' },
    { query: "refactoring mdidlew", numbers: [2], says: 'Showing "middleware"' },
    { query: '"TypeError: cannot read undefined at cart.ts:99:1"', numbers: [3], says: 'without "cart.ts:99:1"' },
  ])("$query is loosened, and that is said", async ({ query, numbers, says }) => {
    expect(ask(await historyOf(sessions), query)).toMatchObject({ numbers, loosened: expect.stringContaining(says) });
  });

  test("an exact word is never loosened, and loose matches never join exact ones", async () => {
    const history = await historyOf([...sessions, said("midleware")]);
    expect(ask(history, "midleware")).toMatchObject({ numbers: [6], loosened: null });
    expect(ask(history, "'refactored")).toMatchObject({ numbers: [], loosened: null, similar: [] });
  });

  test.each(["fixauth", "dashbord auth", "app dashboard"])("%s finds a similar title", async (query) => {
    const answer = ask(await historyOf(sessions), query);
    expect([...answer.numbers, ...answer.similar.map(numberOf)]).toEqual([4]);
  });

  test("lifting a filter is suggested where it helps", async () => {
    expect(ask(await historyOf(sessions), "agent:codex middleware")).toMatchObject({
      numbers: [],
      similar: [],
      searched: 0,
      suggestions: [{ label: "1 match without agent:codex", query: "middleware" }],
    });
  });
});
