import { expect, test } from "vitest";
import { declarationNamed } from "../../src/cli/declarations.ts";
import { parseLine } from "../../src/cli/parse.ts";
import { checkValues } from "../../src/commands/options.ts";
import { PARAGRAPH, SKILLS } from "../../src/setup/texts.ts";

const TEXTS = [...SKILLS.map(({ name, body }) => [name, body] as const), ["the paragraph", PARAGRAPH] as const];
const captured = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), ([, part = ""]) => part);

test.each(TEXTS)("every command, flag and field in %s exists", (_name, text) => {
  const lines = captured(text, /`ah ([^`]+)`/g);
  expect(lines).not.toEqual([]);
  for (const line of lines) {
    const { command, values, idle } = parseLine(line.split(" "));
    expect([command?.name, idle]).toEqual([line.split(" ")[0], []]);
    const options = command?.options ?? {};
    checkValues(options, Object.fromEntries(Object.entries(values).filter(([name]) => name in options)));
    for (const field of [values.fields ?? []].flat()) expect(command?.fields).toHaveProperty(String(field));
  }
});

test.each(TEXTS)("the tools and arguments in %s are commands and their options", (_name, text) => {
  const listed = captured(text, /tools \(([^)]+)\)/g).flatMap((list) => captured(list, /`(\w+)`/g));
  const tools = [...captured(text, /`(\w+)` tool/g), ...listed];
  expect(tools).not.toEqual([]);
  for (const tool of tools) expect(declarationNamed(tool)?.name).toBe(tool);
  for (const [, tool = "", argument = ""] of text.matchAll(/`(\w+)` tool with `(\w+)`/g))
    expect(declarationNamed(tool)?.options).toHaveProperty(argument);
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
