import { Box } from "ink";
import type { ReactNode } from "react";
import { type Line, toSpan } from "../src/model/line.ts";
import type { ScreenLayout } from "../src/view/layout.ts";
import { DIM } from "../src/view/widgets/theme.ts";
import { Pane } from "./pane.tsx";

type Props = Readonly<{ layout: ScreenLayout; list: ReactNode; divider?: readonly Line[]; preview?: ReactNode }>;

/** Puts the preview beside the list in a wide terminal, and below it in a narrow one. */
export function SplitView({ layout, list, divider = [], preview }: Props) {
  const { body } = layout;
  const sideBySide = layout.shape === "side" && divider.length > 0;
  const border = `${"─".repeat(layout.list.width)}${sideBySide ? "┬" : ""}`.padEnd(body.width, "─");
  return (
    <>
      {layout.ruled && <Pane lines={[[toSpan(border, DIM)]]} width={body.width} />}
      <Box flexDirection={sideBySide ? "row" : "column"} flexShrink={0}>
        {list}
        {sideBySide && <Pane lines={divider} width={1} />}
        {preview}
      </Box>
    </>
  );
}
