/** Asking where sessions are exported to. */
import { isAbsolute } from "node:path";
import { chooseFormat, getExportName } from "../../features/export/file-name.ts";
import { formatNumber, pluralize } from "../../model/amounts.ts";
import { toSpan } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import { type Batch, getOnlyRow, nameBatch } from "../batch.ts";
import type { ExportRequest } from "../effects.ts";
import { type BrowserState, type Choice, openMenu, openPrompt, showMessage, startTask } from "../state.ts";
import { DIM, THEME, toSafeSpan } from "../widgets/theme.ts";

const FILES_SHOWN = 4;

function startExport(state: BrowserState, request: ExportRequest): BrowserState {
  return showMessage(startTask(state, { ...request, type: "export" }), "Exporting…");
}

export function openExport(state: BrowserState, batch: Batch, typed?: string): BrowserState {
  const { cwd, home } = state.context.host;
  const only = getOnlyRow(batch)?.session;
  const here = [toSpan(", in ", DIM), toSafeSpan(shortenPath(cwd, home), THEME.project)];
  const describe = (path: string) =>
    chooseFormat(path.trim()) === "markdown" ? "Markdown" : `HTML (${only ? ".md" : "*.md"} for Markdown)`;
  const explain = (_: BrowserState, path: string) => [
    toSpan(`${describe(path)}, ${only ? "" : "a file for each, "}secrets masked`, DIM),
    ...(isAbsolute(path) || path.startsWith("~") ? [] : here),
  ];
  const submit = (next: BrowserState, path: string) =>
    path.trim() === "" ? next : startExport(next, { batch, path: path.trim(), existing: "ask" });
  const title = `Export ${only?.title ?? nameBatch(batch)}`;
  const prompt = { title, placeholder: only ? "a file or a folder" : "a folder", folders: [], explain, submit };
  return openPrompt(state, prompt, typed ?? (only ? getExportName(only, "html") : "ah-export/"));
}

/** Nothing has been written yet. Keys that were typed ahead must not answer the question. */
export function openReplace(state: BrowserState, request: ExportRequest, files: readonly string[]): BrowserState {
  const { batch, path } = request;
  const others = batch.rows.length - files.length;
  const [it, its] = files.length === 1 ? ["it", "its"] : ["them", "their"];
  const exportWith = (existing: ExportRequest["existing"]) => (next: BrowserState) =>
    startExport(next, { batch, path, existing });
  const choices: Choice[] = [
    { label: `Choose another ${getOnlyRow(batch) ? "name" : "folder"}…`, run: (next) => openExport(next, batch, path) },
    { label: `Replace ${it}`, note: `${its} current content is lost`, run: exportWith("replace") },
  ];
  if (others > 0)
    choices.push({ label: `Keep ${it}`, note: `export only ${pluralize(others, "other")}`, run: exportWith("keep") });
  const names = files.slice(0, FILES_SHOWN).map((file) => shortenPath(file, state.context.host.home));
  const intro =
    files.length > names.length ? [...names, `and ${formatNumber(files.length - names.length)} more`] : names;
  const title = files.length === 1 ? "This file exists" : `${formatNumber(files.length)} files exist`;
  return openMenu({ ...state, queuedKeys: [], message: null }, { title, intro, choices });
}
