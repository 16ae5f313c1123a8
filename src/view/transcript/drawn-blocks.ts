/** Relates the code blocks on screen to those of the text that was drawn. */
import type { CodeBlock } from "../../model/code-blocks.ts";
import type { Line } from "../../model/line.ts";
import type { Range } from "../../model/normalize.ts";
import { type DrawnBlock, getRowBlock } from "./row-source.ts";

/** The Markdown parser changes only white space. */
const removeSpace = (code: string) => code.replace(/\s/g, "");

/** For each block, its rows, or null if it is not drawn. */
export function locateBlocks(lines: readonly Line[], blocks: readonly CodeBlock[]): (Range | null)[] {
  const drawn = new Map<DrawnBlock, Range>();
  for (const [at, line] of blocks.length > 0 ? lines.entries() : []) {
    const block = getRowBlock(line);
    if (block) drawn.set(block, [drawn.get(block)?.[0] ?? at, at + 1]);
  }
  const left = Array.from(drawn, ([{ code }, rows]) => ({ text: removeSpace(code), rows }));
  return blocks.map(({ code }) => {
    const wanted = removeSpace(code);
    const found = left.findIndex(({ text }) => text === wanted);
    return left.splice(0, found + 1).at(-1)?.rows ?? null;
  });
}

/** The exact source of the block that a row is in. */
export function findCodeAt(lines: readonly Line[], row: number, blocks: readonly CodeBlock[]): string | undefined {
  const index = locateBlocks(lines, blocks).findIndex((rows) => rows !== null && rows[0] <= row && row < rows[1]);
  return (blocks[index] ?? getRowBlock(lines[row] ?? []))?.code;
}
