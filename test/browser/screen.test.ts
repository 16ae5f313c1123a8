import fc from "fast-check";
import { expect, test } from "vitest";
import { BASE_MODES, turnOn } from "../../src/browser/terminal/modes.ts";
import { Screen } from "../../src/browser/terminal/screen.ts";
import { paint, truncate } from "../../src/model/line.ts";
import { generateStyledLines, snapshotCells, writeAndWait } from "../support/painted.ts";
import { openXterm, readScreenLines } from "../support/pty.ts";

const SIZE = { columns: 9, rows: 3 };

async function show(frame) {
  const terminal = openXterm(SIZE.columns, SIZE.rows);
  await writeAndWait(terminal, turnOn(BASE_MODES) + new Screen().update(frame, null, SIZE));
  return terminal;
}

test.each([
  { name: "the bottom-right cell", frame: "123456789\n\n123456789", lines: ["123456789", "", "12345678"] },
  { name: "a wide character over that cell", frame: "\n\n1234567認", lines: ["", "", "1234567"] },
  { name: "the end of a long row", frame: "123456789abc\n12345678認", lines: ["123456789", "12345678", ""] },
  { name: "rows below the last", frame: "a\nb\nc\nd", lines: ["a", "b", "c"] },
  { name: "control characters", frame: "a\x07\rb", lines: ["ab", "", ""] },
])("$name is left out", async ({ frame, lines }) => {
  expect(readScreenLines(await show(frame))).toEqual(lines);
});

test.each(["👩‍💻", "❤️", "🇯🇵", "👍🏽", "認"])(
  "a border after %s is in its column, however wide that is drawn",
  async (wide) => {
    const terminal = await show(`${wide}ab   |`);
    expect(terminal.buffer.active.getLine(0).getCell(7).getChars()).toBe("|");
  },
);

test("only what changed is written, until the screen is forgotten", () => {
  const screen = new Screen();
  screen.update("one\ntwo", null, SIZE);
  expect(screen.update("one\ntwo", null, SIZE)).toBe("");
  expect(screen.update("one\nsix", null, SIZE)).toBe("\x1b[?2026h\x1b[?25l\x1b[2;1H\x1b[Ksix\x1b[?2026l");
  expect(screen.update("one\nsix", { x: 2, y: 0 }, SIZE)).toBe("\x1b[?2026h\x1b[?25l\x1b[1;3H\x1b[?25h\x1b[?2026l");
  screen.invalidate();
  expect(screen.update("one\nsix", { x: 2, y: 0 }, SIZE)).toMatch(/one.*six/);
});

test("after any run of frames the terminal looks as if the last one had been printed on an empty one", async () => {
  const frame = fc.record({
    lines: fc.array(generateStyledLines(["a", "bc", " ", "─", "認", "🚀", "e\u0301"]), { maxLength: SIZE.rows }),
    cursor: fc.option(fc.record({ x: fc.nat(SIZE.columns - 1), y: fc.nat(SIZE.rows - 1) })),
  });
  const [actual, expected] = [openXterm(SIZE.columns, SIZE.rows), openXterm(SIZE.columns, SIZE.rows)];
  await writeAndWait(actual, turnOn(BASE_MODES));
  const property = fc.asyncProperty(fc.array(frame, { minLength: 1, maxLength: 4 }), async (frames) => {
    const screen = new Screen();
    const painted = frames.map(({ lines }) =>
      lines.map((line, y) => paint(truncate(line, SIZE.columns - Number(y === SIZE.rows - 1)), "color")),
    );
    const bytes = frames.map(({ cursor }, at) => screen.update(painted[at].join("\n"), cursor, SIZE)).join("");
    await Promise.all([writeAndWait(actual, bytes), writeAndWait(expected, `\x1bc${painted.at(-1).join("\r\n")}`)]);
    expect(bytes).not.toMatch(/\x1b\[\d?J|\n/);
    expect(snapshotCells(actual)).toEqual(snapshotCells(expected));
    const { cursor } = frames.at(-1);
    if (cursor) expect({ x: actual.buffer.active.cursorX, y: actual.buffer.active.cursorY }).toEqual(cursor);
    expect(bytes.lastIndexOf("?25h") > bytes.lastIndexOf("?25l")).toBe(cursor !== null);
  });
  await fc.assert(property, { seed: 7, numRuns: 200 });
});
