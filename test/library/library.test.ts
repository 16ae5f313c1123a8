import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bash, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { makeHome, PROJECT } from "../support/home.ts";

const { openHistory, HistoryError } = createRequire(import.meta.url)(join(PROJECT, "dist/index.js"));
const SECRET = `ghp_${"aB3dE6gH9".repeat(4)}`;

async function open(home, options = {}) {
  const history = await openHistory({ home: home.path, env: home.env, cwd: home.path, ...options });
  onTestFinished(() => history.close());
  return history;
}

async function all(events) {
  const list = [];
  for await (const event of events) list.push(event);
  return list;
}

const ids = (sessions) => sessions.map(({ id }) => id);

function twoSessions() {
  const home = makeHome();
  writeSession(home, [prompt("fix the login"), bash("npm test", "token expired", { exitCode: 1 }), reply("Done")]);
  const later = { id: sessionId(2), cwd: "/work/site", at: "2026-03-05T10:00:00Z" };
  writeSession(home, [prompt(`deploy with ${SECRET}`), bash(`login ${SECRET}`, SECRET)], later);
  return home;
}

test("sessions are listed from every folder, filtered, and named", async () => {
  const history = await open(twoSessions());
  expect(ids(await history.sessions())).toEqual([sessionId(2), sessionId(1)]);
  for (const filters of [{ errored: true }, { dir: "/work/app" }, { until: "2026-03-02", agent: "claude" }])
    expect(ids(await history.sessions(filters))).toEqual([sessionId(1)]);
  expect(await history.sessions({ here: true })).toEqual([]);
  expect(await history.session("00000001")).toMatchObject({ title: "fix the login", project: "app", toolErrors: 1 });
  expect(await history.session("ffff")).toBeNull();
  await expect(history.session("0000")).rejects.toThrow(/ambiguous/);
});

test("find and search agree with the commands, and lead to their events", async () => {
  const home = twoSessions();
  const history = await open(home);
  const [found, matches] = await Promise.all([history.find("expired login"), history.search("log.n")]);
  const places = (rows) => rows.map(({ position, snippet, kind }) => ({ position, snippet, kind }));
  expect(ids(found.map(({ session }) => session))).toEqual([sessionId(1)]);
  expect(places(found.map(({ match }) => match))).toEqual(places(await home.json(["find", "expired", "login"])));
  expect(places(matches)).toEqual(places(await home.json(["search", "log.n", "-a"])));
  expect(await history.find("zebra")).toEqual([]);
  expect(await history.find("expirde", { loose: true })).toMatchObject([{ exact: false }]);

  const [{ session, eventNumber }] = await history.search("expired", { kind: "tool-output" });
  const events = await all(history.events(session, { from: eventNumber }));
  expect(events).toMatchObject([{ type: "result", failed: true, number: 2 }, { text: "Done" }]);
});

test("masked, no call shows or matches a secret", async () => {
  const home = twoSessions();
  const everything = async (history) =>
    JSON.stringify([await history.sessions(), await all(history.events(sessionId(2))), await history.find("deploy")]);
  expect(await everything(await open(home))).toContain(SECRET);
  const masked = await open(home, { mask: true });
  expect(await everything(masked)).not.toContain(SECRET.slice(8, 20));
  expect([await masked.search(SECRET.slice(8, 20)), await masked.find(SECRET.slice(8, 20))]).toEqual([[], []]);
});

test("a long session comes whole, and one that is edited meanwhile is refused", async () => {
  const home = makeHome();
  const write = (word) =>
    writeSession(
      home,
      Array.from({ length: 450 }, (_, n) => prompt(`${word} ${n}`)),
    );
  write("step");
  const history = await open(home);
  expect((await all(history.events(sessionId(1)))).map(({ number }) => number)).toEqual([...Array(450).keys()]);
  expect(await history.search("step")).toHaveLength(450);

  const events = history.events(sessionId(1));
  await events.next();
  write("rewritten");
  await history.refresh();
  await expect(all(events)).rejects.toThrow(/edited/);
});

test("it outlives the removal of its index and damage to it", async () => {
  const home = twoSessions();
  const cache = join(home.path, ".cache/ah");
  const history = await open(home);
  rmSync(cache, { recursive: true });
  expect(await history.sessions()).toHaveLength(2);
  await history.close();
  const index = readdirSync(cache).find((name) => name.endsWith(".db"));
  writeFileSync(join(cache, index), "noise".repeat(2000));
  expect(await (await open(home)).search("expired")).toHaveLength(1);
});

test("it reads an agent's database, and writes only to the cache", async () => {
  const home = makeHome({ fixture: "opencode" });
  const files = () => readdirSync(home.path, { recursive: true }).filter((name) => !name.startsWith(".cache"));
  const before = files();
  const history = await open(home);
  const listed = ids(await history.sessions());
  await history.close();
  expect(files()).toEqual(before);
  expect(listed.length).toBeGreaterThan(0);
  expect(listed).toEqual(ids(await home.json(["log", "-a"])));
});

test.runIf(process.platform === "linux")("after its process is killed, the next call starts another", async () => {
  const children = () => readFileSync(`/proc/thread-self/children`, "utf8").split(" ");
  const before = children();
  const history = await open(twoSessions());
  process.kill(Number(children().find((pid) => !before.includes(pid))), "SIGKILL");
  await expect(history.sessions()).rejects.toThrow(/SIGKILL/);
  expect(await history.sessions()).toHaveLength(2);
});

test("bad input is refused by name, and closing rejects what is under way", async () => {
  const home = twoSessions();
  await expect(open(home, { masked: true })).rejects.toThrow("no option 'masked'");
  await expect(open(home, { home: join(home.path, "gone") })).rejects.toThrow("not a folder");
  const history = await open(home);
  await expect(history.sessions({ agnet: "claude" })).rejects.toThrow(/'agnet'.*agent/);
  await expect(history.find("x", { maxResults: -1 })).rejects.toThrow("for maxResults");
  await expect(history.sessions({ since: "1d", until: "3d" })).rejects.toThrow(/^since 1d is not before until 3d/);
  await expect(history.sessions({ since: "--soon" })).rejects.toThrow("'--soon'");
  await expect(history.search("(")).rejects.toThrow(HistoryError);
  await expect(history.search(/x/)).rejects.toThrow("must be a string");
  await expect(all(history.events("ffff"))).rejects.toThrow("No session");

  const underWay = expect(history.sessions()).rejects.toThrow("closed");
  await history.close();
  await underWay;
  await expect(history.refresh()).rejects.toThrow("closed");
});
