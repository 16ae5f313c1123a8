import { declare, describeFields } from "../../command/declaration.ts";
import { REPORT_OPTIONS } from "./options.ts";

export const report = declare(
  {
    name: "report",
    summary: "Open a page of charts about tokens and cost",
    shortSummary: "the same as charts",
    details: [
      "The page is one HTML file that loads nothing. With --json the same figures are printed, and no page is opened.",
    ],
    examples: [
      ["ah report -a", "everything, in the web browser"],
      ["ah report -a --month 2026-05 --out may.html", "one month, as a file"],
    ],
    options: REPORT_OPTIONS,
    fields: {
      generated_at: "When it was made",
      time_zone: "The zone of its days and hours",
      scope: "The filters, in words",
      period: "{first_day, last_day, days}",
      summary:
        "Totals, with active_days, longest_streak, current_streak and peak_hour. Totals are sessions with usage, responses, the four kinds of tokens, their sum total_tokens, cost_usd and its caveats as in stats",
      sessions_without_usage: "How many sessions record no usage",
      pace: "This period against the one before, or null",
      cache: "{hit_rate, saved_usd}",
      ...describeFields(["by_model", "by_project", "by_agent", "by_provider"], "Totals for each name, as a list"),
      ...describeFields(["daily", "weekly"], "Totals for each day or week, with its models, as a list"),
      sessions: "The spread of their costs, and the most expensive",
      subagents: "Their totals, with runs, cost_share, by_type and dearest",
      ...describeFields(["hours", "weekdays"], "The responses in each, as a list"),
    },
    formats: ["json"],
  },
  async (values, run) => (await import("./run-report.ts")).runReport(values, run),
);
