/** The names of exported files, and the formats that they stand for. */
import type { Session } from "../../model/session.ts";

export type ExportFormat = "html" | "markdown";

export function chooseFormat(path: string): ExportFormat {
  return /\.(?:md|markdown)$/i.test(path) ? "markdown" : "html";
}

/** The name does not use the title, which may contain a secret. `copy` tells apart sessions that have the same id. */
export function getExportName({ agent, id }: Session, format: ExportFormat, copy = 1): string {
  const stem = `${agent}-${id}`.replace(/[^\w-]+/g, "-").slice(0, 80);
  return `${stem}${copy > 1 ? `.${copy}` : ""}.${format === "html" ? "html" : "md"}`;
}
