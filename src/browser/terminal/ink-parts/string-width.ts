// Replaces string-width, so that Ink counts columns exactly as our lines do.
import { getPrerenderedWidth } from "../../../view/prerendered.ts";
import { measureCell, parseCells } from "../cells.ts";

export default function measureStringWidth(text: string): number {
  if (text.length === 1) return measureCell(text);
  return getPrerenderedWidth(text) ?? parseCells(text).reduce((sum, cell) => sum + measureCell(cell.value), 0);
}
