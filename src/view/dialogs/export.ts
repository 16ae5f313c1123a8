/** Asking where a session is exported to. */
import { isAbsolute } from "node:path";
import { toSpan } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import type { Session } from "../../model/session.ts";
import type { ListRow } from "../protocol.ts";
import { type BrowserState, type Choice, openMenu, openPrompt, startTask } from "../state.ts";
import { DIM, THEME, toSafeSpan } from "../widgets/theme.ts";

/** The name does not use the title, which may contain a secret. */
export function getExportName({ agent, id }: Session): string {
  return `${`${agent}-${id}`.replace(/[^\w-]+/g, "-").slice(0, 80)}.md`;
}

export function openExport(state: BrowserState, row: ListRow, typed = getExportName(row.session)): BrowserState {
  const { cwd, home } = state.context.host;
  const here = [toSpan(", in ", DIM), toSafeSpan(shortenPath(cwd, home), THEME.project)];
  const note = toSpan("Markdown, with secrets masked", DIM);
  const explain = (_: BrowserState, file: string) => [note, ...(isAbsolute(file) || file.startsWith("~") ? [] : here)];
  const submit = (next: BrowserState, file: string) =>
    file.trim() === "" ? next : startTask(next, { type: "export", row, file: file.trim(), replace: false });
  const title = `Export ${row.session.title}`;
  return openPrompt(state, { title, placeholder: "a file or a folder", folders: [], explain, submit }, typed);
}

/** Keys that were typed ahead must not answer the question. */
export function openReplace(state: BrowserState, row: ListRow, file: string): BrowserState {
  const { cwd, home } = state.context.host;
  const choices: Choice[] = [
    { label: "Choose another name…", run: (next) => openExport(next, row, shortenPath(file, home, cwd)) },
    {
      label: "Replace it",
      note: "its current content is lost",
      run: (next) => startTask(next, { type: "export", row, file, replace: true }),
    },
  ];
  return openMenu({ ...state, queuedKeys: [] }, { title: "This file exists", intro: shortenPath(file, home), choices });
}
