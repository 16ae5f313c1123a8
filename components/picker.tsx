import { Box } from "ink";
import { type Palette, span } from "../src/model/line.ts";
import { type Frame, itemLines, pickerFrame, previewLines } from "../src/view/picker/lines.ts";
import { type PickerState, pickerLayout } from "../src/view/picker/state.ts";
import { DIM, divider } from "../src/view/widgets/theme.ts";
import { PaletteContext, Pane } from "./pane.tsx";
import { TextField } from "./text-field.tsx";

function Screen({ state, frame }: Readonly<{ state: PickerState; frame: Frame }>) {
  const { shape, body, list, preview, ruled, status } = pickerLayout(state);
  if (shape === "tiny") return <Pane lines={[[span("ah needs 24x5")]]} width={body.width} />;
  const side = shape === "side";
  const rows = itemLines(state, list);
  const text = preview ? previewLines(state, preview) : [];
  return (
    <>
      <TextField box={frame.box} />
      {ruled && <Pane lines={[[span(`${"─".repeat(list.width)}┬`.padEnd(body.width, "─"), DIM)]]} width={body.width} />}
      <Box flexDirection={side ? "row" : "column"} flexShrink={0}>
        <Pane lines={rows} width={list.width} height={list.height} />
        {side && <Pane lines={divider([], text, body.height)} width={1} />}
        {preview && <Pane lines={text} width={preview.width} height={preview.height} />}
      </Box>
      <Pane lines={[...(status ? [frame.note] : []), frame.hints]} width={body.width} />
    </>
  );
}

type Props = Readonly<{ state: PickerState; palette: Palette; frame?: Frame }>;

export function Picker({ state, palette, frame = pickerFrame(state) }: Props) {
  return (
    <PaletteContext value={palette}>
      <Screen state={state} frame={frame} />
    </PaletteContext>
  );
}
