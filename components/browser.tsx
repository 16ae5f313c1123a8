import { renderPanel } from "../src/view/dialogs/panel.ts";
import { renderHintLine } from "../src/view/hint-line.ts";
import { cropLayout, type ScreenLayout } from "../src/view/layout.ts";
import { getEmptyReason, renderEmptyList } from "../src/view/list/empty-lines.ts";
import { renderList } from "../src/view/list/list-lines.ts";
import { renderSearchBox } from "../src/view/list/search-box.ts";
import { renderPreview } from "../src/view/reading/preview-lines.ts";
import { type BrowserState, getLayout, renderExtraLines } from "../src/view/state.ts";
import { renderStatusLine } from "../src/view/status-line.ts";
import { renderDivider } from "../src/view/widgets/theme.ts";
import { Dialog } from "./dialog.tsx";
import { TooSmall } from "./pane.tsx";
import { Preview } from "./preview.tsx";
import { Reader } from "./reader.tsx";
import { SearchBox } from "./search-box.tsx";
import { SessionList } from "./session-list.tsx";
import { SplitView } from "./split-view.tsx";
import { StatusBar } from "./status-bar.tsx";

export function Browser({ state }: Readonly<{ state: BrowserState }>) {
  const full = getLayout(state);
  if (full.shape === "tiny") return <TooSmall width={full.body.width} />;
  const panel = state.dialog && renderPanel(state, state.dialog);
  // Ink cannot draw one box over another, so the panes end where the dialog begins.
  const visible = panel ? cropLayout(full, panel.y) : full;
  return (
    <>
      {state.reader ? (
        <Reader state={state} reader={state.reader} layout={visible} />
      ) : (
        <>
          <SearchBox box={renderSearchBox(state)} />
          <Results state={state} full={full} visible={visible} />
        </>
      )}
      {panel && <Dialog panel={panel} width={full.body.width} />}
      <StatusBar
        layout={full}
        notices={renderExtraLines(state, state.reader !== null)}
        status={renderStatusLine(state)}
        hints={renderHintLine(state)}
        urgent={Boolean(state.message)}
      />
    </>
  );
}

type ResultsProps = Readonly<{ state: BrowserState; full: ScreenLayout; visible: ScreenLayout }>;

/** Lines are laid out for the full screen, so that opening a dialog does not scroll the panes behind it. */
function Results({ state, full, visible }: ResultsProps) {
  if (getEmptyReason(state))
    return <SplitView layout={visible} list={<SessionList area={visible.body} rows={renderEmptyList(state)} />} />;
  const rows = renderList(state);
  const lines = full.preview ? renderPreview(state, full.preview) : [];
  return (
    <SplitView
      layout={visible}
      list={<SessionList area={visible.list} rows={rows} />}
      divider={renderDivider(rows, lines, visible.body.height)}
      preview={<Preview area={visible.preview} lines={lines} />}
    />
  );
}
