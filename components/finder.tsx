import { Box } from "ink";
import { span } from "../src/model/line.ts";
import { emptyLines, emptyReason } from "../src/view/list/empty-lines.ts";
import { listLines } from "../src/view/list/list-lines.ts";
import { searchBox } from "../src/view/list/search-box.ts";
import { previewLines } from "../src/view/reading/preview-lines.ts";
import { layout, type State } from "../src/view/state.ts";
import { DIM, divider } from "../src/view/widgets/theme.ts";
import { Pane } from "./pane.tsx";
import { TextField } from "./text-field.tsx";

/** `height` is what a dialog leaves of the body. It covers the panes, and at -1 the rule above them too. */
type Props = Readonly<{ state: State; height: number }>;

function Results({ state, height }: Props) {
  const { shape, body, list, preview } = layout(state);
  if (emptyReason(state)) return <Pane lines={emptyLines(state)} width={body.width} height={height} />;
  const side = shape === "side";
  const rows = listLines(state);
  const steps = preview ? previewLines(state, preview) : [];
  return (
    <Box flexDirection={side ? "row" : "column"} flexShrink={0}>
      <Pane lines={rows} width={list.width} height={Math.min(height, list.height)} />
      {side && <Pane lines={divider(rows, steps, height)} width={1} />}
      {preview && <Pane lines={steps} width={preview.width} height={height - (preview.y - body.y)} />}
    </Box>
  );
}

/** The search box, the list and the preview. */
export function Finder({ state, height }: Props) {
  const { ruled, body, list } = layout(state);
  const joint = height > 0 && !emptyReason(state) ? "┬" : "";
  const rule = [span(("─".repeat(list.width) + joint).padEnd(body.width, "─"), DIM)];
  return (
    <>
      <TextField box={searchBox(state)} />
      {ruled && height >= 0 && <Pane lines={[rule]} width={body.width} />}
      <Results state={state} height={height} />
    </>
  );
}
