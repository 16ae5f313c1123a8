/** Asking where a session is exported to. */
import { isAbsolute } from "node:path";
import { span } from "../../model/line.ts";
import { shortPath } from "../../model/paths.ts";
import type { Session } from "../../model/session.ts";
import type { Row } from "../protocol.ts";
import { begin, type Choice, type DialogOf, type State } from "../state.ts";
import { editorOf } from "../widgets/editor.ts";
import { DIM, safe } from "../widgets/theme.ts";

/** The name does not use the title, which may contain a secret. */
export function exportName({ agent, id }: Session): string {
  return `${`${agent}-${id}`.replace(/[^\w-]+/g, "-").slice(0, 80)}.md`;
}

export function openExport(state: State, row: Row, typed = exportName(row.session)): State {
  const { cwd, home } = state.context.host;
  const here = [span(", in ", DIM), safe(shortPath(cwd, home), { color: "blue" })];
  const dialog: DialogOf<"prompt"> = {
    type: "prompt",
    title: `Export ${row.session.title}`,
    placeholder: "a file or a folder",
    editor: editorOf(typed),
    folders: [],
    explain: (_, file) => [
      span("Markdown, with secrets masked", DIM),
      ...(isAbsolute(file) || file.startsWith("~") ? [] : here),
    ],
    submit: (next, file) =>
      file.trim() === "" ? next : begin(next, { type: "export", row, file: file.trim(), replace: false }),
  };
  return { ...state, dialog };
}

/** Keys that were typed ahead must not answer the question. */
export function openReplace(state: State, row: Row, file: string): State {
  const { cwd, home } = state.context.host;
  const choices: Choice[] = [
    { label: "Choose another name…", note: "", run: (next) => openExport(next, row, shortPath(file, home, cwd)) },
    {
      label: "Replace it",
      note: "its current content is lost",
      run: (next) => begin(next, { type: "export", row, file, replace: true }),
    },
  ];
  const intro = shortPath(file, home);
  return { ...state, held: [], dialog: { type: "menu", title: "This file exists", intro, choices, index: 0 } };
}
