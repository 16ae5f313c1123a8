import type { Row } from "../src/view/news.ts";
import { readerTitle } from "../src/view/reading/reader-lines.ts";
import { readingOf } from "../src/view/reading/sheet.ts";
import { stepPane } from "../src/view/reading/step-pane.ts";
import { layout, type State } from "../src/view/state.ts";
import { rule } from "../src/view/widgets/look.ts";
import { Pane } from "./pane.tsx";

export function Reader({ state, row, height }: Readonly<{ state: State; row: Row; height: number }>) {
  const { ruled, body } = layout(state);
  const reading = readingOf(state);
  return (
    <>
      <Pane
        lines={[readerTitle(state, row, reading), ...(ruled && height >= 0 ? [rule(body.width)] : [])]}
        width={body.width}
      />
      <Pane lines={stepPane(state, reading, body.width)} width={body.width} height={height} />
    </>
  );
}
