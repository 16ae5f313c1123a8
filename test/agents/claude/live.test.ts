import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claude } from "../../../src/agents/claude.ts";
import { TrackedFs } from "../../../src/agents/shared/tracked-fs.ts";
import { makeHome } from "../../support/home.ts";

const STATUS = { pid: process.pid, sessionId: "s1", status: "idle", startedAt: 1772359200000 };

function liveWith(content, name = `${process.pid}.json`) {
  const home = makeHome();
  home.write(
    `.claude/sessions/${name}`,
    typeof content === "string" ? content : JSON.stringify({ ...STATUS, ...content }),
  );
  return claude.live(join(home.path, ".claude"), new TrackedFs());
}

test.each([
  [{ status: "idle" }, { state: "idle", since: STATUS.startedAt }],
  [
    { status: "busy", updatedAt: 1772359260000 },
    { state: "working", since: 1772359260000 },
  ],
  [{ status: "waiting", waitingFor: "permission prompt" }, { state: "waiting" }],
  [{ status: undefined }, { state: "loaded" }],
])("a living process with %j", (status, want) => {
  expect(liveWith(status)).toMatchObject([{ id: "s1", pid: process.pid, ...want }]);
});

test("a file that outlived its process is no running session", () => {
  expect(liveWith({ pid: spawnSync(process.execPath, ["-e", ""]).pid })).toEqual([]);
});

test.runIf(process.platform === "linux")("a later process with the same number is no running session", () => {
  expect(liveWith({ procStart: "1" })).toEqual([]);
});

test.each([[{ pid: "1" }], [{ pid: 0 }], [{ sessionId: 7 }], ['{"pid":'], [""], ["null"]])(
  "%j is passed over",
  (status) => {
    expect(liveWith(status)).toEqual([]);
  },
);

test("the key file beside a status is left alone", () => {
  expect(liveWith({}, `${process.pid}.key`)).toEqual([]);
});
