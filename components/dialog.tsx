import { Box } from "ink";
import { toSpan } from "../src/model/line.ts";
import { FRAME_CELLS, type Panel } from "../src/view/dialogs/panel.ts";
import { ACCENT } from "../src/view/widgets/theme.ts";
import { Pane } from "./pane.tsx";
import { SearchBox } from "./search-box.tsx";

/** A menu, a prompt or a list in a frame at the bottom of the screen, or a page of text without a frame. */
export function Dialog({ panel, width }: Readonly<{ panel: Panel; width: number }>) {
  const { heading, framed, closed, box, lines } = panel;
  if (!framed) return <Pane lines={[heading, ...lines]} width={width} />;
  const inner = width - 2 * FRAME_CELLS;
  const drawSide = (text: string) => Array.from({ length: lines.length + (box ? 1 : 0) }, () => [toSpan(text, ACCENT)]);
  return (
    <Box flexDirection="column" flexShrink={0}>
      <Pane lines={[heading]} width={width} />
      <Box>
        <Pane lines={drawSide("│ ")} width={FRAME_CELLS} />
        <Box flexDirection="column" width={inner}>
          {box && <SearchBox box={box} />}
          <Pane lines={lines} width={inner} />
        </Box>
        <Pane lines={drawSide(" │")} width={FRAME_CELLS} />
      </Box>
      {closed && <Pane lines={[[toSpan(`╰${"─".repeat(width - 2)}╯`, ACCENT)]]} width={width} />}
    </Box>
  );
}
