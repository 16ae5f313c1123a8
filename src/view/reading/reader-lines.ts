import { agentOf } from "../../agents/roots.ts";
import { grouped } from "../../model/amounts.ts";
import { type Line, span, spread } from "../../model/line.ts";
import { shortPath } from "../../model/paths.ts";
import type { Row } from "../news.ts";
import type { State } from "../state.ts";
import { BOLD, DIM, dotted, SPACE, safe, WARNING } from "../widgets/look.ts";
import type { Reading } from "./sheet.ts";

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

export function readerTitle(state: State, wanted: Row, reading: Reading | null): Line {
  const { row = wanted, page } = state.transcript.shown ?? {};
  const { id, color } = agentOf(row.session);
  const title = dotted([
    page?.parent ? span("subagent", WARNING) : null,
    safe((page?.parent ? page.session : row.session).title || "(no prompt)", BOLD),
    span(id, { color }),
    safe(shortPath(row.folder ?? "", state.context.host.home), { color: "blue" }),
  ]);
  return spread([SPACE, ...title], reading ? [...position(state, row, reading), SPACE] : [], state.size.columns);
}
