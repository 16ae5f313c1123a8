import { type Palette, span } from "../src/model/line.ts";
import { panelOf } from "../src/view/dialogs/panel.ts";
import { hintLine } from "../src/view/hint-line.ts";
import { extraLines, layout, type State } from "../src/view/state.ts";
import { statusLine } from "../src/view/status-line.ts";
import { Dialog } from "./dialog.tsx";
import { Finder } from "./finder.tsx";
import { PaletteContext, Pane } from "./pane.tsx";
import { Reader } from "./reader.tsx";

function Screen({ state }: Readonly<{ state: State }>) {
  const { shape, body, status } = layout(state);
  if (shape === "tiny") return <Pane lines={[[span("ah needs 24x5")]]} width={body.width} />;
  const panel = state.dialog && panelOf(state, state.dialog);
  const height = panel ? panel.y - body.y : body.height;
  const bottom = status ? [statusLine(state), hintLine(state)] : [state.message ? statusLine(state) : hintLine(state)];
  return (
    <>
      {state.reader ? (
        <Reader state={state} reader={state.reader} height={height} />
      ) : (
        <Finder state={state} height={height} />
      )}
      {panel && <Dialog panel={panel} width={body.width} />}
      <Pane lines={[...extraLines(state, state.reader !== null), ...bottom]} width={body.width} />
    </>
  );
}

export function Browser({ state, palette }: Readonly<{ state: State; palette: Palette }>) {
  return (
    <PaletteContext value={palette}>
      <Screen state={state} />
    </PaletteContext>
  );
}
