import { readdirSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { BUSY, readDatabase } from "../../../src/agents/shared/database.ts";
import { TrackedFs } from "../../../src/agents/shared/tracked-fs.ts";
import { openDatabase } from "../../../src/runtime/sqlite.ts";
import { isDamageError } from "../../../src/store/database.ts";
import { makeHome } from "../../support/home.ts";

function make(mode) {
  const folder = makeHome().folder("odd ?#% name");
  const path = `${folder}/app.db`;
  const db = openDatabase(path, {});
  onTestFinished(() => db.close());
  db.exec(`PRAGMA journal_mode = ${mode}; CREATE TABLE notes (text); INSERT INTO notes VALUES ('one')`);
  return { folder, path, db };
}

const notes = (path) =>
  readDatabase(path, (tables) => Array.from(tables.queryRows("SELECT text FROM notes"), (row) => row.text));

test("rows that are still in the log are seen", () => {
  expect(notes(make("WAL").path)).toEqual(["one"]);
});

// A UNC path starts in this way. In a URL, its first name would be taken for a host.
test.runIf(process.platform !== "win32")("a path that starts with two separators is opened", () => {
  expect(notes(`/${make("WAL").path}`)).toEqual(["one"]);
});

test("a database that was closed cleanly is read without a file being made beside it", () => {
  const { folder, path, db } = make("WAL");
  db.close();
  expect(notes(path)).toEqual(["one"]);
  expect(readdirSync(folder)).toEqual(["app.db"]);
});

test("it is opened again only after a change, and while it is locked the earlier listing stands", () => {
  const { path, db } = make("DELETE");
  let [saved, opened] = [undefined, 0];
  const list = () => {
    const disk = new TrackedFs(() => saved);
    const found = disk.remember(path, () => ++opened && notes(path));
    saved = disk.notes ?? saved;
    return [found, disk.failures.map(({ reason }) => reason), opened];
  };
  expect([list(), list()]).toEqual(Array(2).fill([["one"], [], 1]));
  db.exec("INSERT INTO notes VALUES (zeroblob(9000)); UPDATE notes SET text = 'two' WHERE rowid = 2; BEGIN EXCLUSIVE");
  expect(list()).toEqual([["one"], [BUSY], 2]);
  db.exec("COMMIT");
  expect(list()).toEqual([["one", "two"], [], 3]);
});

test("damage to it is not taken for damage to our index", () => {
  const path = makeHome().write("app.db", "noise ".repeat(999));
  expect(() => notes(path)).toThrow(
    expect.toSatisfy((error) => !isDamageError(error) && /not a database/.test(error.message)),
  );
});
