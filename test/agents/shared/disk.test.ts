import { execFileSync } from "node:child_process";
import { symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { TrackedFs } from "../../../src/agents/shared/tracked-fs.ts";
import { makeHome } from "../../support/home.ts";

test.each(["missing", "file/below"])("%s is empty, and no failure", (name) => {
  const [home, disk] = [makeHome(), new TrackedFs()];
  home.write("file", "");
  const path = join(home.path, name);
  expect([disk.list(path), disk.file(path), disk.text(path)]).toEqual([[], undefined, undefined]);
  expect(disk).toMatchObject({ failures: [], folders: [] });
});

test("what cannot be read is noted with its path", () => {
  const [home, disk] = [makeHome(), new TrackedFs()];
  const path = join(home.path, "loop");
  symlinkSync(path, path);
  expect(disk.list(path)).toEqual([]);
  expect(disk.failures).toEqual([{ path, reason: expect.stringContaining("link") }]);
});

test.skipIf(process.platform === "win32")("a pipe is never opened", () => {
  const [path, disk] = [join(makeHome().path, "pipe"), new TrackedFs()];
  execFileSync("mkfifo", [path]);
  expect(disk.text(path)).toBeUndefined();
  expect(disk.failures).toEqual([{ path, reason: "not a regular file" }]);
});

test("a walk follows links, ends at its depth and remembers its folders", () => {
  const [home, disk] = [makeHome(), new TrackedFs()];
  const top = home.folder("top");
  home.write("top/a", "");
  symlinkSync(top, join(top, "loop"));
  symlinkSync(home.folder("elsewhere"), join(top, "again"));
  home.write("elsewhere/a", "");
  home.write("elsewhere/below/b", "");
  expect(
    disk
      .walk(top, 1)
      .map((item) => item.path)
      .sort(),
  ).toEqual([join(top, "a"), join(top, "again/a")]);
  expect(disk.folders).toEqual([top, join(top, "again")]);
});

test("the fingerprint changes when a rewrite keeps the size and the time", async () => {
  const [home, disk] = [makeHome(), new TrackedFs()];
  const saved = (content) => {
    const path = home.write("a", content);
    utimesSync(path, 1000, 1000);
    return disk.file(path);
  };
  const before = saved("old");
  expect(before).toMatchObject({ size: 3, modifiedAt: 1_000_000 });
  // A file system's clock moves in ticks.
  await vi.waitFor(() => expect(saved("new").fingerprint).not.toBe(before.fingerprint), { timeout: 10_000 });
});

test("a text loses its byte order mark", () => {
  expect(new TrackedFs().text(makeHome().write("a", "\ufeff窯"))).toBe("窯");
});
