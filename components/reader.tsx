import type { ScreenLayout } from "../src/view/layout.ts";
import { renderReader } from "../src/view/reading/reader-lines.ts";
import type { BrowserState, ReaderState } from "../src/view/state.ts";
import { renderTabBar } from "../src/view/tabs/bar.ts";
import { Pane } from "./pane.tsx";

type Props = Readonly<{ state: BrowserState; reader: ReaderState; layout: ScreenLayout }>;

/** One session on the whole screen: its title, the tab bar and the open tab. */
export function Reader({ state, reader, layout: { ruled, body } }: Props) {
  const { title, lines } = renderReader(state, reader);
  return (
    <>
      <Pane lines={ruled ? [title, renderTabBar(state.keys, reader.tab, body.width)] : [title]} width={body.width} />
      <Pane lines={lines} width={body.width} height={body.height} />
    </>
  );
}
