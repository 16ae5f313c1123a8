import { readFileSync, renameSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { TrackedFs } from "../../src/agents/shared/tracked-fs.ts";
import { vibe } from "../../src/agents/vibe.ts";
import { filterByType } from "../support/entries.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";
import { listFilesUnder } from "../support/vault.ts";

const read = (id, home = makeHome({ fixture: "vibe" })) =>
  readRoot(vibe, `${home.path}/.vibe`, home.host).find(({ known }) => known.id === id);

test("errors, edits and subagents are tied to their calls", () => {
  const session = read("aaaaaaaa-1");
  expect(filterByType(session, "result")).toMatchObject([
    { failed: true, exitCode: 2 },
    { failed: false },
    { childId: "cccccccc-1" },
    {},
  ]);
  expect(filterByType(session, "call")[1].changes).toEqual([
    { path: "/work/kiln/ramp.c", kind: "update", diff: "@@\n-90\n+60" },
  ]);
  expect(read("cccccccc-1").known.parentId).toBe("aaaaaaaa-1");
});

test("a continuation is no subagent, and inherits the messages that it copied", () => {
  const { known, entries } = read("bbbbbbbb-1");
  expect([known.forkedFrom, known.parentId]).toEqual(["aaaaaaaa-1", undefined]);
  expect(entries.map(({ inherited }) => inherited)).toEqual([true, undefined, undefined]);
});

test("save_dir moves the sessions", () => {
  const home = makeHome({ fixture: "vibe" });
  renameSync(`${home.path}/.vibe/logs/session`, `${home.path}/moved`);
  home.write(".vibe/config.toml", '\uFEFF[session_logging]\r\nsave_dir = "~/moved"\r\n');
  expect(read("aaaaaaaa-1", home).source.path).toContain("/moved/");
});

describe("the unified store", () => {
  const STORE = ".vibe/logs/session/unified/dddddddd-4";

  test("the journal is replayed over the saved history", () => {
    const session = read("dddddddd-4");
    expect(filterByType(session, "prompt").map(({ text }) => text)).toEqual([
      "Stack the kiln shelves",
      "Make it three rows",
    ]);
    expect(filterByType(session, "result")).toMatchObject([
      { failed: true, exitCode: 2, text: "no such target" },
      { childId: "child-5" },
      { failed: false },
      { failed: true, cause: "refused" },
    ]);
    expect(filterByType(session, "call")[2].changes).toMatchObject([
      { path: "/work/kiln/shelf.py", diff: "@@\n-rows = 2\n+rows = 3" },
    ]);
    expect(session).toMatchObject({
      known: { title: "Kiln shelves" },
      usage: [{ input: 60, cacheRead: 40, output: 9 }],
    });
  });

  test("a parent makes a subagent or a fork", () => {
    expect(read("child-5")).toMatchObject({ known: { parentId: "dddddddd-4" }, entries: [{ notice: "task" }, {}] });
    const fork = read("ffffffff-6");
    expect(fork.known.forkedFrom).toBe("dddddddd-4");
    expect(filterByType(fork, "prompt").map(({ inherited }) => inherited)).toEqual([true, undefined]);
  });

  test("a store of a later format is reported", async () => {
    const home = makeHome({ fixture: "vibe" });
    home.write(`${STORE}/CURRENT`, [{ store_format: "mistral.vibe.unified-session-store/v2" }]);
    expect((await home.run(["doctor"])).stdout).toContain("unknown format");
  });

  test("a session that is open holds a lease", () => {
    const home = makeHome();
    home.write(".vibe/logs/session/active/a.lock.json", [{ session_id: "a", process_id: process.pid }]);
    home.write(".vibe/logs/session/active/b.lock.json", [{ session_id: "b", process_id: 2 ** 30 }]);
    expect(vibe.live(`${home.path}/.vibe`, new TrackedFs(), home.host)).toMatchObject([{ id: "a" }]);
  });

  test("restoring puts back every file of the newest generation", async () => {
    const home = makeHome({ fixture: "vibe" });
    const store = `${home.path}/${STORE}`;
    await home.run(["sync"]);
    renameSync(`${store}/generations/0000000000000001`, `${store}/generations/0000000000000002`);
    home.write(`${STORE}/CURRENT`, readFileSync(`${store}/CURRENT`, "utf8").replace("0001", "0002"));
    const entry = { id: "a9", type: "message", role: "assistant", content: [{ type: "text", text: "Fired." }] };
    const delta = [{ op: "append_entry", entry }];
    home.append(`${STORE}/journal/0000000000000002.jsonl`, [{ type: "projection_delta", payload: { delta } }]);
    await home.run(["sync"]);
    const readFiles = () =>
      listFilesUnder(store)
        .sort()
        .map((path) => [path, readFileSync(path, "utf8")]);
    const before = readFiles();
    rmSync(store, { recursive: true });
    expect(await home.json(["vault", "inspect", "dddddddd-4"])).toHaveLength(1);
    await home.run(["vault", "restore", "dddddddd-4"]);
    expect(readFiles()).toEqual(before);
  });
});
