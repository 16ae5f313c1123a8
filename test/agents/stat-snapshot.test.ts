import { appendFileSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { AGENTS } from "../../src/agents/registry.ts";
import { listRootSources } from "../../src/agents/root-sources.ts";
import { listAgentRoots } from "../../src/agents/roots.ts";
import { isSnapshotCurrent } from "../../src/agents/shared/stat-snapshot.ts";
import { TrackedFs } from "../../src/agents/shared/tracked-fs.ts";
import { loadSettings } from "../../src/config/load-settings.ts";
import { runToCompletion } from "../../src/model/resumable.ts";
import { makeHome } from "../support/home.ts";
import { listFilesUnder } from "../support/vault.ts";

/** Longer than a step of the file system's clock. */
const TICK_MS = 12;

test.each(AGENTS.map(({ id }) => id))("%s: no file changes a listing without changing its sightings", async (agent) => {
  const home = makeHome({ fixture: agent });
  const roots = listAgentRoots({ agent }, home.host, await loadSettings(home.host));
  const list = (disk = new TrackedFs()) => JSON.stringify(roots.map((root) => listRootSources(root, disk)));
  const files = listFilesUnder(home.path);
  let noticed = 0;
  for (const change of [(path) => appendFileSync(path, "\n"), (path) => rmSync(path)]) {
    for (const path of files) {
      // Opening a database makes files beside it, which the next listing must not take for the change.
      list();
      const disk = new TrackedFs();
      const before = list(disk);
      await sleep(TICK_MS);
      change(path);
      if (runToCompletion(isSnapshotCurrent(disk.snapshot.saved))) expect(list(), path).toBe(before);
      else noticed += 1;
    }
  }
  expect(noticed).toBeGreaterThan(0);
});
