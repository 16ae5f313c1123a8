import { Box } from "ink";
import type { ReactNode } from "react";
import { type Line, span } from "../src/model/line.ts";
import type { Layout } from "../src/view/layout.ts";
import { DIM } from "../src/view/widgets/theme.ts";
import { Pane } from "./pane.tsx";

type Props = Readonly<{ layout: Layout; list: ReactNode; divider?: readonly Line[]; preview?: ReactNode }>;

/** Puts the preview beside the list in a wide terminal, and below it in a narrow one. */
export function SplitView({ layout, list, divider = [], preview }: Props) {
  const { body } = layout;
  const sideBySide = layout.shape === "side" && divider.length > 0;
  const border = `${"─".repeat(layout.list.width)}${sideBySide ? "┬" : ""}`.padEnd(body.width, "─");
  return (
    <>
      {layout.ruled && <Pane lines={[[span(border, DIM)]]} width={body.width} />}
      <Box flexDirection={sideBySide ? "row" : "column"} flexShrink={0}>
        {list}
        {sideBySide && <Pane lines={divider} width={1} />}
        {preview}
      </Box>
    </>
  );
}
