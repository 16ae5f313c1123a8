import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { vibe } from "../../src/agents/vibe.ts";
import { ofType } from "../support/entries.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

const read = (id, home = makeHome({ fixture: "vibe" })) =>
  readRoot(vibe, `${home.path}/.vibe`, home.host).find(({ known }) => known.id === id);

test("errors, edits and subagents are tied to their calls", () => {
  const session = read("aaaaaaaa-1");
  expect(ofType(session, "result")).toMatchObject([
    { failed: true, exitCode: 2 },
    { failed: false },
    { childId: "cccccccc-1" },
    {},
  ]);
  expect(ofType(session, "call")[1].changes).toEqual([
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
