/** Asking where a session is exported to. */
import { isAbsolute } from "node:path";
import { toSpan } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import type { Session } from "../../model/session.ts";
import type { ListRow } from "../protocol.ts";
import { type BrowserState, type Choice, type DialogOfType, startTask } from "../state.ts";
import { createEditor } from "../widgets/editor.ts";
import { DIM, toSafeSpan } from "../widgets/theme.ts";

/** The name does not use the title, which may contain a secret. */
export function getExportName({ agent, id }: Session): string {
  return `${`${agent}-${id}`.replace(/[^\w-]+/g, "-").slice(0, 80)}.md`;
}

export function openExport(state: BrowserState, row: ListRow, typed = getExportName(row.session)): BrowserState {
  const { cwd, home } = state.context.host;
  const here = [toSpan(", in ", DIM), toSafeSpan(shortenPath(cwd, home), { color: "blue" })];
  const dialog: DialogOfType<"prompt"> = {
    type: "prompt",
    title: `Export ${row.session.title}`,
    placeholder: "a file or a folder",
    editor: createEditor(typed),
    folders: [],
    explain: (_, file) => [
      toSpan("Markdown, with secrets masked", DIM),
      ...(isAbsolute(file) || file.startsWith("~") ? [] : here),
    ],
    submit: (next, file) =>
      file.trim() === "" ? next : startTask(next, { type: "export", row, file: file.trim(), replace: false }),
  };
  return { ...state, dialog };
}

/** Keys that were typed ahead must not answer the question. */
export function openReplace(state: BrowserState, row: ListRow, file: string): BrowserState {
  const { cwd, home } = state.context.host;
  const choices: Choice[] = [
    { label: "Choose another name…", note: "", run: (next) => openExport(next, row, shortenPath(file, home, cwd)) },
    {
      label: "Replace it",
      note: "its current content is lost",
      run: (next) => startTask(next, { type: "export", row, file, replace: true }),
    },
  ];
  const intro = shortenPath(file, home);
  return { ...state, queuedKeys: [], dialog: { type: "menu", title: "This file exists", intro, choices, index: 0 } };
}
