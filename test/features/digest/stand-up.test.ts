import { expect, test } from "vitest";
import {
  bash,
  call,
  customTitle,
  edit,
  getSessionFile,
  linkRows,
  prompt,
  reply,
  sessionId,
  tool,
  writeSession,
} from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";

const KEY = `ghp_${"a1B2c3".repeat(6)}`;
const PR = "https://github.com/acme/shop/pull/412";
const commit = (branch, hash, subject) => bash("git commit", `[${branch} ${hash}] ${subject}\n 1 file changed`);

function makeWeek() {
  const home = makeHome();
  const cwd = home.folder("shop");
  const place = (n, gitBranch) => ({ id: sessionId(n), cwd, gitBranch, at: `2026-03-02T1${n}:00:00Z` });
  const write = (n, branch, rows) => writeSession(home, rows, place(n, branch));
  const before = { timestamp: "2026-02-20T10:00:00Z" };
  write(1, "main", [
    prompt("ok, go on"),
    bash("git commit", "[refunds 0000aaa] Last month's work", before),
    commit("refunds", "1111aaa", "Add partial refunds"),
    commit("refunds", "2222aaa", "Add partial refunds"),
    commit("refunds", "3333aaa", "fixup! Add partial refunds"),
    commit("refunds", "4444aaa", `Rotate ${KEY}`),
    bash(`gh pr create --title "Refund part of an order" --body x`, PR),
    reply("Opened"),
  ]);
  const todos = [{ content: "Expire entries", status: "pending" }];
  write(2, "tides", [
    prompt("Cache the tides"),
    edit(`${cwd}/tides.ts`, "a", "b"),
    tool("TodoWrite", { todos }),
    reply("Paused"),
  ]);
  write(3, "ledger", [prompt("Move the ledger"), call("p", "ExitPlanMode", { plan: "# Move it" })]);
  const asked = linkRows(
    [prompt("Why is search slow?"), reply("Looking"), prompt("[Request interrupted by user]")],
    place(4, "main"),
  );
  home.write(getSessionFile(place(4, "main")), asked);
  const inherited = asked.map((row) => ({
    ...row,
    sessionId: sessionId(5),
    forkedFrom: { sessionId: sessionId(4), messageUuid: row.uuid },
  }));
  const answer = "## Result\n\nThe **index** on orders is never used by the query. Add one.";
  const own = linkRows(
    [prompt("Go on", { parentUuid: asked.at(-1).uuid }), reply(answer), customTitle("Slow search")],
    place(5, "main"),
  );
  home.write(getSessionFile(place(5, "main")), [...inherited, ...own]);
  write(6, "main", [prompt("Never mind this"), prompt("[Request interrupted by user]")]);
  return home;
}

test("a period reads as a stand-up, in which a thread counts once", async () => {
  const { stdout } = await makeWeek().run(["digest", "--since", "2026-03-02"]);
  expect(stdout.split("\n").filter(Boolean)).toEqual([
    "# Stand-up, 2026-03-02",
    "2 done, 1 in progress, 1 blocked · 2 commits · 1 pull request",
    "## Done",
    "### shop · `main`",
    "- Slow search",
    "  - The index on orders is never used by the query.",
    "### shop · `refunds`",
    "- Refund part of an order",
    `  - PR: ${PR}`,
    "  - Add partial refunds (`2222aaa`)",
    "  - Rotate [redacted] (`4444aaa`)",
    "## In progress",
    "### shop · `tides`",
    "- Cache the tides — to do: Expire entries",
    "  - Changed `tides.ts`",
    "## Blocked",
    "### shop · `ledger`",
    "- Move the ledger — waiting for approval: its plan",
    "Not listed: 1 automated or abandoned session with no changes.",
  ]);
});

test("a commit that repeats its thread's title but for case and quotes shares its line", async () => {
  const { run } = makeWeek();
  await run(["mark", sessionId(1), "--name", "add `partial` refunds"]);
  const { stdout } = await run(["digest", "--since", "2026-03-02"]);
  expect(stdout.match(/.*partial.*`2222aaa`.*/g)).toEqual(["- add `partial` refunds (`2222aaa`)"]);
});

test("the data has threads beside the days, and a model gets ids but no hidden session", async () => {
  const { json, run } = makeWeek();
  const [data] = await json(["digest", "--since", "2026-03-02"]);
  expect(data).toMatchObject({
    sessions: 6,
    projects: 1,
    days: [{ day: "2026-03-02", projects: [{ project: "shop" }] }],
  });
  expect(data.days[0].projects[0].sessions).toHaveLength(6);
  expect(data.threads.at(-1)).toMatchObject({
    thread_id: sessionId(4),
    status: "done",
    sessions: [{ id: sessionId(4) }, { id: sessionId(5) }],
  });
  await run(["mark", sessionId(1), "--hide"]);
  const { stdout } = await run(["digest", "--since", "2026-03-02"], { env: { AI_AGENT: "1" } });
  expect(stdout).toContain("- Slow search (claude:00000005)");
  expect(stdout).not.toMatch(/refund|commit/i);
});

test("a thread that went on after the period was in progress", async () => {
  const [{ threads }] = await makeWeek().json(["digest", "--since", "2026-03-02 13:30", "--until", "2026-03-02 14:30"]);
  expect(threads).toMatchObject([{ status: "in_progress", reason: "continued later" }]);
});
