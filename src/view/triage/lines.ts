/** The lines above and below the candidates. */

import { formatNumber } from "../../model/amounts.ts";
import { toSpan } from "../../model/line.ts";
import { fitHints, type Hint } from "../hint-line.ts";
import type { PickerFrame } from "../picker/lines.ts";
import { getKeyLabel } from "../widgets/bindings.ts";
import { renderTextBox, type TextBox } from "../widgets/text-box.ts";
import { DIM, ERROR, SPACE, toSafeSpan } from "../widgets/theme.ts";
import type { TriageState } from "./state.ts";

function renderBox({ picker: { editor, size, keys }, lessons, filtering, rewording }: TriageState): TextBox {
  if (rewording) return renderTextBox(rewording, "", [toSpan("reword", DIM)], size.columns);
  const left = formatNumber(lessons.filter(({ state }) => state === "candidate").length);
  const count = size.columns < 50 ? left : `${left} of ${formatNumber(lessons.length)} to decide`;
  return renderTextBox(
    editor,
    filtering ? "filter" : `${getKeyLabel({ keys }, "triage.filter")} to filter`,
    [toSpan(count, DIM)],
    size.columns,
  );
}

function listHints({ picker: { reading, editor }, past, filtering, rewording }: TriageState): Hint[] {
  if (rewording || filtering)
    return [
      ["dialog.accept", rewording ? "approve in these words" : "keep the filter", 0],
      ["dialog.close", "cancel", 1],
    ];
  return [
    ["triage.approve", "approve", 0],
    ["triage.reword", "reword", 2],
    ["triage.reject", "reject", 0],
    ["triage.snooze", "snooze", 3],
    ["triage.next_scope", "scope", 4],
    ...(past.length > 0 ? [["triage.undo", "undo", 2] as const] : []),
    reading ? [["reader.up", "reader.down"], "scroll", 6] : ["list.read", "read", 5],
    reading || editor.text ? [reading ? "reader.back" : "triage.back", "back", 1] : ["triage.quit", "quit", 1],
  ];
}

export function renderTriageFrame(state: TriageState): PickerFrame {
  const { note, picker } = state;
  return {
    box: renderBox(state),
    note: note ? [SPACE, toSafeSpan(note.text, note.failed ? ERROR : undefined)] : [],
    hints: fitHints(listHints(state), picker),
  };
}
