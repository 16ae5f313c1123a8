import fc from "fast-check";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { applyAddition, removeAddition } from "../../../src/features/setup/edit.ts";
import { markParagraph } from "../../../src/features/setup/prose.ts";

const RUNS = { seed: 8, numRuns: 100 };
const VALUE = { command: '/a b/"n"\\ode', args: ["/x/ah.js", "mcp"], env: { A_HOME: "/é#: $&" } };
const server = (syntax, value: unknown = VALUE) => ({
  kind: "entries",
  syntax,
  entries: [{ path: ["s", "ah"], value }],
});
const listed = (syntax) => ({
  kind: "entries",
  syntax,
  entries: [{ path: ["s"], value: { name: "ah", ...VALUE }, alike: '"name":"ah"' }],
});
const hooks = {
  kind: "entries",
  syntax: "json",
  entries: ["ah", "b"].map((event) => ({ path: ["s", `on_${event}`], value: VALUE, alike: "ah.js" })),
};
const paragraph = { kind: "paragraph", text: markParagraph("Look it up.") };

const pick = fc.constantFrom;
const saved = (texts) =>
  fc.tuple(texts, pick("\n", "\r\n"), fc.boolean()).map(([text, end, cut]) => {
    return (cut ? text.trimEnd() : text).replaceAll("\n", end);
  });

const gap = pick("", " ", "\n", "\n  ", "\n\t", " // a }, note\n", "/* , */", "\n\n    ");
const group = (open, close, members) =>
  fc.tuple(members, fc.infiniteStream(gap), fc.boolean()).map(([items, gaps, trailing]) => {
    const next = () => gaps.next().value;
    const inside = items.map((item) => next() + item + next()).join(",");
    return open + inside + (trailing && items.length > 0 ? "," : "") + next() + close;
  });
const object = (...members) =>
  group(
    "{",
    "}",
    fc.tuple(...members).chain((all) => fc.shuffledSubarray(all)),
  );
const named = (key, value) => value.map((text) => `"${key}": ${text}`);
const list = group("[", "]", fc.subarray(['{"x":1}', '"]"']));
const inner = object(pick('"other": {"command": "x"}'), named("on_ah", list), named("on_b", list));
const jsonText = saved(
  fc.oneof(
    { weight: 1, arbitrary: gap },
    {
      weight: 9,
      arbitrary: fc
        .tuple(gap, object(pick('"n": 1.50'), pick('"u": "http://\\u00e9"'), named("s", inner)), gap)
        .map((parts) => parts.join("")),
    },
  ),
);
const joined = (...parts) => saved(fc.tuple(...parts.map((each) => pick("", ...each))).map((all) => all.join("")));
const TOML_TOP = [
  ["# mine\n", "\n\n"],
  ["n   = 0x10 # sixteen\n", "t = '''\n[x]\n'''\n"],
];
const TOML_END = ["\n# last\n[z]\n  k = [\n 1, # one\n]\n", "# end\n"];
const tomlText = joined(
  ...TOML_TOP,
  ["[s]\n", '[s.other]\ncommand = "x"\n', 's = { other = { command = "x" } }\n', "s = {}\n", 's.other.command = "x"\n'],
  TOML_END,
);
const tomlList = joined(
  ...TOML_TOP,
  ["s = []\n", '[[s]]\nname = "x"\n', 's = [\n  { name = "x" }, # x\n]\n'],
  TOML_END,
);
const yamlText = joined(
  ["# mine\n", "---\n"],
  ["n:   010 # ten\n", "l:\n- a\n"],
  ["s:\n", "s: {}\n", "s: {other: 1}\n", "s: # all\n    # x\n    other:\n        cmd: 'x'\n"],
  ["z: 1\n", "\n# end\n"],
);

test.each([
  ["JSON", jsonText, server("json"), (text) => parseJson(text).s.ah],
  ["JSON lists", jsonText, hooks, (text) => parseJson(text).s.on_b.at(-1)],
  ["TOML", tomlText, server("toml"), (text) => parseToml(text).s.ah],
  ["TOML lists", tomlList, listed("toml"), (text) => parseToml(text).s.at(-1)],
  ["YAML", yamlText, server("yaml"), (text) => parseYaml(text).s.ah],
])("%s: adding works once, and removing gives back every byte", (_, texts, addition, read) => {
  fc.assert(
    fc.property(texts, (before: string) => {
      const { text, done } = applyAddition(before, addition);
      expect(read(text)).toMatchObject(VALUE);
      if (before.includes("\r\n")) expect(text).not.toMatch(/[^\r]\n/);
      expect(applyAddition(text, addition, done)).toEqual({ text, foreign: false });
      expect(removeAddition(text, done).text).toBe(before);

      // As after an edit that hides the inserted stretch.
      const lost = { ...done, splice: { at: 0, removed: "", inserted: "\0" } };
      const bare = (source) => source.replace(/[\s,]/g, "").replace(/^(.*?)\{\}$/, "$1");
      expect(bare(removeAddition(text, lost).text)).toBe(bare(before));
    }),
    RUNS,
  );
});

test("a paragraph comes out of any text, and leaves what was written around it", () => {
  const prose = saved(fc.array(pick("a", "é ", "\n", "<!-- x -->", "$&")).map((parts) => parts.join("")));
  fc.assert(
    fc.property(prose, (before: string) => {
      const { text, done } = applyAddition(before, paragraph);
      expect(applyAddition(text, paragraph, done).text).toBe(text);
      expect(removeAddition(text, done).text).toBe(before);
      const edited = removeAddition(`top\n${text}end\n`, done).text;
      expect(edited.replace(/\r?\nend\n$/, "")).toBe(`top\n${before}`.replace(/\r?\n$/, ""));
    }),
    RUNS,
  );
});

test.each([
  ["json", '{\n\t"n": 1 // one\n}\n', '{\n\t"n": 1, // one\n\t"s": {\n\t\t"ah": 2\n\t}\n}\n'],
  ["json", '{"s":{"x":1}}', '{"s":{"x":1,"ah":2}}'],
  ["yaml", "s:\n    x: 1\n", "s:\n    ah: 2\n    x: 1\n"],
])("an entry follows the layout of its %s file", (syntax, before, after) => {
  expect(applyAddition(before, server(syntax, 2)).text).toBe(after);
});

test("an update keeps the keys that others added, and drops its own old ones", () => {
  const first = applyAddition("n = 1\n", server("toml"));
  const approved = `${first.text}MINE = "1"\n\n[s.ah.tools.find]\nok = true\n\n# later\n[z]\nk = 1\n`;
  const second = applyAddition(approved, server("toml", { command: "/new" }), first.done);
  expect(parseToml(second.text).s.ah).toEqual({ command: "/new", env: { MINE: "1" }, tools: { find: { ok: true } } });
  expect(removeAddition(second.text, second.done).text).toBe("n = 1\n\n# later\n[z]\nk = 1\n");
});

test.each([
  ["json", "[]", "its content is not a table"],
  ["json", '{"s": []}', "s is not a table"],
  ["toml", "a = 1\na = 2", "invalid TOML on line 2"],
  ["yaml", "a: 1\n---\nb: 2", "invalid YAML"],
  ["yaml", "x: &x {k: 1}\ns: *x\n", "cannot edit safely"],
])("%s like %j is refused", (syntax, text, reason) => {
  expect(() => applyAddition(text, server(syntax))).toThrow(reason);
});
