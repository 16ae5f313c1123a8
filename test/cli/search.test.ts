import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createSnippet } from "../../src/history/snippet.ts";
import { getSessionFile, linkRows, prompt, reply, writeSession } from "../support/claude-rows.ts";
import { openPty } from "../support/pty.ts";
import { makeWebapp, OAUTH, REDIS } from "../support/webapp.ts";

const brief = (hits) => hits.map((hit) => `${hit.kind} ${hit.text_index} ${hit.match_start}`);

test("TSV has ten columns, with tabs, line feeds and backslashes escaped", async () => {
  const home = makeWebapp();
  const [line] = await home.lines("search first");
  const start = [home.paths.oauth, "claude", "my-webapp", OAUTH, "2", "36", "41"];
  expect(line.split("\t")).toEqual([
    ...start,
    "I will read the auth module.\\n\\tOAuth first, OAuth last.",
    "assistant",
    expect.any(String),
  ]);
  expect((await home.lines("search error --kind tool-output"))[0]).toContain("no C:\\\\src");
});

test.each([
  ["OAuth", ["user 1 10", "assistant 2 30", "assistant 2 43", "tool-input 3 8"]],
  ["-q oauth -a", ["user 1 10", "assistant 2 30", "assistant 2 43", "tool-input 3 8", "assistant 2 10"]],
  ["OAuth --max-matches 2", ["user 1 10", "assistant 2 30"]],
  ["OAuth --kind user,tool-input", ["user 1 10", "tool-input 3 8"]],
  ["OAuth --kind thinking", ["thinking null 0"]],
  ["-p included", ["user 1 45"]],
  ["(?i)\\p{Han}+", ["user 1 38"]],
  ["grep\\ \\-r", ["tool-input 3 0"]],
  ["zebra", []],
])("search %s", async (line, hits) => {
  expect(brief(await makeWebapp().json(["search", ...line.split(/(?<!\\) /)]))).toEqual(hits);
});

test("JSON adds the time and the title, and offsets describe the whole match however short the snippet", async () => {
  expect(await makeWebapp().json("search 認証.included --snippet-length 4")).toMatchObject([
    {
      snippet: "…認証…",
      match_start: 38,
      match_end: 53,
      modified_at: "2026-03-23T14:00:08.000Z",
      title: expect.stringContaining("implement"),
    },
  ]);
});

test("a snippet is never too long, and marks the start of the match", () => {
  const part = fc.string({ unit: fc.constantFrom(..."ab 認🚀"), maxLength: 30 });
  fc.assert(
    fc.property(part, part, part, fc.integer({ min: 1, max: 40 }), (before, match, after, limit) => {
      const text = before + match + after;
      const snippet = createSnippet(text, [before.length, before.length + match.length], limit);
      const shown = snippet.text.slice(...snippet.range);
      expect([...snippet.text].length).toBe(Math.min(limit, [...text].length));
      expect(text).toContain(snippet.text.replace(/^…|…$/g, ""));
      expect(shown).toBe([...match].length + 2 <= limit ? match : match.slice(0, shown.length));
      expect(shown.length > 0).toBe(match.length > 0);
    }),
    { seed: 5, numRuns: 3000 },
  );
});

test("the usual limit, and matches outside the scope, are announced", async () => {
  const home = makeWebapp();
  writeSession(home, [prompt("zz ".repeat(101))], { cwd: home.webapp });
  const { stdout, stderr } = await home.run("search zz");
  expect([stdout.split("\n").length, stderr]).toEqual([100, "Stopped at 100 matches. --max-matches 0 gives all."]);
  expect(await home.run("search redis")).toMatchObject({
    exitCode: 0,
    stdout: "",
    stderr: expect.stringContaining("add -a"),
  });
});

test("a terminal gets passages under headings, and with -v their places", async () => {
  const home = makeWebapp();
  const screenOf = async (...flags) => {
    const pty = openPty(home, ["search", "OAuth2|tokens", "-a", ...flags], { cwd: home.webapp });
    await pty.exited;
    expect(pty.output()).toContain("\x1b[1;33mOAuth2\x1b[0m");
    return pty.screen().trim();
  };
  expect((await screenOf()).split("\n")).toEqual([
    `claude  my-webapp  ${OAUTH}`,
    "implement OAuth2 authentication flow, 認証 included  2026-03-23 14:00",
    "  user         implement OAuth2 authentication flow, 認証 included",
    "",
    `codex  api-server  ${REDIS}`,
    "add Redis caching  2026-03-20 11:30",
    "  assistant    It caches OAuth tokens.",
  ]);
  expect(await screenOf("-v")).toMatch(/\.jsonl\n\n {2}text #1 bytes 10\.\.16 {2}at p1\.\S+\n {2}user/);
});

describe("a position", () => {
  test("opens the match among its neighbours, tools included", async () => {
    const home = makeWebapp();
    const [{ path, position }] = await home.json("search last");
    const rows = await home.json(["show", path, "--at", position, "-C", "1"]);
    expect(rows.map((row) => [row.kind, row.selected, row.match_start, row.match_end])).toEqual([
      ["user", false, null, null],
      ["assistant", true, 49, 53],
      ["tool-input", false, null, null],
    ]);
    expect(Object.keys(rows[0]).join()).toBe("record,fragment,kind,text,selected,match_start,match_end");
    expect(await home.json(["show", OAUTH, "--at", position])).toHaveLength(4);
    expect((await home.lines(["show", OAUTH, "--at", position, "-C", "0"]))[0]).toMatch(/^> assistant/);
  });

  test("outlasts filters and appends, and not an edit before it", async () => {
    const home = makeWebapp();
    const [{ position }] = await home.json("search last");
    home.append(
      getSessionFile({ id: OAUTH, cwd: home.webapp }),
      linkRows([{ ...reply("more"), parentUuid: undefined }], { id: OAUTH }),
    );
    expect(await home.json("search last --kind assistant --snippet-length 5")).toMatchObject([{ position }]);
    expect((await home.run(["show", OAUTH, "--at", position])).exitCode).toBe(0);
    writeFileSync(home.paths.oauth, readFileSync(home.paths.oauth, "utf8").replace("implement", "IMPLEMENT"));
    expect(await home.run(["show", OAUTH, "--at", position])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("Search again"),
    });
  });
});

describe("find", () => {
  test("ranks sessions everywhere, and gives a position that opens, also in a subagent", async () => {
    const home = makeWebapp();
    expect((await home.json("find oauth")).map((row) => [row.id, row.kind, row.exact])).toEqual([
      [OAUTH, expect.stringMatching(/user|assistant/), true],
      [REDIS, "assistant", true],
    ]);
    const [row] = await home.json("find two callers");
    expect(row).toMatchObject({ id: OAUTH, hit_path: home.paths.helper, snippet: "Two callers." });
    expect(await home.json(["show", row.hit_path, "--at", row.position, "-C", "0"])).toMatchObject([
      { text: "Two callers." },
    ]);
  });

  test("takes the query language and the filters, and says what it understood and what a row lacks", async () => {
    const home = makeWebapp();
    expect(await home.lines(["find", "oauth", "!agent:claude", "-o", "id"])).toEqual([REDIS]);
    expect(await home.lines("find oauth -d . -o id")).toEqual([OAUTH]);
    expect(await home.run("find cachng --exact")).toMatchObject({ exitCode: 1, stdout: "" });
    expect(await home.json("find cachng")).toMatchObject([{ id: REDIS, exact: false, missing: [] }]);
    expect((await home.run("find cachng")).stderr).toContain("cachng → caching");
    expect(await home.json("find redis caching zebra")).toMatchObject([
      { id: REDIS, exact: false, missing: ["zebra"] },
    ]);
    const asOAuth = { env: { CLAUDE_CODE_SESSION_ID: OAUTH } };
    expect(await home.lines("find oauth -o id", asOAuth)).toEqual([REDIS, OAUTH]);
    expect((await home.run("find oauth --max-results 1")).stderr).toContain("1 of 2");
  });
});
