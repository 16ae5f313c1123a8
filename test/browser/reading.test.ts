import { expect, test } from "vitest";
import { analyzeSession } from "../../src/browser/engine/analysis.ts";
import { buildPage } from "../../src/browser/engine/pages.ts";
import { parseRemoteMessage } from "../../src/browser/engine/remote-shapes.ts";
import { runToCompletion } from "../../src/model/resumable.ts";
import { CompiledQuery } from "../../src/search/compiled-query.ts";
import { HitCache } from "../../src/search/hit-cache.ts";
import { browse, installFakeProgram, makeBrowserHistory, readProgramCalls } from "../support/browser.ts";
import { bash, customTitle, prompt, reply, sessionId, tool, writeSession } from "../support/claude-rows.ts";
import { NOW, openTestHistory } from "../support/history.ts";
import { KEYS } from "../support/pty.ts";

const TIMEOUT = 90_000;
const PLAN = "# Cache the tide tables\n\nKeep each harbour's table for a day.";
const block = (code) => `\`\`\`sh\n${code}\n\`\`\``;
const where = (home, number, day) => ({ id: sessionId(number), cwd: home.shop, at: `2026-03-${day}T10:00:00Z` });

function makeThread() {
  const home = makeBrowserHistory();
  const planning = [prompt("Why are tides slow"), tool("ExitPlanMode", { plan: PLAN }, "No.")];
  writeSession(home, planning, where(home, 3, 10));
  const copied = { ...prompt("Why are tides slow"), forkedFrom: { sessionId: sessionId(3) } };
  writeSession(home, [copied, prompt("Try an LRU"), reply("It helps."), customTitle("The LRU")], where(home, 4, 11));
  const work = [
    prompt(`Implement the following plan:\n\n${PLAN}`, { planContent: PLAN }),
    bash("git commit -m 'Cache tides'", "[main 3f2a9c1] Cache tides\n 1 file changed"),
    bash("gh pr create", "https://github.com/me/shop/pull/412"),
    bash("git push --force origin main", "+ 1...2 main -> main (forced update)"),
    bash("rm -rf node_modules"),
    reply("Cached."),
  ];
  writeSession(home, work, where(home, 5, 12));
  return home;
}

test(
  "the preview, the reader and the summary name a thread's links, and the keys go there and back",
  async () => {
    const pty = await browse(makeThread(), { ready: "1 elsewhere" });
    await pty.waitFor(/planned in Why are tides slow.*#412 · commit 3f2a9c1.*1 incident: git push --force/s);
    pty.type(`${KEYS.ctrl("x")}b`);
    await pty.waitFor(/^ Why are tides slow.*plan carried out in Cache the tide tables and 1 other/s);
    pty.type(">");
    await pty.waitFor(/1 +Cache the tide tables.*2 +The LRU +forked/s);
    pty.type("2");
    await pty.waitFor(/^ The LRU.*▌ +Try an LRU.*forked from Why are tides slow/s);
    pty.type("<");
    await pty.waitFor(/^ Why are tides slow/);
    pty.type("q");
    await pty.waitFor(/❯.*Cache the tide tables/);
    pty.type("\t5");
    await pty.waitFor(/planned in +Why are.*high +git push --force.*pull\/412.*3f2a9c1 +Cache tides/s);
    expect(pty.screen()).not.toContain("node_modules");
    pty.type("]jo");
    await pty.waitFor(/^ Why are tides slow/);
    pty.type("q");
    await pty.waitFor(/❯ +planned in/);
    pty.type("]jo");
    await pty.waitFor(/▌ +run +git push --force/);
  },
  TIMEOUT,
);

test(
  "without a preview, the action finds the origin or says that there is none",
  async () => {
    const pty = await browse(makeThread(), { ready: "1 elsewhere", columns: 58, rows: 18 });
    pty.type(`${KEYS.ctrl("x")}b`);
    await pty.waitFor(/^ Why are tides slow/);
    pty.type("qLogin");
    await pty.waitFor(/❯.*Login should/);
    pty.type(`${KEYS.ctrl("x")}b`);
    await pty.waitFor(/❯.*Login should.*does not continue another/s);
  },
  TIMEOUT,
);

test(
  "nested subagents form a tree, and each opens",
  async () => {
    const home = makeBrowserHistory();
    const delegate = (job, agentId) =>
      tool("Agent", { description: job, prompt: job }, "Done", { toolUseResult: { agentId } });
    const top = where(home, 3, 10);
    writeSession(home, [prompt("Survey"), delegate("Map the API", "a1"), delegate("Read the docs", "a3")], top);
    const writeSubagent = (agentId, second, rows) =>
      writeSession(home, rows, { ...top, agentId, at: `2026-03-10T10:00:0${second}Z` });
    writeSubagent("a1", 1, [prompt("Map the API"), delegate("List the routes", "a2"), reply("Mapped.")]);
    writeSubagent("a2", 4, [prompt("List the routes"), reply("Nine routes.")]);
    writeSubagent("a3", 3, [prompt("Read the docs"), reply("Read.")]);
    const pty = await browse(home, { ready: "3 here, 1 elsewhere" });
    pty.type(`${KEYS.ctrl("x")}dG`);
    await pty.waitFor(/├─ Map the API.*\n +│ {2}└─ List the routes.*\n❯ +└─ Read the docs/);
    pty.type("ko");
    await pty.waitFor(/subagent · List the routes.*Nine routes/s);
    pty.type("\x7f");
    await pty.waitFor(/subagent · Map the API.*▌ +agent +List the routes/s);
  },
  TIMEOUT,
);

test(
  "code blocks and selections reach beyond the loaded steps, into prompts and plans",
  async () => {
    const home = makeBrowserHistory({ env: { DISPLAY: "stand-in" } });
    for (const name of ["xclip", "pbcopy"]) installFakeProgram(home, name, { reads: true });
    const replies = Array.from({ length: 400 }, (_, n) => `Reply ${n}`);
    const paste = `${"noise\n".repeat(30)}${block("pasted")}${"\nnoise".repeat(30)}`;
    const plan = tool("ExitPlanMode", { plan: `# Plan\n\n${block("planned")}` });
    const rows = [prompt(paste), plan, replies.map((text) => reply(text)), reply(block("last")), reply("The end")];
    writeSession(home, rows, where(home, 3, 10));
    const pty = await browse(home, { ready: "3 here, 1 elsewhere" });
    const copy = async (keys, message) => {
      pty.type(keys);
      await pty.waitFor(message);
      pty.type("y");
      await pty.waitFor("Copied");
      return readProgramCalls(home).at(-1).input;
    };
    expect(await copy("\t{", "Code block 3 of 3")).toBe("last");
    expect(await copy("{", "Code block 2 of 3")).toBe("planned");
    expect(await copy("{", "Code block 1 of 3")).toBe("pasted");
    expect(await copy("}}Gvg", "Selecting lines")).toContain([...replies, "last", "The end"].join("\n\n"));
  },
  TIMEOUT,
);

test(
  "a fork that is made while its origin is read is named at once",
  async () => {
    const home = makeBrowserHistory();
    const pty = await browse(home);
    pty.type("\t>");
    await pty.waitFor("No session continues this one");
    const copied = { ...prompt("the tests are red"), forkedFrom: { sessionId: sessionId(1) } };
    writeSession(home, [copied, prompt("Try a mock"), reply("Done."), customTitle("A mock")], where(home, 3, 10));
    await pty.waitFor(/^ Fix red tests.*forked into A mock/s);
  },
  TIMEOUT,
);

test("a page's links, commits and incidents cross to another machine", async () => {
  const history = await openTestHistory(makeThread());
  const { session } = history.catalog.trees[0];
  const hits = new HitCache(new CompiledQuery("", history, NOW), () => history.catalog.trees);
  const built = runToCompletion(buildPage(session, { key: session.key, query: "", exact: false, around: "end" }, hits));
  const page = JSON.parse(JSON.stringify({ ...built, analysis: runToCompletion(analyzeSession(history, session)) }));
  expect(parseRemoteMessage({ type: "page", page })).toMatchObject({
    page: {
      links: [{ direction: -1, relation: "plan", row: { session: { id: sessionId(3) } }, step: 1 }],
      published: { commits: ["3f2a9c1"] },
      analysis: { incidents: [{ command: "git push --force origin main", high: true }] },
    },
  });
});
