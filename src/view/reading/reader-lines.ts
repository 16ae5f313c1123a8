import { agentOf } from "../../agents/roots.ts";
import { grouped } from "../../model/amounts.ts";
import { type Line, span, spread } from "../../model/line.ts";
import { shortPath } from "../../model/paths.ts";
import type { Session } from "../../model/session.ts";
import type { Row } from "../protocol.ts";
import { layout, type Reader, type State } from "../state.ts";
import { tabName } from "../tabs/bar.ts";
import { fileAtCursor, tabPane, tabPosition, tabViewOf } from "../tabs/pane.ts";
import { BOLD, DIM, dotted, HEADING, SPACE, safe, WARNING } from "../widgets/theme.ts";
import { type Reading, readingOf } from "./sheet.ts";
import { stepPane } from "./step-pane.ts";

function position(state: State, row: Row, { page, step, cursor }: Reading): Line {
  const { prompts } = page.overview;
  const prompt = prompts.findLastIndex(({ number }) => number <= step.number) + 1;
  const total = page.earlier + page.steps.length + page.later;
  const percent = span(`${Math.floor((100 * (page.earlier + cursor.index)) / total)}%`, DIM);
  const end = row.live ? span("following", { color: "green" }) : span("end", DIM);
  const inPrompts = prompt > 0 && state.size.columns >= 50;
  return dotted([
    inPrompts ? span(`prompt ${grouped(prompt)}/${grouped(prompts.length)}`, DIM) : null,
    state.transcript.anchor === "end" ? end : percent,
  ]);
}

/** `subagent` is named in place of the listed session. */
function titleOf(state: State, row: Row, subagent: Session | null, right: Line): Line {
  const { id, color } = agentOf(row.session);
  const title = dotted([
    subagent ? span("subagent", WARNING) : null,
    safe((subagent ?? row.session).title || "(no prompt)", BOLD),
    span(id, { color }),
    safe(shortPath(row.folder ?? "", state.context.host.home), { color: "blue" }),
  ]);
  return spread([SPACE, ...title], right.length > 0 ? [...right, SPACE] : [], state.size.columns);
}

export function readerLines(state: State, { row: wanted, tab }: Reader): { title: Line; lines: Line[] } {
  const { ruled, body } = layout(state);
  if (tab) {
    const view = tabViewOf(state);
    const following = wanted.live && state.tabs.cursors[tab] === "end";
    const place = following ? span("following", { color: "green" }) : view && span(tabPosition(view), DIM);
    const file = view && body.width >= 60 ? safe(fileAtCursor(view), DIM) : null;
    const right = dotted([ruled ? null : span(tabName(tab), HEADING), file, place]);
    return { title: titleOf(state, wanted, null, right), lines: tabPane(state, tab, view) };
  }
  const { row = wanted, page } = state.transcript.shown ?? {};
  const reading = readingOf(state);
  const title = titleOf(state, row, page?.parent ? page.session : null, reading ? position(state, row, reading) : []);
  return { title, lines: stepPane(state, reading, body.width) };
}
