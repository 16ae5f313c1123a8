/** Switches between tabs, and keeps the active tab's content in step with the open session. */
import { NO_TABS, type State, type Tabs } from "../state.ts";
import type { Direction } from "../widgets/bindings.ts";
import { TABS, type Tab, type TabContent, type TabRequest } from "./content.ts";

/** In the order of their keys. Null is the transcript. */
export const TAB_ORDER: readonly (Tab | null)[] = [null, ...TABS];

export function withTabs(state: State, change: Partial<Tabs>): State {
  return { ...state, tabs: { ...state.tabs, ...change } };
}

export function showTab(state: State, tab: Tab | null): State {
  return state.reader ? { ...state, reader: { ...state.reader, tab, cameFrom: null } } : state;
}

export function nextTab(state: State, direction: Direction): State {
  const index = TAB_ORDER.indexOf(state.reader?.tab ?? null) + direction;
  return showTab(state, TAB_ORDER.at(index % TAB_ORDER.length) ?? null);
}

function sameTab(a: TabRequest | null, b: TabRequest): boolean {
  return a?.key === b.key && a.tab === b.tab;
}

/** Null until the tab in front has been answered. */
export function contentOf({ tabs: { request, contents } }: State): TabContent | null {
  return (request && contents[request.tab]) ?? null;
}

export function tabIsLoaded(state: State): boolean {
  return contentOf(state) !== null || state.tabs.failure !== null;
}

export function receiveTab(state: State, content: TabContent): State {
  if (!sameTab(state.tabs.request, content.request)) return state;
  return withTabs(state, { contents: { ...state.tabs.contents, [content.request.tab]: content }, failure: null });
}

export function receiveTabFailure(state: State, request: TabRequest, failure: string): State {
  return sameTab(state.tabs.request, request) ? withTabs(state, { contents: {}, failure }) : state;
}

/** Each tab keeps its content and its cursor for as long as the same session is read. */
export function followTab(state: State): State {
  const { reader, tabs } = state;
  if (!reader) return tabs === NO_TABS ? state : { ...state, tabs: NO_TABS };
  const { key } = reader.row.session;
  const request = reader.tab && { key, tab: reader.tab };
  if (tabs.key !== key) return { ...state, tabs: { ...NO_TABS, key, request, find: tabs.find } };
  const unchanged = request ? sameTab(tabs.request, request) : tabs.request === null;
  return unchanged ? state : withTabs(state, { request, failure: null });
}
