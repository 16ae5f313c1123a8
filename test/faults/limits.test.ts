import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_LINE_VALUES } from "../../src/agents/shared/lines.ts";
import { isWithinLimits, MAX_DEPTH } from "../../src/model/json-limits.ts";
import {
  bash,
  call,
  getSessionFile,
  linkRows,
  prompt,
  reply,
  sessionId,
  writeSession,
} from "../support/claude-rows.ts";
import { makeHome, toJsonLines } from "../support/home.ts";
import { openPty } from "../support/pty.ts";

const SHOW = ["show", sessionId(1), "--with", "tools"];
const nested = (depth, inner) => "[".repeat(depth) + inner + "]".repeat(depth);

test("a 50 MB line is indexed, kept, searched and shown whole, each within 500 MB", { timeout: 180_000 }, async () => {
  const home = makeHome();
  const output = `${"✓ one more line of a very long build log, done\n".repeat(1_000_000)}the last needle`;
  writeSession(home, [prompt("build"), bash("make", output), reply("built")]);
  const note = `require("fs").writeFileSync(process.env.HOME + "/peak", String(process.resourceUsage().maxRSS))`;
  const env = { NODE_OPTIONS: `--require "${home.write("peak.cjs", `process.on("exit", () => ${note})`)}"` };
  const within500 = async (args) => {
    const { stdout } = await home.run(args, { env });
    expect(1024 * Number(readFileSync(join(home.path, "peak"), "utf8"))).toBeLessThan(500e6);
    return stdout;
  };
  expect(await within500(["sync"])).toBe("Read 1 file. The index covers 1 file. Kept 1 in the vault.");
  expect(await within500(["search", "-a", "last needle"])).toContain("the last needle");
  expect((await within500(SHOW)).length).toBe(
    ">>> build\n\n[Bash] make\n\n\n\nbuilt".length + output.length + 4_000_004,
  );
});

test("a long text comes out the same in every format as a short one would", async () => {
  const home = makeHome();
  const lines = Array.from({ length: 60_000 }, (_, n) => (n % 3 ? `  😀😀 "${n}"` : ""));
  const output = lines.join("\r\n");
  writeSession(home, [prompt("build"), bash("make", output)]);
  expect((await home.json(SHOW)).at(-1).text === output).toBe(true);
  const plain = `>>> build\n\n[Bash] make\n\n${lines.map((line) => `  | ${line}`).join("\n")}`;
  expect((await home.run(SHOW)).stdout === plain).toBe(true);
  expect((await home.run([...SHOW, "--md"])).stdout.endsWith(`\n\`\`\`\n${lines.join("\n")}\n\`\`\``)).toBe(true);
});

test.each([
  ["reads all of it", `process.stdin.on("data", (part) => (size += part.length)).on("end", leave)`, "got 5000024"],
  ["is left early", `process.stdin.once("data", leave)`, "got 0"],
])("a long transcript is streamed to a pager that %s", async (_, reading, got) => {
  const home = makeHome({ env: { NO_COLOR: "1" } });
  writeSession(home, [prompt("build"), bash("make", `${"x".repeat(95)}\n`.repeat(50_000))]);
  home.program("less", `let size = 0; const leave = () => { console.log("got", size); process.exit(); }; ${reading}`);
  const pty = openPty(home, SHOW, { shell: '"$@"; echo "status $?"; read _' });
  await pty.waitFor(got, 30_000);
  await pty.waitFor("status 0", 30_000);
});

test("lines nested too deeply or with too many values are counted, and cost only themselves", async () => {
  const home = makeHome();
  const inputs = [
    nested(MAX_DEPTH - 10, '"deep but fine"'),
    nested(1_000_000, '"too deep"'),
    `[${"{},".repeat(MAX_LINE_VALUES)}"too many"]`,
  ];
  const rows = [prompt("before"), ...inputs.map((_, n) => call(`c${n}`, "Odd", { value: n })), reply("after")];
  const content = toJsonLines(linkRows(rows)).replace(/"value":(\d)/g, (_, n) => `"value":${inputs[n]}`);
  const path = home.write(getSessionFile(), content);
  expect((await home.run(["sync"])).stdout).toContain(`${path}: 2 lines could not be read`);
  expect((await home.json(SHOW)).map(({ text }) => text)).toEqual(["before", "deep but fine", "after"]);
});

test("only brackets outside strings count as nesting", () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom("[", "]", "{", '"', "\\", ",") }));
  const property = fc.property(texts, (strings) => {
    const around = (depth) => JSON.stringify([...strings, 0]).replace("0", nested(depth - 1, ""));
    expect(isWithinLimits(around(MAX_DEPTH), Infinity)).toBe(true);
    expect(isWithinLimits(around(MAX_DEPTH + 1), Infinity)).toBe(false);
  });
  fc.assert(property, { seed: 1 });
});
