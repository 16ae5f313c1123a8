import type { Line } from "../src/model/line.ts";
import type { ScreenLayout } from "../src/view/layout.ts";
import { Pane } from "./pane.tsx";

type Props = Readonly<{
  layout: ScreenLayout;
  /** Lines above the status, such as the start of a long error. */
  notices?: readonly Line[];
  status: Line;
  hints: Line;
  /** A very short terminal has one line for both. It shows the hints, unless the status is urgent. */
  urgent?: boolean;
}>;

export function StatusBar({ layout, notices = [], status, hints, urgent = false }: Props) {
  const lines = layout.status ? [status, hints] : [urgent ? status : hints];
  return <Pane lines={[...notices, ...lines]} width={layout.body.width} />;
}
