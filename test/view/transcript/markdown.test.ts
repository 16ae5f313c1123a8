import { expect, test } from "vitest";
import { loadHighlighter } from "../../../src/view/transcript/highlight.ts";
import { renderStep } from "../../../src/view/transcript/step-lines.ts";
import { OPTIONS, renderBodyText, step } from "../../support/steps.ts";

const TABLE = "| Name | Count |\n|---|--:|\n| 認証<br>login | 9 |";

test.each([
  { name: "signs go", source: "# Title\n**b** *i* `c` \\*", rows: ["Title", "", "b i c *"] },
  {
    name: "code-like prose stays",
    source: "__init__ a_b_c List<T> ~5 to 6~",
    rows: ["__init__ a_b_c List<T> ~5 to 6~"],
  },
  { name: "a web link shows its address", source: "[a](https://a.test) [b](/h/b.ts)", rows: ["a (https://a.test) b"] },
  { name: "lists nest", source: "9. a\n   - b\n10. c", rows: [" 9. a", "    ◦ b", "10. c"] },
  { name: "tasks", source: "- [x] a\n- [ ] b", rows: ["[x] a", "[ ] b"] },
  { name: "an item hangs", source: "- one two three", width: 12, rows: ["• one two", "  three"] },
  { name: "a quote", source: "> a\n> b", rows: ["│ a", "│ b"] },
  { name: "an unclosed fence, CRLF and tabs", source: "```\r\n*a*\r\n\tb", rows: ["│ *a*", "│     b"] },
  { name: "a table", source: TABLE, rows: ["Name  │ Count", "──────┼──────", "認証  │     9", "login │"] },
  { name: "a table without room", source: TABLE, width: 13, rows: ["Name: 認証", "login", "Count: 9"] },
  { name: "a match in a hidden target", source: "[b](/h/auth.ts)", needles: ["auth"], rows: ["[b](/h/auth.ts)"] },
])("$name", ({ name: _, source, rows, ...options }) => {
  expect(renderBodyText(step("reply", source), options)).toEqual(rows);
});

test("code is coloured once the highlighter has loaded, and a diff at once", async () => {
  const reply = step("reply", "```ts\nconst a\n```\n```diff\n-old\n```\n```constructor\nlet b\n```");
  const colours = () =>
    renderStep(reply, undefined, false, OPTIONS)
      .lines.slice(1)
      .flat()
      .flatMap(({ text, style }) => (style?.color ? [[style.color, text]] : []));
  const removed = [
    ["red", "-"],
    ["red", "old"],
  ];
  expect(colours()).toEqual(removed);
  await loadHighlighter();
  expect(colours()).toEqual([["magenta", "const"], ...removed]);
});
