/** Steps through the versions of a file in the changes tab, and copies or saves one. */
import { toSpan } from "../../model/line.ts";
import { getBaseName, shortenPath } from "../../model/paths.ts";
import { sanitizeText } from "../../model/safe-text.ts";
import { type BrowserState, copyText, openPrompt, showMessage, startTask } from "../state.ts";
import { type Direction, getKeyLabel } from "../widgets/bindings.ts";
import { DIM, THEME, toSafeSpan } from "../widgets/theme.ts";
import type { TabPart } from "./content.ts";
import { getTabView } from "./pane.ts";
import { getTabContent, updateTabs } from "./showing.ts";

type VersionPart = Extract<TabPart, { type: "version" }>;

export function getShownVersion(state: BrowserState): VersionPart | undefined {
  const first = getTabContent(state)?.parts[0];
  return first?.type === "version" ? first : undefined;
}

/** Starts at the version that the edit at the cursor made or, on a file's name, at the session's last. */
function openVersions(state: BrowserState): BrowserState {
  const view = state.reader?.tab === "changes" ? getTabView(state) : null;
  const part = view?.parts.findLast(({ type }, index) => type === "file" && index <= view.cursor.index);
  if (!view || part?.type !== "file")
    return showMessage(state, `Go to a file in the changes tab (${getKeyLabel(state, "reader.changes")}) first`);
  const request = {
    path: part.file.movedTo ?? part.file.path,
    step: view.part === part ? undefined : view.part.origin,
  };
  const { cursors } = state.tabs;
  return updateTabs(state, {
    version: { request, back: cursors.changes },
    cursors: { ...cursors, changes: undefined },
  });
}

export function stepVersion(state: BrowserState, direction: Direction): BrowserState {
  const [shown, { version, cursors }] = [getShownVersion(state), state.tabs];
  if (!shown || !version) return openVersions(state);
  const number = shown.number + direction;
  if (number < 1 || number > shown.count)
    return showMessage(state, `This is the ${direction > 0 ? "last" : "first"} version`);
  const request = { path: shown.path, number };
  return updateTabs(state, { version: { ...version, request }, cursors: { ...cursors, changes: undefined } });
}

const refuseVersion = (state: BrowserState, { number }: VersionPart) =>
  showMessage(state, `Version ${number} is not shown, so it cannot be copied or saved`, "error");

/** Control characters could act on the terminal that the text is pasted into. */
export function copyVersion(state: BrowserState, shown: VersionPart): BrowserState {
  if (shown.text === null) return refuseVersion(state, shown);
  const text = sanitizeText(shown.text);
  const change = text === shown.text ? "" : ", without its carriage returns or control characters";
  return copyText(state, `version ${shown.number}${change}`, text);
}

export function openSaveVersion(state: BrowserState): BrowserState {
  const shown = getShownVersion(state);
  if (!shown)
    return showMessage(state, `Choose a version of a file first (${getKeyLabel(state, "reader.previous_version")})`);
  const { text, number, path } = shown;
  if (text === null) return refuseVersion(state, shown);
  const { cwd, home } = state.context.host;
  const explain = () => [toSpan("A new file; relative to ", DIM), toSafeSpan(shortenPath(cwd, home), THEME.project)];
  const submit = (next: BrowserState, typed: string) =>
    typed.trim() === "" ? next : startTask(next, { type: "save", path: typed.trim(), text });
  const name = sanitizeText(getBaseName(path)).replace(/(?<=.)\.[^.]*$|$/, (extension) => `.v${number}${extension}`);
  return openPrompt(
    state,
    { title: `Save version ${number}`, placeholder: "a file", folders: [], explain, submit },
    name,
  );
}
