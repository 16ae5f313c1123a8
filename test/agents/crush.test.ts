import { expect, test } from "vitest";
import { crush } from "../../src/agents/crush.ts";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

const readAll = ({ host }) => readRoot(crush, crush.roots(host)[0], host);

test("a database that two folders share is read once, as its project's, without title requests", () => {
  const home = makeHome({ fixture: "crush" });
  expect(readAll(home).map(({ known }) => [known.id, known.cwd, known.parentId])).toEqual([
    ["s1", `${home.path}/kiln`, undefined],
    ["m1$$c3", `${home.path}/kiln`, "s1"],
  ]);
});

test("only a command fails by its exit code, and the last request's tokens are no total", () => {
  const home = makeHome({ fixture: "crush" });
  const [{ entries, usage }] = readAll(home);
  expect(entries.find(({ action }) => action === "write").files).toEqual([`${home.path}/kiln/log.go`]);
  expect(entries.filter(({ type }) => type === "result")).toMatchObject([
    { failed: false },
    { failed: true, exitCode: 1 },
    { childId: "m1$$c3" },
  ]);
  expect(usage).toMatchObject([{ input: null, costUsd: 0.5 }]);
});

test("a prompt that is only an image counts", () => {
  const home = makeHome({ fixture: "crush" });
  const parts = JSON.stringify([{ type: "binary", data: { MIMEType: "image/png" } }]);
  const db = openDatabase(`${home.path}/kiln/.crush/crush.db`, {});
  db.prepare("INSERT INTO messages VALUES ('m10', 's1', 'user', ?, '', 1772442100, 0)").run(parts);
  db.close();
  expect(readAll(home)[0].entries.at(-1)).toMatchObject({ type: "prompt", text: "", images: 1 });
});
