import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { KeyDecoder } from "../../src/browser/terminal/key-decoder.ts";
import { DEFAULT_KEYS } from "../../src/config/default-keys.ts";
import { formatKey } from "../../src/config/key-spelling.ts";
import { parseKey } from "../../src/config/parse-key.ts";
import { parseSettings } from "../../src/config/parse-settings.ts";
import { paint, toSpan } from "../../src/model/line.ts";
import { UserError } from "../../src/model/user-error.ts";
import { renderItem, THEME } from "../../src/view/widgets/theme.ts";

const parse = (text) => parseSettings(text, ".ahrc", { home: "/home/me" });
const RUNS = { seed: 19, numRuns: 300 };

function decode(bytes) {
  const decoder = new KeyDecoder();
  return [...decoder.push(Buffer.from(bytes)), ...decoder.flush()].map(({ name, text }) => name ?? text);
}

describe("a key", () => {
  test.each([
    { bytes: "\x14", spellings: ["Ctrl-T", "ctrl+t", "^T", "^t", "C-t", "<C-t>", "Control T", " CTRL+T "] },
    { bytes: "\x1bx", spellings: ["Alt-X", "M-x", "meta+x", "Option-x"] },
    { bytes: "\x1bX", spellings: ["Alt-Shift-X", "shift+alt+x"] },
    { bytes: "\x1b\x14", spellings: ["Ctrl-Alt-T", "M-C-t"] },
    { bytes: "\x1b+", spellings: ["Alt-+", "alt++"] },
    { bytes: "\x1b ", spellings: ["Alt-Space"] },
    { bytes: "\0", spellings: ["Ctrl-Space", "^@", "C-SPC"] },
    { bytes: "\x1f", spellings: ["Ctrl-/", "^_"] },
    { bytes: "\x1e", spellings: ["^^"] },
    { bytes: "\t", spellings: ["Tab", "Ctrl-I"] },
    { bytes: "\r", spellings: ["Enter", "return", "^M"] },
    { bytes: "\x1b", spellings: ["Esc", "^["] },
    { bytes: "\x1b[Z", spellings: ["Shift-Tab", "⇧Tab", "S-TAB"] },
    { bytes: "\x1b[6~", spellings: ["PgDn", "Page Down", "page_down"] },
    { bytes: "\x1bOQ", spellings: ["F2"] },
    { bytes: "\x1b[[E", spellings: ["F5"] },
    { bytes: "\x1b[24;5~", spellings: ["Ctrl-F12"] },
    { bytes: "P", spellings: ["P", "Shift-p"] },
    { bytes: "^", spellings: ["^"] },
    { bytes: "ö", spellings: ["ö"] },
  ])("written as $spellings is the one that the terminal sends", ({ bytes, spellings }) => {
    const [key] = decode(bytes);
    expect(spellings.map(parseKey)).toEqual(spellings.map(() => ({ key })));
  });

  test("can be written as help shows it", () => {
    const keys = Object.values(DEFAULT_KEYS).flat();
    expect(keys.map((key) => parseKey(formatKey(key)).key)).toEqual(keys);
  });

  test("of any spelling is refused, or read back from its label", () => {
    const part = fc.constantFrom(..."ctrl- C- ^ alt+ Shift- M- t T + - [ 1 tab F3 up space esc é <".split(" "), " ");
    const property = fc.property(fc.array(part, { maxLength: 4 }), (parts) => {
      const { key, problem } = parseKey(parts.join(""));
      expect(problem ?? parseKey(formatKey(key)).key).toBe(problem ?? key ?? "");
    });
    fc.assert(property, RUNS);
  });
});

describe("[keys]", () => {
  test.each([
    '[keys]\nlist.next_match = "F3"',
    '[keys]\n"list.next_match" = ["F3", "f3"]',
    '[KEYS.List]\r\nNext-Match = "F3"\r\n',
    'keys = { list = { next_match = "F3" } }',
  ])("reads %j", async (text) => {
    const { keys, warnings } = await parse(text);
    expect({ keys, warnings }).toEqual({ keys: { "list.next_match": ["f3"] }, warnings: [] });
  });

  test("accepts every default written out", async () => {
    const lines = Object.entries(DEFAULT_KEYS).map(([name, keys]) => `${name} = ${JSON.stringify(keys)}`);
    expect((await parse(`[keys]\n${lines.join("\n")}`)).keys).toEqual(DEFAULT_KEYS);
  });

  test("lets two actions swap keys, and two screens share one", async () => {
    const { keys } = await parse('[keys]\nlist.history = "^O"\nlist.next_match = "^R"\nreader.copy = "^R"');
    expect(keys).toEqual({ "list.history": ["ctrl+o"], "list.next_match": ["ctrl+r"], "reader.copy": ["ctrl+r"] });
  });

  test("an action with a direct key keeps its letter unless another took it", async () => {
    const { keys } = await parse('[keys.actions]\npin = "F2"\nhide = "F3"\nrename = "x"');
    expect(keys).toEqual({ "actions.pin": ["p", "f2"], "actions.hide": ["f3"], "actions.rename": ["x"] });
  });
});

test.each([
  ['[keys]\nlist.dwon = "F2"', "line 2: keys.list.dwon is not an action. Did you mean list.down?"],
  ['[keys]\npin = "F2"', "line 2: keys.pin is not an action. Did you mean actions.pin?"],
  ['[keys]\nconstructor = "F2"', "line 2: keys.constructor is not an action."],
  ['[keys]\nlist.up = "Crtl-Y"', "line 2: keys.list.up has 'Crtl-Y', which is not a key. Did you mean Ctrl-Y?"],
  ['[keys]\nlist.up = "Alt-Entr"', "Did you mean Alt-Enter?"],
  ['[keys]\nreader.start = "gg"', "has 'gg', which is not a key. Write one as in"],
  ['[keys]\nlist.up = ""', "has '', which is not a key."],
  ['[keys]\nlist.up = "Ctrl-Enter"', "which terminals do not send"],
  ['[keys]\nlist.up = "Ctrl-Shift-T"', "which terminals do not send"],
  ["[keys]\nlist.up = 5", "line 2: keys.list.up must be a key in quotes"],
  ['[keys]\nlist.up = "k"', "line 2: keys.list.up has 'k', which types into the search box"],
  ['[keys]\nglobal.quit = "Space"', "types into the search box"],
  ['[keys]\nlist.up = "^R"', "line 2: keys.list.up has Ctrl-R, which is by default a key of list.history"],
  ['[keys]\nlist.up = "^A"', "by default a key of search.start"],
  ['[keys]\nlist.up = "^I"', "has Tab, which is by default a key of list.read"],
  ['[keys]\nreader.copy = "^L"', "by default a key of global.redraw"],
  ['[keys]\nactions.pin = "^B"', "by default a key of search.left"],
  ['[keys]\nactions.pin = "j"', "by default a key of dialog.down"],
  [
    '[keys]\nactions.pin = "F2"\nreader.copy = "F2"',
    "line 3: keys.reader.copy has F2, which is also a key of actions.pin",
  ],
  ['[keys]\nlist.up = "F2"\n"list.up" = "F3"', "is set twice"],
  ["[keys]\nglobal.quit = []\nlist.quit = []\nlist.quit_if_empty = []", "leaves no key that quits"],
  ['# keys: down\n[keys.reader]\ndown = "down"\n[keys.list]\npage_down = "F2"\n\ndown = "x"', "line 7: keys.list.down"],
  ['[theme]\nwating = "red"', "line 2: theme.wating is not a role. Did you mean waiting?"],
  [
    '[theme]\nmatch = "red"\nread = "bold gren"',
    "line 3: theme.read has 'gren', which is not a colour. Did you mean green?",
  ],
  ["[theme]\ntag = 256", "has '256', which is not a colour. Use a name, 0 to 255"],
  ['[theme]\ntag = "#fff"', "has '#fff', which is not a colour"],
  ['[theme]\ntag = "red on"', "has 'on', which is not a colour"],
  ['[theme]\ntag = "red blue"', "has too many colours"],
  ['[theme]\ntag = { color = "red" }', "line 2: theme.tag must be text in quotes"],
  ['[browser]\nsort = "newst"', /line 2: browser.sort has 'newst', but takes "best", .* Did you mean newest\?/],
  ['[browser]\nmouse = "no"', "line 2: browser.mouse must be true or false"],
])("%j is an error", async (text, message) => {
  await expect(parse(text)).rejects.toThrow(message);
});

describe("[theme]", () => {
  const paintWith = async (text, line) => paint(line, "color", (await parse(`[theme]\n${text}`)).theme);

  test.each([
    ['"red"', "31"],
    ['"Bright Red"', "91"],
    ['"bright_black"', "90"],
    ["0", "38;5;0"],
    ['"208 on 17"', "38;5;208;48;5;17"],
    ['"#FF8000 on bright-white"', "38;2;255;128;0;107"],
    ['"dim, italic underline inverse"', "2;3;4;7"],
    ['"bold default on blue"', "1;44"],
  ])("%s replaces a role's whole style", async (value, codes) => {
    expect(await paintWith(`waiting = ${value}`, [toSpan("a", THEME.waiting)])).toBe(`\x1b[${codes}ma\x1b[0m`);
  });

  test("keeps the attributes of the surrounding text, and leaves other roles alone", async () => {
    const line = [toSpan("a", { bold: true, ...THEME.code }), toSpan("b", THEME.accent)];
    expect(await paintWith('code = "red"', line)).toBe("\x1b[1;31ma\x1b[0m\x1b[36mb\x1b[0m");
  });

  test("a selection that is only a background keeps the row's colours", async () => {
    const line = renderItem([toSpan("a", THEME.branch)], true, 2);
    expect(await paintWith('selection = "on 236"\nbranch = "green"', line)).toContain("\x1b[32;48;5;236ma");
  });

  test("what waits and what matches keep their colour in the selected row", async () => {
    const line = renderItem([toSpan("a", THEME.waiting), toSpan("b", THEME.match), toSpan("c", THEME.branch)], true, 4);
    expect(await paintWith('match = "red"', line)).toMatch(/\[1;7;33ma.*7;31mb.*\[7;36mc/);
  });

  test("any value is refused, or gives only well-formed escape codes", async () => {
    const word = fc.constantFrom(
      "on",
      "red",
      "bright",
      "bold",
      "0",
      "255",
      "1e1",
      "#00ff00",
      "#",
      "-1",
      "\x1b[2J",
      ",",
    );
    const property = fc.asyncProperty(fc.array(word, { maxLength: 4 }), async (words) => {
      const result = await paintWith(`tag = ${JSON.stringify(words.join(" "))}`, [toSpan("a", THEME.tag)]).catch(
        (error) => error,
      );
      if (!(result instanceof UserError)) expect(result).toMatch(/^(\x1b\[\d+(;\d+)*m)?a(\x1b\[0m)?$/);
    });
    await fc.assert(property, RUNS);
  });
});

test.each(["browser", "keys", "theme"])("the manual's example of [%s] is valid", async (table) => {
  const page = readFileSync(new URL("../../docs/configuration.md", import.meta.url), "utf8");
  const example = page.split("```").find((block) => block.startsWith(`toml\n[${table}]`));
  const settings = await parse(example.slice("toml".length));
  expect(settings.warnings).toEqual([]);
  expect(settings[table]).not.toEqual((await parse(""))[table]);
});
