import { getAgent } from "../../agents/roots.ts";
import { formatNumber } from "../../model/amounts.ts";
import { justifyLine, type Line, measureLine, toSpan } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import type { Session } from "../../model/session.ts";
import type { ListRow } from "../protocol.ts";
import { type BrowserState, getLayout, type ReaderState } from "../state.ts";
import { getTabName } from "../tabs/bar.ts";
import { formatTabPosition, getFileAtCursor, getTabView, renderTabPane } from "../tabs/pane.ts";
import { BOLD, DIM, HEADING, joinWithDots, SPACE, THEME, toSafeSpan, WARNING } from "../widgets/theme.ts";
import { getTranscriptView, renderStepPane, type TranscriptView } from "./transcript-view.ts";

function renderPosition(state: BrowserState, row: ListRow, { page, step, cursor }: TranscriptView): Line {
  const { prompts } = page.overview;
  const prompt = prompts.findLastIndex(({ number }) => number <= step.number) + 1;
  const total = page.earlier + page.steps.length + page.later;
  const percent = toSpan(`${Math.floor((100 * (page.earlier + cursor.index)) / total)}%`, DIM);
  const end = row.live ? toSpan("following", THEME.live) : toSpan("end", DIM);
  const inPrompts = prompt > 0 && state.size.columns >= 50;
  return joinWithDots([
    inPrompts ? toSpan(`prompt ${formatNumber(prompt)}/${formatNumber(prompts.length)}`, DIM) : null,
    state.transcript.anchor === "end" ? end : percent,
  ]);
}

/** `subagent` is named in place of the listed session. */
function renderTitle(state: BrowserState, row: ListRow, subagent: Session | null, right: Line): Line {
  const parts = [
    subagent ? toSpan("subagent", WARNING) : null,
    toSafeSpan((subagent ?? row.session).title || "(no prompt)", BOLD),
    toSpan(getAgent(row.session).id, THEME.agent),
    toSafeSpan(shortenPath(row.folder ?? "", state.context.host.home), THEME.project),
  ];
  // The folder and then the agent are left out whole, if the title needs their room.
  const room = state.size.columns - measureLine(right) - 3;
  const forms = [parts, parts.slice(0, -1)].map(joinWithDots);
  const title = forms.find((form) => measureLine(form) <= room) ?? joinWithDots(parts.slice(0, -2));
  return justifyLine([SPACE, ...title], right.length > 0 ? [...right, SPACE] : [], state.size.columns);
}

export function renderReader(state: BrowserState, { row: wanted, tab }: ReaderState): { title: Line; lines: Line[] } {
  const { ruled, body } = getLayout(state);
  if (tab) {
    const view = getTabView(state);
    const following = wanted.live && state.tabs.cursors[tab] === "end";
    const place = following ? toSpan("following", THEME.live) : view && toSpan(formatTabPosition(view), DIM);
    const file = view && body.width >= 60 ? toSafeSpan(getFileAtCursor(view), DIM) : null;
    const right = joinWithDots([ruled ? null : toSpan(getTabName(tab), HEADING), file, place]);
    return { title: renderTitle(state, wanted, null, right), lines: renderTabPane(state, tab, view) };
  }
  const { row = wanted, page } = state.transcript.shown ?? {};
  const view = getTranscriptView(state);
  const position = view ? renderPosition(state, row, view) : [];
  const title = renderTitle(state, row, page?.parent ? page.session : null, position);
  return { title, lines: renderStepPane(state, view, body.width) };
}
