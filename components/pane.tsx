import { Box, Transform } from "ink";
import { createContext, useContext } from "react";
import { type Line, measureLine, paint, toSpan, truncate } from "../src/model/line.ts";
import { createOwnedCache } from "../src/model/memoize.ts";
import { markPrerendered } from "../src/view/prerendered.ts";

type Painter = (line: Line) => string;

/** Gives a line its escape codes, with the user's theme. */
export const PainterContext = createContext<Painter>((line) => paint(line, "color"));

type Props = Readonly<{ lines: readonly Line[]; width: number; height?: number }>;

const painted = createOwnedCache<string>();

function renderLine(line: Line, room: number, paintLine: Painter): string {
  const width = measureLine(line);
  return width > room ? renderLine(truncate(line, room), room, paintLine) : markPrerendered(paintLine(line), width);
}

/**
 * Draws lines that are already wrapped and styled in a box of fixed size. Ink measures only a dot for each line, which
 * keeps frames cheap and its caches small.
 */
export function Pane({ lines, width, height = lines.length }: Props) {
  const paintLine = useContext(PainterContext);
  const render = (line: Line) => painted(line, [width, paintLine], () => renderLine(line, width, paintLine));
  if (height <= 0 || width <= 0) return null;
  return (
    <Box width={width} height={height} flexShrink={0}>
      <Transform transform={(_, y) => render(lines[y] ?? [])}>{".\n".repeat(height).trimEnd()}</Transform>
    </Box>
  );
}

/** Replaces the whole screen when the terminal is too small to use. */
export function TooSmall({ width }: Readonly<{ width: number }>) {
  return <Pane lines={[[toSpan("ah needs 24x5")]]} width={width} />;
}
