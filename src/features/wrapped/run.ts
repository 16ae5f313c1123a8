import type { Run } from "../../command/declare.ts";
import { deliverPage } from "../../command/deliver-page.ts";
import type { Document } from "../../command/result.ts";
import { usageIn } from "../../history/usage-records.ts";
import { UserError } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import { activityOf } from "../usage/figures.ts";
import { withNamesMasked } from "../usage/run-report.ts";
import { readExtras } from "./extras.ts";
import { mine } from "./mine.ts";
import type { WrappedValues } from "./options.ts";
import { wrappedPage } from "./page/page.ts";
import { roast, roaster } from "./roast.ts";
import type { Slide } from "./story/slides.ts";
import { type ExtraSlide, isEmpty, type Story, storyOf } from "./story/story.ts";

const ROAST_SECONDS = 90;

function masked({ title, headline, subline, footnote }: Slide, by: string | null, history: History): ExtraSlide {
  const mask = (text: string | null) => text && history.mask(text);
  return {
    title: mask(title),
    headline: history.mask(headline),
    subline: mask(subline),
    footnote: mask(footnote),
    improvised_by: by,
  };
}

function yearIn(history: History, year: number, extras: readonly Slide[], now: number): Story {
  const period = { start: new Date(year, 0).getTime(), end: new Date(year + 1, 0).getTime() };
  const usage = usageIn({ all: true }, history, now, period);
  const sessions = usage.families.map(({ session }) => session);
  const starts = sessions.map(({ createdAt }) => createdAt).filter((at) => at > 0);
  const ofYear = sessions.filter(({ createdAt, modifiedAt }) => createdAt < period.end && modifiedAt >= period.start);
  return storyOf(
    {
      year,
      records: withNamesMasked(usage.records, history),
      tally: mine(ofYear, period, history),
      sessionsWithoutUsage: activityOf(usage, history).silent.length,
      startsAt: starts.length > 0 ? starts.reduce((a, b) => Math.min(a, b)) : null,
      slides: extras.map((slide) => masked(slide, null, history)),
    },
    now,
  );
}

export async function runWrapped(values: WrappedValues, run: Run): Promise<Document> {
  const { context, now } = run;
  const agent = values.roast || values.roast_with !== undefined ? roaster(values.roast_with, context) : null;
  if (!agent && values.roast_timeout !== undefined) throw new UserError("--roast-timeout needs --roast.");
  const extras = values.extras === undefined ? [] : await readExtras(values.extras, context.host);
  const history = await run.history({ masked: true });
  let data = yearIn(history, values.year ?? new Date(now).getFullYear(), extras, now);
  if (isEmpty(data)) run.note(`No sessions in ${data.year}${agent ? ", so nothing to roast" : ""}.`);
  else if (agent) {
    const slides = await roast(agent, data, values.roast_timeout ?? ROAST_SECONDS, run);
    data = { ...data, slides: [...data.slides, ...slides.map((slide) => masked(slide, agent.name, history))] };
  }
  return deliverPage(data, wrappedPage, `wrapped-${data.year}.html`, values.out, run);
}
