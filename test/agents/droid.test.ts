import { expect, test } from "vitest";
import { droid } from "../../src/agents/droid.ts";
import { filterByType } from "../support/entries.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

const read = (id, home = makeHome({ fixture: "droid" })) =>
  readRoot(droid, `${home.path}/.factory`, home.host).find(({ known }) => known.id === id);

test("reminders and mentioned files are not typed, and an unflagged error fails", () => {
  const session = read("d1");
  expect(filterByType(session, "prompt")).toMatchObject([{ text: "Slow the kiln ramp" }]);
  expect(filterByType(session, "result")).toMatchObject([
    { failed: true, exitCode: 2 },
    { failed: false },
    { childId: "d2" },
  ]);
  expect(filterByType(session, "call")[1].plan.steps).toEqual([
    { text: "Measure", status: "done" },
    { text: "Slow the ramp", status: "active" },
  ]);
  expect(session.usage).toMatchObject([{ input: 5, output: 7 }]);
  expect(read("d2")).toMatchObject({ known: { parentId: "d1" }, entries: [{ notice: "task" }, { type: "reply" }] });
});

test("a change to the settings file alone is noticed", () => {
  const home = makeHome({ fixture: "droid" });
  const before = read("d1", home).source.fingerprint;
  home.write(".factory/sessions/-work-kiln/d1.settings.json", "{}");
  expect(read("d1", home).source.fingerprint).not.toBe(before);
});

test("FACTORY_HOME_OVERRIDE moves its home, and FACTORY_DIR only adds a folder to read", async () => {
  const { host, path } = makeHome({ env: { FACTORY_HOME_OVERRIDE: "~/work", FACTORY_DIR: "~/old" } });
  expect(droid.roots(host)).toEqual([`${path}/work/.factory`, `${path}/old`]);
  expect(droid.profile(`${path}/work/.factory`, host)).toEqual({ FACTORY_HOME_OVERRIDE: `${path}/work` });
  expect(droid.profile(`${path}/.factory`, host)).toEqual({ FACTORY_HOME_OVERRIDE: null });
  const wirings = await droid.setupTargets(droid.instructions.homes(host), host);
  expect(wirings.map(({ servers }) => servers.file)).toEqual([`${path}/work/.factory/mcp.json`]);
});
