import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listRoots } from "../../src/agents/roots.ts";
import { loadSettings } from "../../src/config/load-settings.ts";
import { Index } from "../../src/store/database.ts";
import { readKnownSources } from "../../src/store/sources.ts";
import { purgeIndex } from "../../src/sync/purge.ts";
import { prompt, sessionId, writeSession } from "../support/claude-rows.ts";
import { makeHome } from "../support/home.ts";
import { findFilesContaining, listFilesUnder } from "../support/vault.ts";

test("on Windows the index is purged in place, and a connection that is open goes on working", async () => {
  const home = makeHome();
  home.write(".ahrc", "[vault]\nenabled = false\n");
  home.folder(".local/share/ah");
  writeSession(home, [prompt("another matter")], { id: sessionId(2) });
  await home.run(["sync"]);
  const path = listFilesUnder(join(home.path, ".cache/ah")).find((file) => file.endsWith(".db"));
  const other = new Index(path);
  const root = listRoots(home.host, await loadSettings(home.host)).find(({ agent }) => agent === "claude");
  const before = [...readKnownSources(other, root).keys()];
  writeSession(home, [prompt("secret numbat")]);
  await home.run(["sync"]);
  home.write(".cache/ah/index-0123456789.db", "numbat");
  const keys = [...readKnownSources(other, root).keys()].filter((key) => !before.includes(key));
  const removal = { forgotten: keys.map((key) => ({ agent: "claude", root: root.path, key })), current: [root] };
  const { ino } = statSync(path);

  expect(await purgeIndex(path, { ...root.host, platform: "win32" }, removal)).toBe(true);
  expect([statSync(path).ino, other.queryColumn("SELECT title FROM sessions")]).toEqual([ino, ["another matter"]]);
  expect(findFilesContaining(home, "numbat")).toEqual([]);
  other.close();
});
