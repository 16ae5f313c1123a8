import type { CommandContext } from "../../command/command-context.ts";
import { deliverPage } from "../../command/deliver-page.ts";
import type { Document } from "../../command/result.ts";
import { UserError } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import { readExtras } from "./extras.ts";
import type { WrappedValues } from "./options.ts";
import { renderWrappedPage } from "./page/page.ts";
import { chooseRoastAgent, roast } from "./roast.ts";
import type { Slide } from "./story/slides.ts";
import { buildStory, type ExtraSlide, isEmptyStory } from "./story/story.ts";

const ROAST_SECONDS = 90;

function maskSlide({ title, headline, subline, footnote }: Slide, by: string | null, history: History): ExtraSlide {
  const mask = (text: string | null) => text && history.mask(text);
  const optional = { subline: mask(subline), footnote: mask(footnote) };
  return { title: mask(title), headline: history.mask(headline), ...optional, improvised_by: by };
}

export async function runWrapped(values: WrappedValues, run: CommandContext): Promise<Document> {
  const { context, now } = run;
  const agent = values.roast || values.roast_with !== undefined ? chooseRoastAgent(values.roast_with, context) : null;
  if (!agent && values.roast_timeout !== undefined) throw new UserError("--roast-timeout needs --roast.");
  const extras = values.extras === undefined ? [] : await readExtras(values.extras, context.host);
  const history = await run.history({ masked: true });
  const added = extras.map((slide) => maskSlide(slide, null, history));
  let data = buildStory(history, values.year ?? new Date(now).getFullYear(), added, now);
  if (isEmptyStory(data)) run.note(`No sessions in ${data.year}${agent ? ", so nothing to roast" : ""}.`);
  else if (agent) {
    const slides = await roast(agent, data, values.roast_timeout ?? ROAST_SECONDS, run);
    data = { ...data, slides: [...data.slides, ...slides.map((slide) => maskSlide(slide, agent.name, history))] };
  }
  return deliverPage(data, renderWrappedPage, `wrapped-${data.year}.html`, values.out, run);
}
