import { expect, test } from "vitest";
import { buildFirstPage } from "../../src/browser/engine/first-page.ts";
import { QueryCoordinator } from "../../src/browser/engine/query-coordinator.ts";
import { getVaultFolder } from "../../src/config/context.ts";
import { History } from "../../src/search/history.ts";
import { setMarks } from "../../src/vault/marks.ts";
import { createInitialRequest, type Listing } from "../../src/view/protocol.ts";
import { CWD, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { getSessionNumber, NOW, openTestHistory } from "../support/history.ts";
import { makeHome } from "../support/home.ts";

function wholeListing(history: History): Promise<Listing> {
  return new Promise((resolve, reject) => {
    const send = (message) => message.type === "listing" && message.listing.done && resolve(message.listing);
    new QueryCoordinator(history, { send, onValues() {}, onDamage: reject }).requestList(createInitialRequest(""));
  });
}

test("a large history's first rows are those of its whole list, which follows", async () => {
  const home = makeHome();
  const cwd = home.folder("shop");
  for (let n = 1; n <= 1000; n++) {
    const at = new Date(NOW - n * 3_600_000).toISOString();
    writeSession(home, [prompt(`Task ${n}`), reply("Done")], { id: sessionId(n), at, cwd: n % 400 ? CWD : cwd });
    // All at once would start threads, which only the built program has.
    if (n === 500) await openTestHistory(home);
  }
  const { context, index, catalog } = await openTestHistory(home, { cwd });
  await setMarks(getVaultFolder(context), new Map([[catalog.sessions[899].key, { pinned: true }]]));
  await setMarks(getVaultFolder(context), new Map([[catalog.sessions[1].key, { hidden: true }]]));

  const history = new History(context, index);
  expect(buildFirstPage(history, createInitialRequest("task"))).toBeNull();
  const firstPage = buildFirstPage(history, createInitialRequest(""));
  expect(firstPage).toMatchObject({ settled: false, done: false });
  expect(firstPage?.rows.slice(0, 5).map(getSessionNumber)).toEqual([900, 400, 800, 1, 3]);
  const whole = await wholeListing(history);
  expect(whole.rows).toEqual(firstPage?.rows);
  expect(whole.counts).toMatchObject({ here: 2, elsewhere: 997, hidden: 1 });
}, 60_000);
