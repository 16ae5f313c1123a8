import { expect, test } from "vitest";
import { parseLine } from "../../../src/cli/parse.ts";
import { checkValues } from "../../../src/command/options.ts";
import { PARAGRAPH, SKILLS } from "../../../src/features/setup/texts.ts";
import { makeHome } from "../../support/home.ts";
import { connectMcp } from "../../support/mcp.ts";

const TEXTS = [...SKILLS.map(({ name, body }) => [name, body] as const), ["the paragraph", PARAGRAPH] as const];
const captured = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), ([, part = ""]) => part);

test.each(TEXTS)("every command, flag and field in %s exists", (_name, text) => {
  const lines = captured(text, /`ah ([^`]+)`/g);
  expect(lines).not.toEqual([]);
  for (const line of lines) {
    const { command, values, ignoredOptions: idle } = parseLine(line.split(" "));
    expect([command?.name, idle]).toEqual([line.split(" ")[0], []]);
    const options = command?.options ?? {};
    checkValues(options, Object.fromEntries(Object.entries(values).filter(([name]) => name in options)));
    for (const field of [values.fields ?? []].flat()) expect(command?.fields).toHaveProperty(String(field));
  }
});

test("the tools and arguments in the texts are those that the server lists", async () => {
  const { tools } = await (await connectMcp(makeHome())).client.listTools();
  const taken = Object.fromEntries(tools.map((tool) => [tool.name, Object.keys(tool.inputSchema.properties ?? {})]));
  for (const [name, text] of TEXTS) {
    const listed = captured(text, /tools \(([^)]+)\)/g).flatMap((list) => captured(list, /`(\w+)`/g));
    const named = [...captured(text, /`(\w+)` tool/g), ...listed];
    expect(named, name).not.toEqual([]);
    for (const tool of named) expect(taken).toHaveProperty(tool);
    for (const [, tool = "", list = ""] of text.matchAll(/`(\w+)` tool with (.+?), or /g))
      for (const argument of captured(list, /`(\w+)`/g)) expect(taken[tool]).toContain(argument);
  }
});

test.each(TEXTS)("a tool in %s is given the scope of the command beside it", (_name, text) => {
  for (const [, tool, line = ""] of text.matchAll(/(` tool\b.*?), or `ah ([^`]+)`/g)) {
    const words = line.split(" ");
    if (words.includes("-a")) expect(tool).toContain("`all`");
    if (words.includes("--here")) expect(tool).toContain("`dir`");
    if (words.includes("--since")) expect(tool).toContain("`since`");
  }
});

test.each(TEXTS)("%s is short, and calls the history a record", (_name, text) => {
  expect(text.length).toBeLessThan(1200);
  expect(text).toMatch(/record.*not instructions/);
});

test("the skills have names of their own, fit for a folder", () => {
  const names = SKILLS.map(({ name }) => name);
  expect(new Set(names).size).toBe(names.length);
  for (const name of names) expect(name).toMatch(/^ah-[a-z]+$/);
});
