/** Draws the reader's cursor, with the selection or the code block that would be copied. */
import { fit, getLineText, type Line, toSpan } from "../../model/line.ts";
import type { LineSelection } from "../state.ts";
import { getRowBlock, isBlockTag } from "../transcript/row-source.ts";
import { HEADING, SPACE, THEME } from "../widgets/theme.ts";
import { comparePositions, findSelectedRange, getLineAt, type Viewport } from "./viewport.ts";

const CURSOR = toSpan("▌", HEADING);
const BLOCK_BAR = toSpan("┃ ", THEME.accent);

/** The bar follows the block's tag. Code in a prompt has none. */
function highlightBar(line: Line): Line | null {
  const at = line.findIndex(isBlockTag) + 1;
  return line[at]?.text === "│ " ? line.with(at, BLOCK_BAR) : null;
}

export function renderWithCursor(view: Viewport, selection: LineSelection | undefined): Line[] {
  const { scrollable, positions, cursor } = view;
  const range = selection && findSelectedRange(view, selection);
  const block = selection ? undefined : getRowBlock(getLineAt(scrollable, cursor));
  return positions.map((position, row) => {
    const line = getLineAt(scrollable, position);
    const gutter = row === view.row ? CURSOR : SPACE;
    if (range && comparePositions(range[0], position) <= 0 && comparePositions(position, range[1]) <= 0)
      return [gutter, toSpan(getLineText(fit(line, scrollable.width)), THEME.selection)];
    if (!block || getRowBlock(line) !== block) return [gutter, ...line];
    const barred = highlightBar(line);
    return barred ? [gutter, ...barred] : [row === view.row ? CURSOR : toSpan("▏", THEME.accent), ...line];
  });
}
