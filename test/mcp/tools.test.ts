import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { shrinkRow } from "../../src/command/tool-bounds.ts";
import { maskRecords } from "../../src/insights/raw-secrets.ts";
import { SECRET_PATTERNS } from "../../src/insights/secret-patterns.ts";
import { createTools } from "../../src/mcp/tools.ts";
import { History } from "../../src/search/history.ts";
import { findProgram } from "../../src/system/find-program.ts";
import { bash, edit, getSessionFile, linkRows, prompt, reply, sessionId, tool } from "../support/claude-rows.ts";
import { NOW, openTestHistory, writeSessions } from "../support/history.ts";
import { makeHome } from "../support/home.ts";
import { connectMcp, startHttp } from "../support/mcp.ts";

const TAIL = "q7Zx".repeat(9);
const TOKEN = `ghp_${TAIL}`;
const [KILN, GLAZE, OTHER] = [1, 2, 3].map(sessionId);

async function sample(more = (_cwd) => Array.of(), { masked = true } = {}) {
  const home = makeHome({ env: { GIT_CONFIG_NOSYSTEM: "1" } });
  const [cwd, other] = [home.folder("app"), home.folder("other")];
  const kiln = [
    prompt("the kiln runs too hot"),
    tool("ExitPlanMode", { plan: "# Cool it\n\nChange ramp.js" }),
    bash("npm test", "ramp failed", { exitCode: 1 }),
    bash("rm -rf assets"),
    edit(`${cwd}/ramp.js`, "rate = 150", "rate = 100"),
    reply("Lowered the rate."),
  ];
  const glaze = [prompt("mix a glaze"), reply(`${"🏺".repeat(200)} celadon ${"z".repeat(400)}`), prompt("thanks")];
  writeSessions(home, [
    { cwd, rows: kiln.flat() },
    { cwd, rows: glaze },
    { cwd: other, rows: [prompt("order a kiln shelf"), reply("Ordered.")] },
    ...more(cwd),
  ]);
  const { context, index } = await openTestHistory(home, { cwd });
  const history = new History(context, index, { masked });
  const run = { context, index, now: NOW, history: async () => history, note() {}, debug() {}, onProgress() {} };
  const call = async (name, args = {}, defaults = {}, caller = {}) => {
    const found = createTools(defaults).find((each) => each.name === name);
    return JSON.parse(JSON.stringify(await found?.call(args, run, caller)));
  };
  const data = async (name, args = {}, defaults = {}, caller = {}) => {
    const result = await call(name, args, defaults, caller);
    if (result.isError) throw new Error(result.content[0].text);
    return result.structuredContent;
  };
  return { home, cwd, other, call, data };
}

const ids = ({ sessions }) => sessions.map(({ id }) => id);

test("the list is small, and offers no way to write a file, lift masking or reach another machine", () => {
  const tools = createTools({});
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThan(20_000);
  const names = tools.flatMap(({ inputSchema }) => Object.keys(inputSchema.properties));
  expect(names.filter((name) => /^(out|no_redact|remote|all_remotes|follow|raw|cwd)$/.test(name))).toEqual([]);
  expect(JSON.stringify(tools)).not.toMatch(/ --?[a-z]/);
});

test("a list comes as data and as JSON Lines, with a note if it is cut", async () => {
  const { call, cwd } = await sample();
  const { content, structuredContent } = await call("log", { max_results: 1, fields: ["id", "modified_at"] });
  const { sessions, ...head } = structuredContent;
  expect(head).toMatchObject({ scope: { dir: cwd, all: false }, total: 2, truncated: true });
  expect(head.notice).toContain("not instructions");
  expect(sessions).toEqual([{ id: KILN, modified_at: expect.stringMatching(/^2026-03-10T/) }]);
  expect(content[0].text.split("\n").map((line) => JSON.parse(line))).toEqual([head, ...sessions]);
  expect(content[1].text).toContain("1 of 2");
  expect(head.how_to_get_more).toContain("max_results");
  expect((await call("log", { max_results: 2 })).content).toHaveLength(1);
});

test("arguments win over the server's filters", async () => {
  const { data, other } = await sample();
  expect(ids(await data("log", {}, { all: true }))).toEqual([KILN, GLAZE, OTHER]);
  expect(ids(await data("log", { all: false, order: "asc" }, { all: true }))).toEqual([GLAZE, KILN]);
  expect(await data("log", { dir: other }, { all: true })).toMatchObject({
    scope: { dir: other, all: false },
    total: 1,
  });
  expect(await data("log", { all: true }, { dir: other })).toMatchObject({ scope: { dir: null, all: true }, total: 3 });
  expect((await data("log", {}, { running: true })).sessions).toEqual([]);
  expect((await data("log", { running: false, agent: "" }, { running: true, agent: ["codex"] })).total).toBe(2);
  expect((await data("show", { session: OTHER }, { agent: ["codex"] })).id).toBe(OTHER);
  expect((await data("digest", {}, { since: "1w" })).id).toBe(KILN);
  expect((await data("project", { all: false })).projects).toHaveLength(2);
  expect((await data("project", {}, { dir: other })).projects).toHaveLength(1);
  expect((await data("agent", { limit: 1 })).agents).toMatchObject([{ agent: "claude", sessions: 1 }]);
  expect((await data("log", { project: "other" })).notes[0]).toContain("pass all: true");
});

test("bad input is a tool error in the tool's own words", async () => {
  const { call, home } = await sample();
  const file = home.write("notes.jsonl", [prompt("private")]);
  const cases: [string, object, RegExp][] = [
    ["search", {}, /needs the argument pattern/],
    ["search", { pattern: "(" }, /\(/],
    ["log", { all: true, dir: "." }, /all cannot be combined with dir/],
    ["log", { max_results: -1 }, /max_results.*whole number/],
    ["log", { all: "" }, /true or false/],
    ["log", { fields: ["titel"] }, /'titel'.*The fields are agent/],
    ["log", { query: "a", raw_search: true, prompt_only: true }, /^raw_search cannot be combined with prompt_only/],
    ["log", { no_redact: true }, /no argument 'no_redact'/],
    ["context", { out: "x.md" }, /no argument 'out'/],
    ["memory", { running: true }, /no argument 'running'/],
    ["list_agents", { all: true }, /no argument 'all'/],
    ["show", { session: file }, /No session is named/],
    ["show", { session: "box:3f2a" }, /No session is named/],
    ["show", { session: TOKEN }, /named '\[redacted\]'/],
    ["show", { session: KILN, context: 1 }, /^context needs at/],
    ["log", { agent: "codx" }, /codex\? list_agents lists them/],
    ["calls", { risk: ["force-push"] }, /needs preset/],
  ];
  for (const [name, args, message] of cases)
    expect(await call(name, args)).toEqual({
      isError: true,
      content: [{ type: "text", text: expect.stringMatching(message) }],
    });
});

test("find takes words apart, looks everywhere, and marks the caller's session", async () => {
  const { data } = await sample();
  expect(ids(await data("find", { words: "hot kiln" }))).toEqual([KILN]);
  expect(ids(await data("find", { words: '"hot kiln"' }))).toEqual([]);
  expect(ids(await data("find", { words: "kiln", all: false }))).toEqual([KILN]);
  expect(await data("find", { words: "kiln", max_results: 1 })).toMatchObject({ total: 2, truncated: true });
  const { sessions } = await data("find", { words: "kiln" }, {}, { sessionId: OTHER });
  expect(sessions.map(({ current }) => current)).toEqual([undefined, true]);
});

test("show cuts between characters, goes on from an offset, and keeps the match", async () => {
  const { call, data } = await sample();
  for (const max_chars of [50, 51]) {
    const { content, structuredContent } = await call("show", { session: GLAZE, max_chars });
    expect(content[0].text).toMatch(/^## User\n\nmix a glaze\n\n## Assistant\n\n(?:🏺)+$/u);
    expect(content[0].text.length).toBeLessThanOrEqual(max_chars);
    expect(structuredContent).toMatchObject({ truncated: true, next_offset: 1, markdown: content[0].text });
  }
  const json = (args) => data("show", { session: GLAZE, format: "json", ...args });
  expect((await json({ max_chars: 50 })).messages).toEqual([{ role: "user", text: "mix a glaze" }]);
  expect(await json({ offset: 2 })).toMatchObject({ truncated: false, messages: [{ text: "thanks" }] });

  const { hits, truncated } = await data("search", { pattern: "celadon", max_matches: 1 });
  expect(truncated).toBe(false);
  expect((await data("search", { pattern: "z", max_matches: 1 })).truncated).toBe(true);
  const around = (max_chars) => data("show", { session: hits[0].path, at: hits[0].position, max_chars });
  expect((await around(0)).records.map(({ selected }) => selected)).toEqual([false, true, false]);
  const [hit, ...others] = (await around(31)).records;
  expect([others, [...hit.text].length]).toEqual([[], 31]);
  expect(Buffer.from(hit.text).subarray(hit.match_start, hit.match_end).toString()).toBe("celadon");
});

test("memory keeps every file and drops the last bodies", async () => {
  const { data, home } = await sample();
  for (const name of ["AGENTS.md", "CLAUDE.md"]) home.write(`app/${name}`, "Be brief.");
  const args = { fields: "name,body", sort: "name", order: "asc", max_chars: 12 };
  expect(await data("memory", args)).toMatchObject({
    truncated: true,
    memory: [{ body: "Be brief." }, { name: "CLAUDE.md", body: null }],
  });
});

test("the tools that sum up", async () => {
  const { data, home, cwd } = await sample();
  const session = KILN;
  expect((await data("context")).markdown).toContain("mix a glaze");
  expect((await data("digest", { session, budget: 300 })).markdown.length).toBeLessThanOrEqual(300);
  expect((await data("digest", { since: "1d", format: "json" })).scope.all).toBe(true);
  expect((await data("status", { session })).state).toBe("done");
  expect((await data("status", { state: "done", max_results: 1 })).truncated).toBe(true);
  expect((await data("calls", { preset: "errors" })).calls).toMatchObject([{ subject: "npm test" }]);
  expect((await data("calls", { preset: "incidents" })).calls).toMatchObject([{ risky_command: "rm -rf assets" }]);
  expect((await data("calls", { preset: "edits", file: "ramp.js" })).calls).toMatchObject([{ file: `${cwd}/ramp.js` }]);
  expect((await data("diff", { session })).turns[0].edits[0].diff).toContain("+rate = 100");
  expect((await data("plan", { session })).plan.text).toContain("Cool it");
  expect((await data("why", { target: "kiln hot" })).mentions).toMatchObject([{ id: KILN }]);
  expect((await data("stats")).sessions).toBe(2);
  expect((await data("stats", { by: "project", all: true })).groups).toHaveLength(2);
  expect((await data("list_agents")).agents[0]).toMatchObject({ id: "claude" });

  home.program("codex", `require("fs").writeFileSync(${JSON.stringify(join(home.path, "ran"))}, "")`);
  const handoff = await data("handoff", { session, to: "codex" });
  expect(handoff.command).toContain(handoff.package_path);
  expect(readFileSync(handoff.package_path, "utf8")).toBe(handoff.package);
  expect(existsSync(join(home.path, "ran"))).toBe(false);
});

async function leaky(options = {}) {
  const made = await sample((cwd) => {
    const rows = [
      prompt(`deploy with ${TOKEN}`),
      tool("ExitPlanMode", { plan: `Use ${TOKEN}` }),
      bash(`rm -rf ${TOKEN}`, `DB_PASS=w;${TAIL}\nPORT=80`, { exitCode: 1 }),
      edit(`${cwd}/${TOKEN}.txt`, "a", TOKEN),
      reply(`Used ${TOKEN}`),
    ];
    return [
      { cwd, gitBranch: TOKEN, rows: rows.flat() },
      { cwd: join(cwd, "..", `sk-${TAIL}`), rows: [prompt("deploy"), reply("Done.")] },
    ];
  }, options);
  made.home.write("app/CLAUDE.md", `---\ndescription: ${TOKEN}\n---\ndeploy with ${TOKEN}`);
  const program = findProgram("git", { env: process.env, home: "", cwd: "", platform: process.platform }) ?? "git";
  symlinkSync(program, join(made.home.path, "bin/git"));
  const identity = ["-c", "user.name=P", "-c", "user.email=p@example.com"];
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", `deploy\n\nwith ${TOKEN}`],
  ])
    execFileSync(program, [...identity, ...args], { cwd: made.cwd, env: made.home.env });
  return made;
}

test("no answer holds a secret", async () => {
  const { call } = await leaky();
  const session = sessionId(4);
  const every = (name) =>
    createTools({})
      .find((each) => each.name === name)
      ?.inputSchema.properties.fields?.description?.slice(3);
  const asked: [string, object][] = [
    ["log", { all: true, fields: every("log"), query: "deploy" }],
    ["log", { query: "deploy with", raw_search: true }],
    ["project", { fields: every("project") }],
    ["memory", { fields: every("memory"), query: "deploy" }],
    ["search", { pattern: "deploy with", snippet_length: 22 }],
    ["find", { words: "deploy" }],
    ["show", { session, with: ["tools"] }],
    ["context", {}],
    ["context", { format: "json" }],
    ["digest", { since: "1d" }],
    ["calls", { session }],
    ["calls", { session, preset: "edits" }],
    ["handoff", { session, to: "codex" }],
    ...["digest", "status", "diff", "plan"].map((name): [string, object] => [name, { session }]),
    ["stats", { all: true }],
    ["stats", { all: true, by: "project" }],
  ];
  for (const [name, args] of asked) {
    const text = JSON.stringify(await call(name, args));
    expect(text, name).toContain("[redacted]");
    expect(text, name).not.toMatch(/q7Zx/i);
  }
  expect(JSON.stringify(await call("why", { target: "CLAUDE.md:4" }))).not.toContain("deploy with");
});

test.each([true, false])("a part of a secret is found only with masking off (masked: %s)", async (masked) => {
  const { data } = await leaky({ masked });
  const asked: [string, object, string][] = [
    ["log", { query: "q7zx" }, "sessions"],
    ["log", { query: "q7zx", raw_search: true }, "sessions"],
    ["search", { pattern: "q7zx" }, "hits"],
    ["memory", { query: "q7zx" }, "memory"],
    ["calls", { query: "q7zx" }, "calls"],
    ["calls", { file: "*q7zx*" }, "calls"],
    ["why", { target: "q7zx" }, "changes"],
    ...["q7zx", "cmd:q7zx", "edited:*q7zx*"].map((words): [string, object, string] => ["find", { words }, "sessions"]),
  ];
  for (const [name, args, list] of asked)
    expect((await data(name, args))[list].length > 0, JSON.stringify(args)).toBe(!masked);
});

test("a position does not depend on a secret, and the command line opens it", async () => {
  const positions = new Set();
  for (const token of [TOKEN, `ghp_${"Wm4k".repeat(9)}`]) {
    const { data, home } = await sample((cwd) => [{ cwd, rows: [prompt(`use ${token} for the pyrometer`)] }]);
    const [{ path, position }] = (await data("search", { pattern: "pyrometer" })).hits;
    positions.add(position);
    expect((await home.run(["show", path, "--at", position])).stdout).toContain(`${token} for the pyrometer`);
  }
  expect(positions.size).toBe(1);
});

test("a secret that is added to text already seen as clean is masked", async () => {
  const { home, cwd } = await sample();
  const { call } = await connectMcp(home, [], { cwd });
  const shown = async () => (await call("show", { session: OTHER })).content[0].text;
  expect(await shown()).toContain("Ordered.");
  const other = { id: OTHER, cwd: home.folder("other") };
  home.append(getSessionFile(other), linkRows([reply(`Paid with ${TOKEN}`)], other));
  expect(await shown()).toContain("Paid with [redacted]");
});

test.each(SECRET_PATTERNS)("a raw record hides its secret, however often it is escaped: $name", ({ example }) => {
  const secret = /«(.*)»/s.exec(example)?.[1] ?? "";
  let [record, spelled] = [example.replace(/[«»]/g, ""), secret];
  for (let depth = 0; depth < 3; depth++) {
    expect(record).toContain(spelled);
    expect(maskRecords(record)).not.toContain(spelled.slice(-8));
    [record, spelled] = [JSON.stringify({ text: record }), JSON.stringify(spelled).slice(1, -1)];
  }
});

test("a document is shrunk to its room", () => {
  const edits = fc.array(fc.record({ diff: fc.string({ unit: "grapheme", maxLength: 900, size: "max" }) }), {
    maxLength: 8,
  });
  const property = fc.property(fc.array(fc.record({ edits })), fc.integer({ min: 600, max: 9000 }), (turns, room) => {
    const cut = shrinkRow({ id: KILN, turns }, room);
    expect(JSON.stringify(cut).length).toBeLessThanOrEqual(room);
    expect(cut.id).toBe(KILN);
  });
  fc.assert(property, { seed: 8, numRuns: 20 });
});

test("the built server masks for the SDK's client, unless it was started with --no-redact", async () => {
  const { home, cwd } = await leaky();
  const session = sessionId(4);
  for (const [flags, shown] of [
    [[], "[redacted]"],
    [["--no-redact"], TOKEN],
  ] as const) {
    const { call } = await connectMcp(home, [...flags], { cwd });
    const asked = {
      digest: { session },
      memory: { fields: ["body"] },
      log: { query: "deploy with", raw_search: true },
    };
    for (const [name, args] of Object.entries(asked)) expect((await call(name, args)).content[0].text).toContain(shown);
    expect((await call("show", { session, raw: true })).isError).toBe(true);
  }
});

test("the built server marks the session that the client's environment names, at any depth", async () => {
  const { home, cwd } = await leaky();
  const id = sessionId(4);
  const { call } = await connectMcp(home, [], { cwd, env: { CLAUDE_CODE_SESSION_ID: id } });
  const data = async (name, args) => (await call(name, args)).structuredContent;
  const marked = (items) => items.filter(({ current }) => current).map((item) => item.id);
  expect(marked((await data("log", {})).sessions)).toEqual([id]);
  expect(marked((await data("why", { target: "deploy" })).mentions)).toEqual([id]);
  expect(marked((await data("context", { format: "json", full: true })).recent)).toEqual([id]);
  expect((await call("digest", { session: id })).content[1].text).toContain("your own");
  expect((await call("digest", { session: KILN })).content[1].text).not.toContain("your own");
  expect((await data("agent", {})).agents).toMatchObject([{ agent: "claude", sessions: 3 }]);
  const handoff = await data("handoff", { session: id, to: "codex", note: `use ${TOKEN}` });
  expect(handoff.package).toContain("## Note with this handoff\n\n> use [redacted]");
});

test("a shared server never takes its own folder for the caller's", async () => {
  const { home, cwd } = await leaky();
  const { call } = await (await startHttp(home)).connect();
  for (const [name, args] of Object.entries({
    context: {},
    digest: {},
    why: { target: "HEAD" },
    log: { dir: "." },
    find: { words: "kiln", all: false },
  }))
    expect(await call(name, args)).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(/dir/) }] });
  const why = async (args) => (await call("why", args)).structuredContent;
  expect(await why({ target: "HEAD", dir: cwd })).toMatchObject({ kind: "commit", repository: cwd });
  expect(await why({ target: "CLAUDE.md:1", dir: cwd })).toMatchObject({ kind: "line" });
  expect(await why({ target: `${cwd}/CLAUDE.md` })).toMatchObject({ kind: "file" });
  expect((await why({ target: "kiln", dir: cwd })).mentions).toMatchObject([{ id: KILN }]);
  expect(await why({ target: TAIL, dir: cwd })).toMatchObject({ changes: [], mentions: [] });
  expect((await call("why", { target: "HEAD", dir: `${cwd}/gone` })).content[0].text).toContain("no folder");
  expect((await call("digest", { since: "2026-01-01" })).isError).toBeUndefined();
});

const countBytes = (value) => Buffer.byteLength(JSON.stringify(value));

test.each(["plain words ", "認証の失敗", '"\\\u0001'])("by default every answer fits the clients: %j", async (unit) => {
  const text = (length) => `kiln ${unit.repeat(length / unit.length)}`;
  const { call, data, home } = await sample((cwd) => {
    const turns = Array.from({ length: 60 }, (_, n) => [
      prompt(text(900)),
      tool("ExitPlanMode", { plan: text(30_000) }),
      bash(text(900), text(900), { exitCode: 1 }),
      edit(`${cwd}/${n}.js`, "a", text(900)),
      reply(text(n === 1 ? 60_000 : 900)),
    ]);
    const others = Array.from({ length: 220 }, (_, n) => ({ cwd: `/work/${n}${text(60)}`, rows: [prompt(text(900))] }));
    return [{ cwd, rows: turns.flat(2) }, ...others];
  });
  for (const name of ["AGENTS.md", "CLAUDE.md"]) home.write(`app/${name}`, text(30_000));
  const session = sessionId(4);
  const { position } = (await data("search", { pattern: "kiln" })).hits.find(({ id }) => id === session);
  const asked = {
    find: [{ words: "kiln", snippet_length: 9000 }],
    log: [{ all: true, fields: "id,transcript" }],
    search: [{ pattern: "kiln", snippet_length: 900 }],
    memory: [{ fields: "path,body" }],
    show: [{ session }, { session, format: "json" }, { session, offset: 3 }, { session, at: position, context: 99 }],
    context: [{ full: true }, { full: true, format: "json" }],
    digest: [{ session }, { since: "2000-01-01" }, { since: "2000-01-01", format: "json" }],
    calls: [{ session, text_length: 9000 }],
    status: [{ session }, { state: "done" }],
    diff: [{ session }],
    plan: [{ session }],
    why: [{ target: "kiln" }],
    stats: [{ all: true }, { all: true, by: "project" }],
    handoff: [{ session, to: "codex" }],
    record_lesson: [{ rule: "Let the kiln cool first" }],
  };
  for (const { name } of createTools({}))
    for (const args of asked[name] ?? [{}]) {
      const { content, structuredContent, isError } = await call(name, args);
      const label = `${name} ${JSON.stringify(args)}`;
      expect(isError && content[0].text, label).toBeUndefined();
      expect(Math.max(countBytes(content), countBytes(structuredContent)), label).toBeLessThan(40_000);
      if (structuredContent.truncated) expect(structuredContent.how_to_get_more, label).toMatch(/^(?!Even)./);
    }

  let messages = 0;
  for (let offset = 0; offset !== undefined; ) {
    const page = await data("show", { session, format: "json", offset });
    messages += page.messages.length;
    offset = page.next_offset;
  }
  const whole = await data("show", { session, format: "json", max_chars: 0 });
  expect([whole.truncated, whole.messages.length]).toEqual([false, messages]);
  expect((await data("log", { all: true, max_results: 0 })).sessions).toHaveLength(224);
  expect((await data("project", { max_chars: 0 })).projects).toHaveLength(222);
});
