import { panelOf } from "../src/view/dialogs/panel.ts";
import { hintLine } from "../src/view/hint-line.ts";
import { cropLayout, type Layout } from "../src/view/layout.ts";
import { emptyLines, emptyReason } from "../src/view/list/empty-lines.ts";
import { listLines } from "../src/view/list/list-lines.ts";
import { searchBox } from "../src/view/list/search-box.ts";
import { previewLines } from "../src/view/reading/preview-lines.ts";
import { extraLines, layout, type State } from "../src/view/state.ts";
import { statusLine } from "../src/view/status-line.ts";
import { divider } from "../src/view/widgets/theme.ts";
import { Dialog } from "./dialog.tsx";
import { TooSmall } from "./pane.tsx";
import { Preview } from "./preview.tsx";
import { Reader } from "./reader.tsx";
import { SearchBox } from "./search-box.tsx";
import { SessionList } from "./session-list.tsx";
import { SplitView } from "./split-view.tsx";
import { StatusBar } from "./status-bar.tsx";

export function Browser({ state }: Readonly<{ state: State }>) {
  const full = layout(state);
  if (full.shape === "tiny") return <TooSmall width={full.body.width} />;
  const panel = state.dialog && panelOf(state, state.dialog);
  // Ink cannot draw one box over another, so the panes end where the dialog begins.
  const visible = panel ? cropLayout(full, panel.y) : full;
  return (
    <>
      {state.reader ? (
        <Reader state={state} reader={state.reader} layout={visible} />
      ) : (
        <>
          <SearchBox box={searchBox(state)} />
          <Results state={state} full={full} visible={visible} />
        </>
      )}
      {panel && <Dialog panel={panel} width={full.body.width} />}
      <StatusBar
        layout={full}
        notices={extraLines(state, state.reader !== null)}
        status={statusLine(state)}
        hints={hintLine(state)}
        urgent={Boolean(state.message)}
      />
    </>
  );
}

/** Lines are laid out for the full screen, so that opening a dialog does not scroll the panes behind it. */
function Results({ state, full, visible }: Readonly<{ state: State; full: Layout; visible: Layout }>) {
  if (emptyReason(state))
    return <SplitView layout={visible} list={<SessionList area={visible.body} rows={emptyLines(state)} />} />;
  const rows = listLines(state);
  const lines = full.preview ? previewLines(state, full.preview) : [];
  return (
    <SplitView
      layout={visible}
      list={<SessionList area={visible.list} rows={rows} />}
      divider={divider(rows, lines, visible.body.height)}
      preview={<Preview area={visible.preview} lines={lines} />}
    />
  );
}
