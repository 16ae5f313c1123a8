import { expect, test } from "vitest";
import { odysseus } from "../../src/agents/odysseus.ts";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

const readAll = ({ host }) => readRoot(odysseus, odysseus.roots(host)[0], host);

test("blocks are told from pasted JSON, and totals that are zero from true ones", () => {
  const [gauge, pasted] = readAll(makeHome({ fixture: "odysseus" }));
  expect(gauge.entries.find(({ type }) => type === "prompt")).toMatchObject({ text: "Read this gauge", images: 1 });
  expect(gauge.entries.at(-1).text).toBe("It shows 900.");
  expect(gauge.entries.flatMap(({ failed }) => failed ?? [])).toEqual([true, false, false]);
  expect(pasted.entries[0].text).toBe('[{"type":"cone","number":6}]');
  expect([gauge, pasted].map(({ usage }) => usage[0].input)).toEqual([500, 30]);
});

test("times are UTC in any zone, and the raw records leave out the headers", async () => {
  const home = makeHome({ fixture: "odysseus", env: { TZ: "Asia/Tokyo" } });
  const path = `${home.path}/.odysseus/data/app.db/a1`;
  expect((await home.run(["log", "-a", "-o", "modified_at", "--json"])).stdout).toMatch(/2026-03-02(.18:00|T09:00.*Z)/);
  const { stdout } = await home.run(["show", "--raw", path]);
  expect(stdout).toContain("Gauge");
  expect(stdout).not.toContain("Authorization");
});

test("an edit that keeps a message's length is noticed", async () => {
  const home = makeHome({ fixture: "odysseus" });
  await home.run(["sync"]);
  const db = openDatabase(`${home.path}/.odysseus/data/app.db`, {});
  db.exec("UPDATE chat_messages SET content = replace(content, '900', '950')").close();
  expect((await home.run(["sync"])).stdout).toMatch(/^Read 1 file\./);
});

test("a named database that is missing is reported", async () => {
  const { stdout } = await makeHome({ env: { AH_ODYSSEUS_DB: "~/typo.db" } }).run(["sync"]);
  expect(stdout).toContain("typo.db: no such file; set AH_ODYSSEUS_DB");
});

const PLACES = ["~/.odysseus/data/app.db", "~/.odysseus/data", "~/.odysseus"];

test.each(PLACES)("%s names the database, in the variable or the settings, and it is read once", async (place) => {
  const home = makeHome({ fixture: "odysseus", env: { ODYSSEUS_DATA_DIR: "~/elsewhere" } });
  const count = async (env) => (await home.json(["log", "-a"], { env })).length;
  expect(await count({ AH_ODYSSEUS_DB: place })).toBe(2);
  home.write(".ahrc", `[agents.odysseus]\nhomes = ["${place}"]\n`);
  expect(await count({})).toBe(2);
  for (const other of PLACES) expect(await count({ AH_ODYSSEUS_DB: other })).toBe(2);
});
