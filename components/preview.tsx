import type { Line } from "../src/model/line.ts";
import type { Area } from "../src/view/layout.ts";
import { Pane } from "./pane.tsx";

/** The content of the selected row. `area` is null when the preview is turned off or does not fit. */
export function Preview({ area, lines }: Readonly<{ area: Area | null; lines: readonly Line[] }>) {
  return area && <Pane lines={lines} width={area.width} height={area.height} />;
}
