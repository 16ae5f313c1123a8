import { Box } from "ink";
import TextInput from "ink-text-input";
import { useContext } from "react";
import { measureLine } from "../src/model/line.ts";
import type { TextBox } from "../src/view/widgets/text-box.ts";
import { PainterContext, Pane } from "./pane.tsx";

/** TextInput makes its placeholder grey even with NO_COLOR. A reset in front leaves only our own style. */
const RESET = "\x1b[0m";

const ignore = () => {};

/**
 * A prompt sign, the text or its placeholder, and a note such as the number of matches. TextInput has no focus, because
 * its own key handling drops fast typing and splits emoji. The reducer edits the text, and the real cursor is the caret.
 */
export function SearchBox({ box }: Readonly<{ box: TextBox }>) {
  const paint = useContext(PainterContext);
  return (
    <Box height={1} flexShrink={0}>
      <Pane lines={[box.sign]} width={measureLine(box.sign)} />
      <Box width={box.width} flexShrink={0}>
        <TextInput
          value={paint(box.text)}
          placeholder={RESET + paint(box.placeholder)}
          focus={false}
          onChange={ignore}
        />
      </Box>
      <Pane lines={[box.note]} width={measureLine(box.note)} />
    </Box>
  );
}
