/** Switches between tabs, and keeps the active tab's content in step with the open session. */
import type { ActionName } from "../../config/default-keys.ts";
import { type BrowserState, NO_TABS, type TabsState } from "../state.ts";
import type { Direction } from "../widgets/bindings.ts";
import { TABS, type Tab, type TabContent, type TabRequest } from "./content.ts";

/** In the order of their keys. Null is the transcript. */
export const TAB_ORDER: readonly (Tab | null)[] = [null, ...TABS];

export const getTabAction = (tab: Tab | null): ActionName => `reader.${tab ?? "transcript"}`;

export function updateTabs(state: BrowserState, change: Partial<TabsState>): BrowserState {
  return { ...state, tabs: { ...state.tabs, ...change } };
}

export function showTab(state: BrowserState, tab: Tab | null): BrowserState {
  return state.reader ? { ...state, reader: { ...state.reader, tab, cameFrom: null } } : state;
}

export function showNextTab(state: BrowserState, direction: Direction): BrowserState {
  const index = TAB_ORDER.indexOf(state.reader?.tab ?? null) + direction;
  return showTab(state, TAB_ORDER.at(index % TAB_ORDER.length) ?? null);
}

const formatVersion = ({ version }: TabRequest) =>
  JSON.stringify([version?.path, version?.number, version?.step?.number]);

function isSameTab(a: TabRequest | null, b: TabRequest): boolean {
  return a?.key === b.key && a.tab === b.tab && formatVersion(a) === formatVersion(b);
}

/** Null until the tab in front has been answered. */
export function getTabContent({ tabs: { request, contents } }: BrowserState): TabContent | null {
  const content = request && contents[request.tab];
  return content && content.request.version?.path === request.version?.path ? content : null;
}

export function isTabLoaded(state: BrowserState): boolean {
  const content = getTabContent(state);
  // One version stays on the screen until the next has come.
  return (content !== null && isSameTab(state.tabs.request, content.request)) || state.tabs.failure !== null;
}

export function closeVersions(state: BrowserState): BrowserState {
  const { version, cursors } = state.tabs;
  return updateTabs(state, { version: undefined, cursors: { ...cursors, changes: version?.back } });
}

export function receiveTab(state: BrowserState, content: TabContent): BrowserState {
  if (!isSameTab(state.tabs.request, content.request)) return state;
  return updateTabs(state, { contents: { ...state.tabs.contents, [content.request.tab]: content }, failure: null });
}

export function receiveTabFailure(state: BrowserState, request: TabRequest, failure: string): BrowserState {
  return isSameTab(state.tabs.request, request) ? updateTabs(state, { contents: {}, failure }) : state;
}

/** Each tab keeps its content and its cursor for as long as the same session is read. */
export function followTab(state: BrowserState): BrowserState {
  const { reader, tabs } = state;
  if (!reader) return tabs === NO_TABS ? state : { ...state, tabs: NO_TABS };
  const { key } = reader.row.session;
  const version = tabs.key === key && reader.tab === "changes" ? tabs.version?.request : undefined;
  const request = reader.tab && { key, tab: reader.tab, ...(version && { version }) };
  if (tabs.key !== key) return { ...state, tabs: { ...NO_TABS, key, request, find: tabs.find } };
  const unchanged = request ? isSameTab(tabs.request, request) : tabs.request === null;
  return unchanged ? state : updateTabs(state, { request, failure: null });
}
