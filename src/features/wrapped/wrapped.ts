import { declare } from "../../command/declare.ts";
import type { Values } from "../../command/options.ts";
import { PAGE, REDACTION } from "../../command/shared-options.ts";

const OPTIONS = {
  year: { type: "count", value: "YEAR", min: 1970, max: 9998, help: "This calendar year, in place of the current one" },
  ...PAGE,
  extras: { type: "text", value: "FILE", help: "Add the slides in this JSON file" },
  roast: { type: "flag", help: "Send the figures to an installed agent, and add the slides that it improvises" },
  roast_with: { type: "text", value: "AGENT", help: "Have this agent do the roast: claude or pi" },
  roast_timeout: { type: "count", value: "SECONDS", min: 1, max: 3600, help: "Wait this long for a roast, not 90" },
  ...REDACTION,
} as const;
export type WrappedValues = Values<typeof OPTIONS>;

export const wrapped = declare(
  {
    name: "wrapped",
    summary: "Tell your year as a story, in the web browser",
    details: [
      "Makes one HTML file from every folder and agent: totals, streak, rhythm, top projects and models, what stands out in the conversations, a working style, and a card to save as an image. Its figures are those of ah report, and secrets are masked. With --json they are printed, and no page is opened.",
      'The file for --extras is a list such as [{"headline": "We shipped"}]. A slide can also have a title, a subline and a footnote.',
      "Only --roast sends anything: numbers, without names, titles, paths or prompts. The agent runs without tools in an empty folder.",
    ],
    examples: [
      ["ah wrapped", "this year so far"],
      ["ah wrapped --year 2025 --out 2025.html", "a past year, as a file"],
      ["ah wrapped --json", "the figures"],
    ],
    options: OPTIONS,
    fields: {
      year: "The calendar year",
      data_starts_on: "The day on which the history starts",
      so_far_on: "Today, unless the year is over",
      summary: "As in ah report",
      sessions_without_usage: "How many sessions record no usage",
      conversations: "{prompts, replies, tool_calls}",
      daily: "A list of {day, total_tokens, cost_usd}, with estimated_models and the two marks of a lower bound",
      rhythm: "The heat map, by weekday and hour",
      top_projects: "Totals for each name, as a list",
      top_models: "Totals for each name, as a list",
      facts: "The notable facts, the working style and the added slides",
      style: "The notable facts, the working style and the added slides",
      slides: "The notable facts, the working style and the added slides",
    },
    formats: ["json"],
  },
  async (values, run) => (await import("./run.ts")).runWrapped(values, run),
);
