import { readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { bash, edit, prompt, reply, sessionId, writeSession } from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";

const KEY = `ghp_${"a1B2c3".repeat(6)}`;
const on = (day) => ({ timestamp: `2026-03-0${day}T10:00:00Z` });

/** A repository with a worktree inside it, and another project. No git is on the `PATH`. */
function makeShop() {
  const home = makeHome();
  const shop = home.folder("shop");
  const tree = home.folder("shop/trees/tax");
  home.write("shop/.git/HEAD", "ref: refs/heads/main\n");
  home.write("shop/.git/worktrees/tax/HEAD", "ref: refs/heads/tax\n");
  home.write("shop/.git/worktrees/tax/commondir", "../..\n");
  home.write("shop/trees/tax/.git", `gitdir: ${shop}/.git/worktrees/tax\n`);
  const write = (n, cwd, day, rows, more = {}) =>
    writeSession(home, rows, { id: sessionId(n), cwd, at: on(day).timestamp, ...more });
  write(1, shop, 1, [
    ...[prompt("Fix the cart"), edit(`${shop}/cart.js`, "a", "b"), bash(`login ${KEY}`), reply("Fixed")],
    ...[prompt(`Deploy with ${KEY}`, on(5)), reply("Deployed", on(5))],
  ]);
  write(2, tree, 4, [prompt("Add tax"), reply("Added")], { gitBranch: "tax" });
  write(3, home.folder("shop/src"), 3, [prompt("Tidy"), reply("Tidied")]);
  write(4, shop, 2, [prompt("Start"), reply("Started")]);
  write(5, home.folder("blog"), 1, [prompt("Write a post"), reply("Written")]);
  return { ...home, shop, tree };
}

test("digest, context and show --budget mask secrets unless told not to", async () => {
  const { run, shop } = makeShop();
  for (const line of [
    "digest",
    "digest --since 2026-03-01 --json",
    "context --full",
    "show --budget 900 --with tools",
  ]) {
    const masked = await run(line.split(" "), { cwd: shop });
    const plain = await run([...line.split(" "), "--no-redact"], { cwd: shop });
    expect(plain.stdout).toContain(KEY);
    expect(masked.stdout).toBe(plain.stdout.replaceAll(KEY, "[redacted]"));
  }
});

test("a digest's positions lead to show --at, and its text keeps the budget", async () => {
  const { run, json } = makeShop();
  const [digest] = await json(["digest", "00000001"]);
  expect(digest).toMatchObject({ state: "done", conclusion: "Deployed", files: [{ added: 1, removed: 1 }] });
  expect((await run(["show", digest.path, "--at", digest.commands[0].position, "-C", "0"])).stdout).toContain("login");
  const { stdout } = await run(["digest", "00000001", "--budget", "200"], { stripFinalNewline: false });
  expect(stdout.length).toBeLessThanOrEqual(200);
  expect(stdout).toContain("Fix the cart");
});

test("a period has each day's own work, also of a session that went on later", async () => {
  const { run, json, shop } = makeShop();
  const [{ days }] = await json(["digest", "--since", "2026-03-01", "--until", "2026-03-02"]);
  const rows = days.flatMap(({ day, projects }) =>
    projects.flatMap(({ project, sessions }) => sessions.map((s) => [day, project, s.asked, s.last_reply, s.files])),
  );
  expect(rows).toEqual([
    ["2026-03-01", "blog", ["Write a post"], "Written", []],
    ["2026-03-01", "shop", ["Fix the cart"], "Fixed", [`${shop}/cart.js`]],
    ["2026-03-02", "shop", ["Start"], "Started", []],
  ]);
  expect(await run(["digest", "--since", "2026-04-01"])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("No sessions found in this period."),
  });
});

test("context covers the repository, or one worktree", async () => {
  const { run, json, shop, tree } = makeShop();
  const titles = async (cwd, ...args) => {
    const [{ recent, older }] = await json(["context", ...args], { cwd });
    return [recent, older].map((list) => list.map(({ title, branch }) => `${title}@${branch}`).join());
  };
  expect(await titles(tree)).toEqual(["Fix the cart@main,Add tax@tax,Tidy@main", "Start@main"]);
  expect(await titles(tree, "--worktree")).toEqual(["Add tax@tax", ""]);
  expect(await titles(shop, "--worktree", "-n", "2")).toEqual(["Fix the cart@main,Tidy@main", ""]);
  const { stdout } = await run(["context", "--budget", "450"], { cwd: shop });
  expect(stdout).toContain("Last asked: Deploy with [redacted]\n\nLast reply:\n> Deployed");
});

test("outside a repository, context says so", async () => {
  const { run } = makeShop();
  expect((await run(["context", "-d", "blog"])).stdout).toMatch(/~\/blog is not in a git repository.*Write a post/s);
  expect((await run(["context", "--worktree"])).stderr).toContain("~ is not in a git repository");
  expect((await run(["context", "-d", "nowhere"])).stderr).toContain("There is no folder ~/nowhere.");
});

test("context --out writes a private file, and replaces only its own", async () => {
  const { run, write, shop } = makeShop();
  const out = (name, ...args) => run(["context", "--out", name, ...args], { cwd: shop });
  await out("c.md", "--full");
  expect((await out("c.md")).stdout).toBe("Wrote c.md");
  expect(readFileSync(`${shop}/c.md`, "utf8")).toBe(`${(await out("-")).stdout}\n`);
  expect(statSync(`${shop}/c.md`).mode & 0o777).toBe(0o600);
  const notes = write("shop/notes.md", "mine");
  expect((await out(notes)).stderr).toContain("it holds something else");
  expect(readFileSync(notes, "utf8")).toBe("mine");
});

test("show --tail and --budget keep the end, and --head the start", async () => {
  const { run } = makeShop();
  const show = (line) => run(["show", "00000001", ...line.split(" ")]);
  expect((await show("--tail 2")).stdout).toBe(`>>> Deploy with ${KEY}\n\nDeployed`);
  expect((await show("--budget 30")).stdout).toBe("Deployed");
  expect((await show("--head 9 --budget 30")).stdout).toBe(">>> Fix the cart");
  expect((await show("--head 1 --tail 1")).stderr).toContain("--head cannot be combined with --tail");
});

test("digest and handoff list what the shell and an unlinked subagent changed", async () => {
  const home = makeHome();
  const options = { id: sessionId(1), cwd: "/work/shop" };
  const lines = [bash("sed -i s/a/b/ a.js > /tmp/log; rm old.js"), bash("rm kept.js", "denied", { exitCode: 1 })];
  writeSession(home, [prompt("Go"), ...lines, reply("Done")], options);
  writeSession(home, [prompt("Help"), bash("echo x >> sub.js"), reply("Done")], { ...options, agentId: "a1" });
  const [digest] = await home.json(["digest", "00000001"]);
  const [handoff] = await home.json(["handoff", "00000001", "--to", "codex"]);
  for (const text of [digest.markdown, handoff.package]) {
    const listed = /## (?:Files changed|Changed files)\n([^#]*)/.exec(text)[1].match(/^- .*/gm);
    expect(listed.sort()).toEqual(["- `a.js`", "- `old.js` (deleted)", "- `sub.js`"]);
  }
});
