import { describe, expect, test } from "vitest";
import { CompiledQuery } from "../../src/search/compiled-query.ts";
import { Ranking } from "../../src/search/ranking.ts";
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
import { getSessionNumber, NOW, openTestHistory, runTestQuery, writeSessions } from "../support/history.ts";
import { makeHome } from "../support/home.ts";

async function historyOf(sessions, home = makeHome()) {
  writeSessions(home, sessions);
  return openTestHistory(home);
}

const said = (text) => [prompt("question"), reply(text)];

describe("order", () => {
  test("the title counts most, then prompts and edited files, replies, commands, failures and output", async () => {
    const history = await historyOf([
      [prompt("a"), bash("ls", "walrus")],
      [prompt("b"), bash("ls", "walrus", { exitCode: 1 })],
      [prompt("c"), bash("echo walrus")],
      said("walrus"),
      [prompt("d"), prompt("walrus")],
      [prompt("f"), customTitle("walrus")],
    ]);
    const { numbers } = runTestQuery(history, "walrus");
    expect([new Set(numbers.slice(0, 2)), numbers.slice(2)]).toEqual([new Set([5, 6]), [4, 3, 2, 1]]);
    expect(runTestQuery(history, "walrus", { sort: "newest" }).numbers).toEqual([1, 2, 3, 4, 5, 6]);
  });

  test("a rare word counts more than a common one", async () => {
    const history = await historyOf([...Array(8).fill(said("the cache")), said("the walrus"), said("a narwhal")]);
    expect(runTestQuery(history, "cache walrus zebra").numbers[0]).toBe(9);
  });

  test("a long session does not win by its length", async () => {
    const long = Array.from({ length: 60 }, (_, i) => reply(`step ${i} of other work ${i % 20 === 0 ? "walrus" : ""}`));
    expect(runTestQuery(await historyOf([[prompt("question"), ...long], said("a walrus")]), "walrus").numbers).toEqual([
      2, 1,
    ]);
  });

  test("words side by side in output, in any order, beat the same words apart", async () => {
    const apart = `The layer is new. ${"More words. ".repeat(30)} It is routed. Done already.`;
    const history = await historyOf(
      [apart, "the layer already routed it"].map((text) => [prompt("a"), bash("cat notes", text)]),
    );
    expect(runTestQuery(history, "routed already layer").numbers).toEqual([2, 1]);
  });

  test("an exact phrase in output beats its words in a title", async () => {
    const history = await historyOf([
      [prompt("routed layer is already there")],
      [prompt("a"), bash("ls", "layer already routed")],
    ]);
    expect(runTestQuery(history, "layer already routed").numbers).toEqual([2, 1]);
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
    expect(runTestQuery(await historyOf(texts.map(said)), query).numbers).toEqual([2, 1]);
  });

  test("the session that edited a file comes before one that only talks of it", async () => {
    const history = await historyOf([
      [prompt("explain auth.ts")],
      [prompt("fix login"), edit("/work/app/src/auth.ts", "a", "b")],
    ]);
    expect(runTestQuery(history, "auth.ts").numbers).toEqual([2, 1]);
    expect(runTestQuery(history, "edited:auth.ts").numbers).toEqual([2]);
  });

  test.each(["Dockerfile", ".env", "LICENSE"])("%s is a file's name too", async (name) => {
    const history = await historyOf([[prompt(`explain ${name}`)], [prompt("go"), edit(`/work/app/${name}`, "a", "b")]]);
    expect(runTestQuery(history, name).numbers).toEqual([2, 1]);
  });

  test("the first places are final once they are called settled", async () => {
    const texts = ["red and some more words, fox", "the red fox", "bored foxes", "fox", "red foxes", "fox red"];
    const history = await historyOf(
      Array.from({ length: 20 }, () => texts.map(said))
        .flat()
        .map((rows, i) => (i % 3 ? rows : [prompt("a"), bash("ls", texts[i % 5])])),
    );
    const context = { history, trees: history.catalog.trees, now: NOW };
    for (const query of ["red fox", "red", "fox | red", "re:r.d fox"]) {
      const order = { sort: "best", isHere: (tree) => getSessionNumber(tree) % 5 === 0 };
      const all = runTestQuery(history, query, order).numbers;
      for (const wanted of [1, 20, 40]) {
        const ranking = new Ranking(new CompiledQuery(query, history, NOW), context, order);
        for (const _ of ranking.run()) if (ranking.isSettled(wanted)) break;
        expect(ranking.matches.slice(0, wanted).map(({ tree }) => getSessionNumber(tree))).toEqual(
          all.slice(0, wanted),
        );
      }
    }
  });

  test("this project decides between equals, and never beats a far better match", async () => {
    const history = await historyOf([said("walrus"), said("walrus"), [prompt("a"), bash("ls", "walrus")]]);
    const from = (here) =>
      runTestQuery(history, "walrus", { isHere: (tree) => getSessionNumber(tree) === here }).numbers;
    expect([from(0), from(2), from(3)]).toEqual([
      [1, 2, 3],
      [2, 1, 3],
      [1, 2, 3],
    ]);
  });

  test("an automated session comes after an equal one", async () => {
    const history = await historyOf([{ rows: said("walrus"), entrypoint: "sdk-py" }, said("walrus")]);
    expect(runTestQuery(history, "walrus").numbers).toEqual([2, 1]);
  });

  test("the name of a project counts as a word of its sessions", async () => {
    const history = await historyOf([said("checkout bug"), { rows: said("checkout bug"), cwd: "/work/pet-shop" }]);
    expect(runTestQuery(history, "shop checkout bug")).toMatchObject({
      numbers: [2, 1],
      missing: [[], ["shop"]],
      understood: [],
    });
  });

  test("the start of an id puts that session first, wherever it is", async () => {
    const history = await historyOf([[prompt("see 00000002-0000")], said("x")]);
    expect(runTestQuery(history, "00000002", { isHere: (tree) => getSessionNumber(tree) === 1 }).numbers).toEqual([
      2, 1,
    ]);
    expect(runTestQuery(history, "00000001 agent:claude").numbers).toEqual([1]);
    expect(runTestQuery(history, "00000001 agent:codex").numbers).toEqual([]);
    expect(runTestQuery(history, "0000000").numbers).toEqual([1]);
  });

  test("a hit in a subagent counts for its parent", async () => {
    const home = makeHome();
    writeSession(home, [prompt("look"), reply("found a narwhal")], { id: sessionId(2), agentId: "a1" });
    const history = await historyOf([said("x"), said("a walrus")], home);
    expect(runTestQuery(history, "narwhal walrus").numbers).toEqual([2]);
    expect(runTestQuery(history, "!narwhal").numbers).toEqual([1]);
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
  expect(runTestQuery(await historyOf([said("nothing"), [prompt("a"), bash("ls", output)]]), query).numbers).toEqual([
    2,
  ]);
});

test("the middle of a very long output is searched", async () => {
  const padding = "some ordinary line\n".repeat(40_000);
  expect(
    runTestQuery(await historyOf([[prompt("a"), bash("ls", `${padding}needle${padding}`)]]), "eedl").numbers,
  ).toEqual([1]);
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
    expect(runTestQuery(await historyOf(sessions), query, { sort: "newest" }).numbers.sort()).toEqual(
      numbers.toSorted(),
    );
  });
});

test("lifting a filter is suggested where it helps", async () => {
  const answer = runTestQuery(await historyOf([said("the middleware")]), "agent:codex middleware");
  expect([answer.numbers, answer.advise()]).toEqual([
    [],
    { searched: 0, suggestions: [{ label: "1 match without agent:codex", query: "middleware" }] },
  ]);
});

describe("searches that agents made", () => {
  const happened = [prompt("tests are red"), bash("npm test", "checkout lock expired early", { exitCode: 1 })];
  const question = prompt("when has the checkout lock expired before?");
  const answer = "checkout lock expired early";

  test.each([
    { name: "a command", call: bash("ah find checkout lock expired", answer) },
    { name: "a command in a pipeline", call: bash("cd x && /usr/bin/ah find checkout lock expired | head", answer) },
    { name: "a command in a loop", call: bash("for w in a; do ah show 1; done", answer) },
    { name: "an MCP tool", call: tool("mcp__ah__find", { words: ["checkout lock expired"] }, answer) },
  ])("$name and its answer rank below the session where it happened", async ({ call }) => {
    const history = await historyOf([[question, call, reply(`It says: ${answer}`)], [prompt("b"), call], happened]);
    for (const query of ["checkout lock expired", '~"checkout lock expired"', '"lock expired"', "checkout"]) {
      const { numbers } = runTestQuery(history, query);
      expect([query, numbers[0], numbers.length]).toEqual([query, 3, 3]);
    }
  });

  test("a session that looked it up and then did the work keeps its rank", async () => {
    const fixed = [question, bash("ah find checkout lock", answer), edit("/work/app/lock.ts", "a", "b")];
    expect(runTestQuery(await historyOf([happened, fixed]), "checkout lock").numbers).toEqual([2, 1]);
  });

  test("so does one that found nothing and went on, but not one that went on to other work", async () => {
    const wentOn = [question, bash("ah find checkout lock", "No sessions found."), bash("make restart")];
    const other = [question, bash("ah find checkout lock", answer), edit("/work/app/README.md", "a", "b")];
    expect(runTestQuery(await historyOf([other, happened, wentOn]), "checkout lock").numbers).toEqual([3, 2, 1]);
  });

  test("the caller's own session comes last, and cuts off no other", async () => {
    const history = await historyOf([[prompt("find the checkout lock zebra")], happened]);
    expect(
      runTestQuery(history, "checkout lock zebra", { isCaller: (tree) => getSessionNumber(tree) === 1 }).numbers,
    ).toEqual([2, 1]);
  });
});
