import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { createHomeShortener, findHome } from "../../../src/features/export/homes.ts";
import { rewriteMarkdown } from "../../../src/features/export/safe-markdown.ts";
import { renderCode, renderDiff } from "../../../src/pages/code.ts";
import { renderMarkdown } from "../../../src/pages/markdown.ts";

test.each([
  ["/home/ann/app", "cat /home/ann/a /home/ann", "cat ~/a ~"],
  ["/home/ann/app", "/home/anna /home/ann.old", "/home/anna /home/ann.old"],
  ["/Users/ann/app", "/@fs/Users/ann/a ../Users/ann x.test/users/ann", "/@fs/~/a ../~ x.test/users/ann"],
  ["/Users/ann/app", "?f=%2FUsers%2Fann%2Fa in -Users-ann-app", "?f=~%2Fa in ~-app"],
  ["C:\\Users\\Zoë O\\app", "/c/Users/Zoë\\ O C:\\\\Users\\\\Zo\\u00eb O C%3A%5CUsers%5CZo%C3%AB%20O", "~ ~ ~"],
  ["/Users/zoë/app", "/Users/zoë/a".normalize("NFD"), "~/a"],
  ["/home/ann/app", "-/home/ann/a\n+/home/ann/b -I/home/ann/c", "-~/a\n+~/b -I~/c"],
  ["/home/ann/app", String.raw`"a\n/home/ann/b" \/home\/ann\/c`, String.raw`"a\n~/b" ~\/c`],
  ["/Users/ann/app", "/Users/ann/.claude/projects/-Users-ann-app", "~/.claude/projects/~-app"],
  ["/root/app", "<root>/root/a</root> ./root", "<root>~/a</root> ./root"],
  ["C:\\Users\\Jo Ann\\app", "c:/users/jo ann/a C:\\\\Users\\\\Jo Ann\\\\b", "~/a ~\\\\b"],
  ["C:\\Users\\Jo Ann\\app", "file:///c%3A/Users/Jo%20Ann/a", "file://~/a"],
  ["\\\\?\\C:\\Users\\jo\\app", "\\\\?\\C:\\Users\\jo\\a /c/Users/jo /mnt/c/Users/jo", "~\\a ~ ~"],
  ["/mnt/c/Users/jo/app", "C:\\Users\\jo\\.claude\\projects\\C--Users-jo-app", "~\\.claude\\projects\\~-app"],
  ["/Users/Shared/app", "/Users/Shared/app", "/Users/Shared/app"],
])("for a session in %s, shortens %s", (folder, text, shortened) => {
  expect(createHomeShortener([findHome(folder) ?? "/"])(text)).toBe(shortened);
});

const PIECES = [
  ..."\n|\n\n| |    |\t|a|`|``|```|~~~|~|*|**|_|\\|!|[|]|(|)|<|>|> |- |1. |- [ ] |# |:|&lt;|---|[redacted]".split("|"),
  ...[
    "|",
    "\n|-|\n",
    "<b>",
    "`<b>`",
    "<img src=x>",
    "<!--",
    "![i](http://x.test/i)",
    "[l](javascript:x)",
    "[r]: data:x",
  ],
  ...["[r]", "http://x.test", "ftp://x.test", "www.x.test", "<file:///x>", "](vbscript:x)", "`[l](data:x)`", '"'],
];
const sources = fc.array(fc.constantFrom(...PIECES), { maxLength: 24, size: "max" }).map((pieces) => pieces.join(""));
const SEEDED = { seed: 1, numRuns: 1000 };

test("rewritten Markdown has no HTML, image or other link, and ends where it should", () => {
  fc.assert(
    fc.property(sources, (source) => {
      const tokens = marked.lexer(`${rewriteMarkdown(source)}\n\n## Next\n`);
      marked.walkTokens(tokens, (token) => {
        expect(["html", "image", "def"]).not.toContain(token.type);
        if (token.type === "link") expect(token.href).toMatch(/^https?:/);
      });
      expect(tokens.at(-1)).toMatchObject({ type: "heading", text: "Next" });
    }),
    SEEDED,
  );
});

test("ordinary Markdown is rewritten as it was", () => {
  const source = [
    "Use **snake_case** in `Vec<T>`, with [redacted] and [the docs](https://x.test/a).",
    "1. one\n   - [x] two\n2. three",
    "| a | b |\n| :-- | --: |\n| `x \\| y` | 2 |",
    "> ```js\n> a < b\n> ```",
  ].join("\n\n");
  expect(rewriteMarkdown(source)).toBe(source);
});

test("rendered Markdown has only our own elements, and only web links", () => {
  const ours =
    /<\/?(?:div|p|h[3-6]|ul|ol|li|table|thead|tbody|tr|th|td|blockquote|hr|pre|code|i|strong|em|s|span|a)(?: (?:class|title|start|rel)="[^"<>]*"| href="https?:[^"<>]*")*>/g;
  fc.assert(
    fc.property(sources, (source) => void expect(String(renderMarkdown(source)).replace(ours, "")).not.toMatch(/[<>]/)),
    SEEDED,
  );
});

const toText = (markup) =>
  String(markup)
    .replace(/<[^>]*>/g, "")
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

test("pasted code keeps its indentation, and a Windows path its backslashes", () => {
  const source = "def f():\n    return 1\n  in D:\\app\\.claude";
  expect(toText(renderMarkdown(source))).toBe(source);
  expect(rewriteMarkdown(source)).toBe(source.replaceAll("\\", "\\\\"));
});

test("a diff keeps the text of every line", () => {
  const text = fc
    .array(fc.constantFrom("a", "if", " ", '"', "/*", "`", "<", "1", "x".repeat(401)))
    .map((words) => words.join(""));
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom("+", "-", " "), text), { minLength: 1 }), (lines) => {
      const diff = lines.map((line) => line.join("")).join("\n");
      expect(toText(renderDiff(diff, "ts"))).toBe(lines.map(([, line]) => `${line}\n`).join(""));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("long code is highlighted to its end", () => {
  const code = `${"const a = 1;\n".repeat(2000)}${"x".repeat(500)}\nreturn`;
  const rendered = String(renderCode(code, "js"));
  expect(toText(rendered)).toBe(code);
  expect(rendered).toContain('<i class="keyword">return</i>');
});
