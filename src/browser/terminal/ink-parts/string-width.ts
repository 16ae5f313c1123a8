// Replaces string-width, so that Ink counts columns exactly as our lines do.
import { sealedWidth } from "../../../view/prerendered.ts";
import { cellsOf, cellWidth } from "../cells.ts";

export default function stringWidth(text: string): number {
  if (text.length === 1) return cellWidth(text);
  return sealedWidth(text) ?? cellsOf(text).reduce((sum, cell) => sum + cellWidth(cell.value), 0);
}
