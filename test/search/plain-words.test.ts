import { describe, expect, test } from "vitest";
import { buildQueryFromPaste } from "../../src/search/query.ts";
import { findTimeWords } from "../../src/search/time-words.ts";
import { bash, customTitle, prompt, reply } from "../support/claude-rows.ts";
import { NOW, openTestHistory, runTestQuery, writeSessions } from "../support/history.ts";
import { makeHome } from "../support/home.ts";

async function openSessions(sessions) {
  const home = makeHome();
  writeSessions(home, sessions);
  return openTestHistory(home);
}

const said = (text) => [prompt("hello"), reply(text)];
const failed = (text) => [prompt("run it"), bash("node", text, { exitCode: 1 })];

describe("half-remembered words", () => {
  const sessions = [
    said("the connection was refused"),
    said("we are refactoring the middleware"),
    failed("TypeError: cannot read undefined at cart.ts:41:7"),
    [prompt("Fix auth for the dashboard")],
    said("数据库连接超时, see src/pool/limits.yaml"),
    [prompt("go"), customTitle("add CSV export for invoices")],
    said("The window can freeze in `readCommittedState`, as on GitHub"),
    said("ログイン画面で認証エラーが発生しました"),
    said("데이터베이스 연결이 자꾸 끊어집니다"),
    said("Исправил ошибку подключения к новой базе данных"),
    said("Die Verbindung zur Datenbank wurde wegen einer Zeitüberschreitung getrennt"),
  ];
  test.each([
    ["where did I add the CSV export?", 6],
    ["connection refused.", 1],
    ["refactored", 2, "refactored → refactoring"],
    ["freezing windows", 7, "freezing → freeze", "windows → window"],
    ["midleware", 2, "midleware → middleware"],
    ["imddleware", 2, "imddleware → middleware"],
    ["niddleware", 2, "niddleware → middleware"],
    ["undefnied", 3, "undefnied → undefined"],
    ["refactoring mdidlew", 2, "mdidlew → middleware"],
    ["dashb", 4],
    ["froze", 7, "froze → freeze"],
    ["fixauth", 4, "fixauth → fix auth"],
    ["committed state", 7],
    ["github", 7],
    ["pool\\limits.yaml", 5],
    ["limits.yml", 5],
    ["数据库超时", 5],
    ["为什么数据库的连接会超时？", 5],
    ["認証エラーはどこで発生したの", 8],
    ["데이터베이스에서 연결 끊어지는 문제", 9],
    ["где я исправлял ошибки подключений?", 10, "исправлял → исправил", "ошибки → ошибку", "подключений → подключения"],
    ["новая база", 10, "новая → новои", "база → базе"],
    [
      "wo wurden die Verbindungen zu den Datenbanken getrennt?",
      11,
      "Verbindungen → verbindung",
      "Datenbanken → datenbank",
    ],
  ])("%s", async (query, first, ...understood) => {
    const answer = runTestQuery(await openSessions(sessions), query);
    expect([answer.numbers[0], answer.understood]).toEqual([first, understood]);
  });

  test.each([
    "xqzzy",
    "banana helicopter middleware",
    "internationalizationconfigurationsettingsprovider_v2(",
    "flurble wibble",
    "purple elephants dance tango under middleware trees",
    "'refactored",
    '"refused connection"',
  ])("%s finds nothing", async (query) =>
    expect(runTestQuery(await openSessions(sessions), query).numbers).toEqual([]),
  );

  test("a letter or a digit alone is a word", async () => {
    const history = await openSessions([
      said("Rust bindings, more bindings"),
      said("bindings in C"),
      said("python 3"),
      said("from python 2"),
    ]);
    expect([runTestQuery(history, "C bindings").numbers[0], runTestQuery(history, "2 python").numbers[0]]).toEqual([
      2, 4,
    ]);
  });

  test("a word as typed comes before its correction", async () => {
    const history = await openSessions([said("middleware"), [prompt("a"), bash("ls", "midleware")]]);
    expect(runTestQuery(history, "midleware").numbers).toEqual([2, 1]);
    expect(runTestQuery(history, "midleware", { exact: true }).numbers).toEqual([2]);
  });
});

describe("missing words", () => {
  const sessions = [said("redis timeout in checkout"), said("redis timeout"), said("redis cache"), said("a timeout")];

  test("more words narrow the list, and a row says what it lacks", async () => {
    const history = await openSessions(sessions);
    expect(runTestQuery(history, "redis").numbers).toHaveLength(3);
    expect(runTestQuery(history, "redis timeout").numbers.toSorted()).toEqual([1, 2]);
    expect(runTestQuery(history, "redis timeout checkout")).toMatchObject({
      numbers: [1, 2],
      missing: [[], ["checkout"]],
    });
    expect(runTestQuery(history, "redis timeout checkout zebra").missing[0]).toEqual(["zebra"]);
  });

  test("loose keeps the weak matches, and exact requires every word", async () => {
    const history = await openSessions(sessions);
    expect(runTestQuery(history, "redis timeout checkout", { loose: true }).numbers).toHaveLength(4);
    expect(runTestQuery(history, "redis timeout checkout", { exact: true }).numbers).toEqual([1]);
    expect(runTestQuery(history, "redis timeout?", { exact: true }).numbers).toEqual([]);
  });

  test.each([
    ["redis 'checkout", [1]],
    ['timeout "redis cache"', [3]],
    ["redis !timeout", [3]],
    ["redis cache | checkout", [1, 3]],
    ["timeout re:check.ut", [1]],
    ['was it "redis cache"?', [3]],
  ])("%s stays strict", async (query, numbers) => {
    expect(runTestQuery(await openSessions(sessions), query, { loose: true }).numbers.toSorted()).toEqual(numbers);
  });
});

test("a paste puts the exact text first, and then the same error with other numbers and paths", async () => {
  const history = await openSessions([
    said("the lock file could not be read, and the worker gave an error"),
    failed("/srv/b/worker.go:88:3: error: could not lock file (pid 7001)"),
    failed("/home/a/worker.go:12:9: error: could not lock file (pid 42)"),
  ]);
  expect(
    runTestQuery(
      history,
      buildQueryFromPaste("/home/a/worker.go:12:9: error: could not lock file (pid 42)"),
    ).numbers.slice(0, 2),
  ).toEqual([3, 2]);
  expect(
    runTestQuery(history, buildQueryFromPaste("/tmp/worker.go:1:1: error: could not lock file (pid 9)"))
      .numbers.slice(0, 2)
      .sort(),
  ).toEqual([2, 3]);
  expect(runTestQuery(history, buildQueryFromPaste("could not lock file (pid 42)"), { exact: true }).numbers).toEqual([
    3,
  ]);
});

test("a long phrase comes first, however many sessions have it, also under a filter", async () => {
  const line = "fatal: widget cache is stale";
  const history = await openSessions([
    { rows: [prompt("the stale widget cache is fatal")], cwd: "/work/other" },
    ...Array.from({ length: 30 }, () => failed(line)),
    { rows: failed(line), cwd: "/work/other" },
  ]);
  expect(runTestQuery(history, line).numbers.slice(0, 20)).not.toContain(1);
  expect(runTestQuery(history, buildQueryFromPaste(line)).numbers.at(-1)).toBe(1);
  expect(runTestQuery(history, `${buildQueryFromPaste(line)} project:other`).numbers).toEqual([32, 1]);
});

describe("highlights", () => {
  test.each([
    [
      "where did I add the CSV export?",
      "I will **add** the `CSV` export, padded",
      "I will add the CSV export, padded",
      ["add", "CSV", "export"],
    ],
    ["freezing", "## It can freeze", "It can freeze", ["freeze"]],
    ["csv", "see [exportCSVFile](http://x)", "see exportCSVFile", ["CSV"]],
    ["db", "the mydb file", "the mydb file", ["db"]],
    ["db", "the mydb db", "the mydb db", ["db"]],
    ["**bold**", "very **bold**", "very **bold**", ["**bold**"]],
  ])("%s", async (query, text, shown, marked) => {
    expect(runTestQuery(await openSessions([said(text)]), query).describe()).toEqual({ text: shown, marked });
  });

  test("the passage is the one that earned the rank", async () => {
    const rows = [prompt("the cache"), reply("It is slow"), reply("The cache is slow to evict"), reply("evict")];
    expect(runTestQuery(await openSessions([rows]), "slow cache evict").describe().text).toBe(
      "The cache is slow to evict",
    );
  });
});

describe("time in words", () => {
  const day = (at) => new Date(at).toLocaleDateString("sv");
  test.each([
    ["yesterday", "2026-03-09", "2026-03-09"],
    ["3 days ago", "2026-03-07", "2026-03-07"],
    ["last week", "2026-03-02", "2026-03-08"],
    ["this week", "2026-03-09", "2026-03-15"],
    ["two weeks ago", "2026-02-23", "2026-03-01"],
    ["past 3 days", "2026-03-07", "2026-03-10"],
    ["Friday", "2026-03-06", "2026-03-06"],
    ["last weekend", "2026-03-07", "2026-03-08"],
    ["last month", "2026-02-01", "2026-02-28"],
    ["in March", "2026-03-01", "2026-03-31"],
    ["in May", "2025-05-01", "2025-05-31"],
    ["8 May, 2023", "2023-05-08", "2023-05-08"],
    ["in 2024", "2024-01-01", "2024-12-31"],
  ])("%s", (text, first, last) => {
    const found = findTimeWords(`the bug ${text}?`, NOW);
    expect(findTimeWords(`${text} the bug`, NOW)).toEqual(found);
    expect([found.text, day(found.start), day(found.end - 1)]).toEqual([text, first, last]);
  });

  test.each(["it may fail", "black friday banner", "march on", "second try", "port 5432", "at 10:30", "todays.ts"])(
    "%s names no time",
    (text) => {
      expect(findTimeWords(text, NOW)).toBeNull();
    },
  );

  test("it favours sessions from then, and leaves out no other", async () => {
    const history = await openSessions([
      [prompt("flaky test")],
      { rows: said("a flaky test"), at: "2026-03-04T12:00:00Z" },
      { rows: said("other work"), at: "2026-03-05T12:00:00Z" },
    ]);
    expect(runTestQuery(history, "flaky test").numbers).toEqual([1, 2]);
    expect(runTestQuery(history, "flaky test last week")).toMatchObject({
      numbers: [2, 1],
      missing: [[], []],
      understood: ["last week → 2 Mar to 8 Mar"],
    });
    expect(runTestQuery(history, "last week").numbers).toEqual([3, 2]);
  });

  test("a month without a year is the latest one that has sessions", async () => {
    const history = await openSessions([said("flaky test"), { rows: said("flaky test"), at: "2024-10-04T12:00:00Z" }]);
    expect(runTestQuery(history, "flaky in October")).toMatchObject({
      numbers: [2, 1],
      understood: ["in October → 1 Oct to 31 Oct 2024"],
    });
  });
});
