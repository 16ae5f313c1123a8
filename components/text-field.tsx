import { Box } from "ink";
import TextInput from "ink-text-input";
import { useContext } from "react";
import { lineWidth, paint } from "../src/model/line.ts";
import type { TextBox } from "../src/view/widgets/text-box.ts";
import { PaletteContext, Pane } from "./pane.tsx";

const ignore = () => {};

/** The reducer owns the text and the terminal's own cursor marks the caret, so the input only draws. */
export function TextField({ box }: Readonly<{ box: TextBox }>) {
  const palette = useContext(PaletteContext);
  return (
    <Box height={1} flexShrink={0}>
      <Pane lines={[box.sign]} width={lineWidth(box.sign)} />
      <Box width={box.width} flexShrink={0}>
        <TextInput value={paint(box.text, palette)} focus={false} onChange={ignore} />
      </Box>
      <Pane lines={[box.note]} width={lineWidth(box.note)} />
    </Box>
  );
}
