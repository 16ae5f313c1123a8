import type { Line } from "../src/model/line.ts";
import type { Area } from "../src/view/layout.ts";
import { Pane } from "./pane.tsx";

/** The visible rows of sessions, or of a picker's items. They share one pane, because Ink's cost grows with each box. */
export function SessionList({ area, rows }: Readonly<{ area: Area; rows: readonly Line[] }>) {
  return <Pane lines={rows} width={area.width} height={area.height} />;
}
