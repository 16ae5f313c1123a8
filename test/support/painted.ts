import fc from "fast-check";

const style = fc.record(
  {
    color: fc.constantFrom("red", "blue", "gray"),
    bold: fc.boolean(),
    dim: fc.boolean(),
    italic: fc.boolean(),
    underline: fc.boolean(),
    inverse: fc.boolean(),
  },
  { requiredKeys: [] },
);

/** Styled lines made of the given pieces of text. */
export function generateStyledLines(pieces) {
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => parts.join(""));
  return fc.array(fc.record({ text, style }, { requiredKeys: ["text"] }), { maxLength: 4 });
}

export const writeAndWait = (terminal, bytes) => new Promise((resolve) => terminal.write(bytes, resolve));

/** Each cell of a headless terminal, with its style. */
export function snapshotCells(terminal) {
  return Array.from({ length: terminal.rows }, (_, y) =>
    Array.from({ length: terminal.cols }, (_, x) => {
      const cell = terminal.buffer.active.getLine(y).getCell(x);
      const marks = ["Bold", "Dim", "Italic", "Underline", "Inverse"].filter((mark) => cell[`is${mark}`]());
      return [cell.getChars() || " ", cell.getFgColor(), cell.getBgColor(), ...marks].join();
    }).join("|"),
  );
}
