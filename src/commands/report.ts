import { declare } from "./command.ts";
import type { Values } from "./options.ts";
import { PAGE, REDACTION } from "./shared-options.ts";
import { USAGE_SCOPE } from "./usage/period.ts";

const OPTIONS = {
  ...PAGE,
  ...USAGE_SCOPE,
  ...REDACTION,
} as const;

export type ReportValues = Values<typeof OPTIONS>;

export const report = declare(
  {
    name: "report",
    summary: "Open a page of charts about tokens and cost",
    details: [
      "The page is one HTML file that loads nothing. With --json the same figures are printed, and no page is opened.",
    ],
    examples: [
      ["ah report -a", "everything, in the web browser"],
      ["ah report -a --month 2026-05 --out may.html", "one month, as a file"],
    ],
    options: OPTIONS,
    formats: ["json"],
  },
  async (values, run) => (await import("./pages/report.ts")).runReport(values, run),
);
