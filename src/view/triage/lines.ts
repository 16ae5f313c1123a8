/** The lines above and below the candidates. */
import { grouped } from "../../model/amounts.ts";
import { span } from "../../model/line.ts";
import { fitHints, type Hint } from "../hint-line.ts";
import type { Frame } from "../picker/lines.ts";
import { type TextBox, textBox } from "../widgets/text-box.ts";
import { DIM, ERROR, SPACE, safe } from "../widgets/theme.ts";
import type { TriageState } from "./state.ts";

function boxOf({ picker: { editor, size }, lessons, filtering, rewording }: TriageState): TextBox {
  if (rewording) return textBox(rewording, "", [span("reword", DIM)], size.columns);
  const left = grouped(lessons.filter(({ state }) => state === "candidate").length);
  const count = size.columns < 50 ? left : `${left} of ${grouped(lessons.length)} to decide`;
  return textBox(editor, filtering ? "filter" : "/ to filter", [span(count, DIM)], size.columns);
}

function hintsOf({ picker: { reading, editor }, past, filtering, rewording }: TriageState): Hint[] {
  if (rewording || filtering)
    return [
      ["Enter", rewording ? "approve in these words" : "keep the filter", 0],
      ["Esc", "cancel", 1],
    ];
  return [
    ["a", "approve", 0],
    ["e", "reword", 2],
    ["r", "reject", 0],
    ["s", "snooze", 3],
    ["c", "scope", 4],
    ...(past.length > 0 ? [["u", "undo", 2] as const] : []),
    reading ? ["↑↓", "scroll", 6] : ["Tab", "read", 5],
    reading || editor.text ? ["Esc", "back", 1] : ["q", "quit", 1],
  ];
}

export function triageFrame(state: TriageState): Frame {
  const { note, picker } = state;
  return {
    box: boxOf(state),
    note: note ? [SPACE, safe(note.text, note.failed ? ERROR : undefined)] : [],
    hints: fitHints(hintsOf(state), picker.size.columns),
  };
}
