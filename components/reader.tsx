import type { Layout } from "../src/view/layout.ts";
import { readerLines } from "../src/view/reading/reader-lines.ts";
import type { Reader as ReaderState, State } from "../src/view/state.ts";
import { tabBar } from "../src/view/tabs/bar.ts";
import { Pane } from "./pane.tsx";

type Props = Readonly<{ state: State; reader: ReaderState; layout: Layout }>;

/** One session on the whole screen: its title, the tab bar and the open tab. */
export function Reader({ state, reader, layout: { ruled, body } }: Props) {
  const { title, lines } = readerLines(state, reader);
  return (
    <>
      <Pane lines={ruled ? [title, tabBar(reader.tab, body.width)] : [title]} width={body.width} />
      <Pane lines={lines} width={body.width} height={body.height} />
    </>
  );
}
