import { expect, test } from "vitest";
import { goose } from "../../src/agents/goose.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

const readAll = ({ host }) => readRoot(goose, goose.roots(host)[0], host);

test("the database wins over a file, and the ledger over the totals", () => {
  const readings = readAll(makeHome({ fixture: "goose" }));
  expect(readings.map(({ known, usage }) => [known.id, known.title, usage.map(({ input }) => input)])).toEqual([
    ["20260302_1", "Clay weights", [100, 200]],
    ["20260302_2", undefined, [50]],
    ["20250601_090000", "Fluxes", []],
  ]);
});

test("the editor's command tells what it did, and every shape of response is read", () => {
  const [{ entries }] = readAll(makeHome({ fixture: "goose" }));
  expect(entries.flatMap(({ action }) => action ?? [])).toEqual(["read", "edit", "run", "plan"]);
  expect(entries.filter(({ type }) => type === "result").map(({ text, failed }) => [text, failed])).toEqual([
    ["tare()", false],
    ["Edited", false],
    ["no pytest", true],
  ]);
});

test("GOOSE_PATH_ROOT moves the sessions", () => {
  const home = makeHome({ env: { GOOSE_PATH_ROOT: "~/moved" } });
  home.write("moved/data/sessions/7.jsonl", [{ role: "user", content: [{ type: "text", text: "Hello" }] }]);
  expect(readAll(home)).toMatchObject([{ known: { id: "7", resumable: true }, entries: [{ text: "Hello" }] }]);
});
