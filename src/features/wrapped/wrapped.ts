import { declare, describeFields } from "../../command/declaration.ts";
import { WRAPPED_OPTIONS } from "./options.ts";

export const wrapped = declare(
  {
    name: "wrapped",
    summary: "Tell your year as a story, in the web browser",
    shortSummary: "your year as a story",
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
    options: WRAPPED_OPTIONS,
    fields: {
      year: "The calendar year",
      data_starts_on: "The day on which the history starts",
      so_far_on: "Today, unless the year is over",
      summary: "As in ah report",
      sessions_without_usage: "How many sessions record no usage",
      conversations: "{prompts, replies, tool_calls}",
      daily: "A list of {day, total_tokens, cost_usd}, with estimated_models and the two marks of a lower bound",
      rhythm: "The heat map, by weekday and hour",
      ...describeFields(["top_projects", "top_models"], "Totals for each name, as a list"),
      ...describeFields(["facts", "style", "slides"], "The notable facts, the working style and the added slides"),
    },
    formats: ["json"],
  },
  async (values, run) => (await import("./run.ts")).runWrapped(values, run),
);
