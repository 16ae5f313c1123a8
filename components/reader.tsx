import { readerLines } from "../src/view/reading/reader-lines.ts";
import { layout, type Reader as Open, type State } from "../src/view/state.ts";
import { tabBar } from "../src/view/tabs/bar.ts";
import { Pane } from "./pane.tsx";

export function Reader({ state, reader, height }: Readonly<{ state: State; reader: Open; height: number }>) {
  const { ruled, body } = layout(state);
  const { title, lines } = readerLines(state, reader);
  return (
    <>
      <Pane lines={[title, ...(ruled && height >= 0 ? [tabBar(reader.tab, body.width)] : [])]} width={body.width} />
      <Pane lines={lines} width={body.width} height={height} />
    </>
  );
}
