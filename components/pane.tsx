import { Box, Transform } from "ink";
import { createContext, useContext } from "react";
import { type Line, type Palette, paint, truncate } from "../src/model/line.ts";

export const PaletteContext = createContext<Palette>("color");

type Props = Readonly<{ lines: readonly Line[]; width: number; height?: number }>;

/** Finished lines in a box of fixed size. Ink measures only a placeholder, which keeps frames cheap and its caches small. */
export function Pane({ lines, width, height = lines.length }: Props) {
  const palette = useContext(PaletteContext);
  if (height <= 0 || width <= 0) return null;
  return (
    <Box width={width} height={height} flexShrink={0}>
      <Transform transform={(_, y) => paint(truncate(lines[y] ?? [], width), palette)}>
        {".\n".repeat(height).trimEnd()}
      </Transform>
    </Box>
  );
}
