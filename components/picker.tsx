import { type PickerFrame, renderPickerItems, renderPickerPreview } from "../src/view/picker/lines.ts";
import { getPickerLayout, type PickerState } from "../src/view/picker/state.ts";
import { renderDivider } from "../src/view/widgets/theme.ts";
import { TooSmall } from "./pane.tsx";
import { Preview } from "./preview.tsx";
import { SearchBox } from "./search-box.tsx";
import { SessionList } from "./session-list.tsx";
import { SplitView } from "./split-view.tsx";
import { StatusBar } from "./status-bar.tsx";

/** The screen for picking a row of a command's output. The triage of lessons uses it with its own `frame`. */
export function Picker({ state, frame }: Readonly<{ state: PickerState; frame: PickerFrame }>) {
  const layout = getPickerLayout(state);
  if (layout.shape === "tiny") return <TooSmall width={layout.body.width} />;
  const rows = renderPickerItems(state, layout.list);
  const lines = layout.preview ? renderPickerPreview(state, layout.preview) : [];
  return (
    <>
      <SearchBox box={frame.box} />
      <SplitView
        layout={layout}
        list={<SessionList area={layout.list} rows={rows} />}
        divider={renderDivider(rows, lines, layout.body.height)}
        preview={<Preview area={layout.preview} lines={lines} />}
      />
      <StatusBar layout={layout} status={frame.note} hints={frame.hints} />
    </>
  );
}
