import { expect, test } from "vitest";
import { copyWithTool } from "../../src/system/clipboard.ts";
import { makeHome } from "../support/home.ts";
import { spyProgram } from "../support/spy.ts";

const TOOLS = ["pbcopy", "wl-copy", "xclip", "xsel", "clip.exe"];

test.each([
  { platform: "darwin", env: {}, used: { pbcopy: "\xc3\xa9" } },
  { platform: "linux", env: { WAYLAND_DISPLAY: "none", DISPLAY: "none" }, used: { "wl-copy": "\xc3\xa9" } },
  { platform: "linux", env: { DISPLAY: "none" }, used: { xclip: "\xc3\xa9" } },
  { platform: "linux", env: { WSL_DISTRO_NAME: "Debian" }, used: { "clip.exe": "\xe9\0" } },
  { platform: "linux", env: {}, used: {} },
  { platform: "darwin", env: { SSH_CONNECTION: "yes" }, used: {} },
])("on $platform with $env the text goes to $used", async ({ platform, env, used }) => {
  const home = makeHome({ env });
  const calls = TOOLS.map((tool) => [tool, spyProgram(home, tool, { readsInput: true })]);
  expect(await copyWithTool("é", { ...home.host, platform })).toBe(Object.keys(used).length > 0);
  expect(Object.fromEntries(calls.map(([tool, call]) => [tool, call()?.input]))).toEqual(used);
});
