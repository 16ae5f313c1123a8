import type { CommandContext } from "../../command/command-context.ts";
import { deliverPage } from "../../command/deliver-page.ts";
import type { Document } from "../../command/result.ts";
import { readUsageInScope } from "../../history/usage-records.ts";
import { UserError } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import { findActiveSessions } from "../usage/figures.ts";
import { maskUsageNames } from "../usage/run-report.ts";
import { countConversations } from "./conversations.ts";
import { readExtras } from "./extras.ts";
import type { WrappedValues } from "./options.ts";
import { renderWrappedPage } from "./page/page.ts";
import { chooseRoastAgent, roast } from "./roast.ts";
import type { Slide } from "./story/slides.ts";
import { buildStory, type ExtraSlide, isEmptyStory, type Story } from "./story/story.ts";

const ROAST_SECONDS = 90;

function maskSlide({ title, headline, subline, footnote }: Slide, by: string | null, history: History): ExtraSlide {
  const mask = (text: string | null) => text && history.mask(text);
  const optional = { subline: mask(subline), footnote: mask(footnote) };
  return { title: mask(title), headline: history.mask(headline), ...optional, improvised_by: by };
}

function readYear(history: History, year: number, extras: readonly Slide[], now: number): Story {
  const period = { start: new Date(year, 0).getTime(), end: new Date(year + 1, 0).getTime() };
  const usage = readUsageInScope({ all: true }, history, now, period);
  const sessions = usage.trees.map(({ session }) => session);
  const starts = sessions.map(({ createdAt }) => createdAt).filter((at) => at > 0);
  const ofYear = sessions.filter(({ createdAt, modifiedAt }) => createdAt < period.end && modifiedAt >= period.start);
  const input = {
    year,
    records: maskUsageNames(usage.records, history),
    counts: countConversations(ofYear, period, history),
    sessionsWithoutUsage: findActiveSessions(usage, history).silent.length,
    startsAt: starts.length > 0 ? starts.reduce((a, b) => Math.min(a, b)) : null,
    slides: extras.map((slide) => maskSlide(slide, null, history)),
  };
  return buildStory(input, now);
}

export async function runWrapped(values: WrappedValues, run: CommandContext): Promise<Document> {
  const { context, now } = run;
  const agent = values.roast || values.roast_with !== undefined ? chooseRoastAgent(values.roast_with, context) : null;
  if (!agent && values.roast_timeout !== undefined) throw new UserError("--roast-timeout needs --roast.");
  const extras = values.extras === undefined ? [] : await readExtras(values.extras, context.host);
  const history = await run.history({ masked: true });
  let data = readYear(history, values.year ?? new Date(now).getFullYear(), extras, now);
  if (isEmptyStory(data)) run.note(`No sessions in ${data.year}${agent ? ", so nothing to roast" : ""}.`);
  else if (agent) {
    const slides = await roast(agent, data, values.roast_timeout ?? ROAST_SECONDS, run);
    data = { ...data, slides: [...data.slides, ...slides.map((slide) => maskSlide(slide, agent.name, history))] };
  }
  return deliverPage(data, renderWrappedPage, `wrapped-${data.year}.html`, values.out, run);
}
