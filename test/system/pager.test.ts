import { expect, test } from "vitest";
import { findPager, pageText } from "../../src/system/pager.ts";
import { makeHome } from "../support/home.ts";
import { spyProgram } from "../support/spy.ts";

function pagerWith(env, options) {
  const home = makeHome({ env });
  for (const name of ["less", "most"]) home.program(name, "");
  return findPager(home.host, options);
}

test.each([
  { env: {}, command: ["less"] },
  { env: { PAGER: "" }, command: ["less"] },
  { env: { PAGER: "most -s 'a b'" }, command: ["most", "-s", "a b"] },
  { env: { PAGER: "most", AH_PAGER: "less" }, command: ["less"] },
  { env: { PAGER: "fold | less" }, command: ["/bin/sh", "-c", "fold | less"] },
  { env: { PAGER: "most", AH_PAGER: "" }, command: undefined },
  { env: { PAGER: "absent" }, command: undefined },
])("with $env the pager is $command", ({ env, command }) => {
  const pager = pagerWith(env);
  expect(pager && [pager.program, ...pager.args]).toEqual(command);
});

test.each([
  { env: {}, quitIfShort: true, LESS: "FRX" },
  { env: { LESS: "-S" }, quitIfShort: true, LESS: "-S" },
  { env: {}, quitIfShort: false, LESS: "R -+F" },
  { env: { LESS: "-FS" }, quitIfShort: false, LESS: "-FS -+F" },
])("less gets $LESS from $env", ({ env, quitIfShort, LESS }) => {
  expect(pagerWith(env, { quitIfShort }).env.LESS).toBe(LESS);
});

test("the text reaches the pager only as its input", async () => {
  const home = makeHome({ env: { PAGER: "WIDE=1 most" } });
  const call = spyProgram(home, "most", { readsInput: true });
  await pageText("$(echo) `text`\n", home.host);
  expect(call()).toMatchObject({ args: [], env: { WIDE: "1" }, input: "$(echo) `text`\n" });
});

test("quitting the pager before the end is no error", async () => {
  const home = makeHome();
  const call = spyProgram(home, "less");
  await pageText("line\n".repeat(500_000), home.host);
  expect(call().args).toEqual([]);
});
