import type { AnyValues } from "../../command/options.ts";
import type { Document } from "../../command/result.ts";
import type { Host } from "../../config/host.ts";
import { type Line, toSpan } from "../../model/line.ts";
import { sanitizeText } from "../../model/safe-text.ts";
import { pageText } from "../../system/pager.ts";
import { writeOut } from "../streams.ts";
import { formatJsonLine } from "./plain-formats.ts";
import { usesColor, usesPager } from "./rows.ts";
import { paintLines } from "./style.ts";

/** Line breaks become spaces, so that a session's text cannot imitate another line of output. */
const toSafeLine = (line: Line): Line =>
  line.map(({ text, style }) => toSpan(sanitizeText(text).replaceAll("\n", " "), style));

export async function printDocument({ data, lines }: Document, values: AnyValues, host: Host): Promise<void> {
  if (values.json) return writeOut(formatJsonLine(data));
  const palette = usesColor(values, host) ? "color" : "plain";
  const text = paintLines(lines.map(toSafeLine), { palette });
  if (text !== "" && usesPager(values, host)) await pageText(text, host, { quitIfShort: true });
  else await writeOut(text);
}
