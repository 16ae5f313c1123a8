/** Messages and records, as text and as Markdown. */
import type { Row, Rows } from "../../command/result.ts";
import { formatMarkdownMessage, splitIntoChunks } from "../../history/markdown.ts";
import { formatPlainBody, formatPlainMessage, type TranscriptMessage } from "../../history/messages.ts";
import { type Style, toDim, toSpan } from "../../model/line.ts";
import { sanitizeLine, sanitizeText } from "../../model/safe-text.ts";
import { toCellText } from "./cells.ts";
import { DIM, type Display, FOUND, getMarkedRanges, paintLines, type RowPrinter, renderMarkedLines } from "./style.ts";

const STYLES: Readonly<Record<string, Style>> = {
  user: { color: "cyan", bold: true },
  "tool-input": { color: "green" },
  "tool-output": DIM,
  thinking: { dim: true, italic: true },
};

function toMessage(row: Row): TranscriptMessage {
  const [role = "", text = "", tool, cause] = [row.role ?? row.kind, row.text, row.tool, row.cause].map(toCellText);
  return { role, text, tool, cause, failed: row.failed ? true : undefined, rewound: row.rewound ? true : undefined };
}

/** A blank line goes between two, and none after the last. */
function separateBlocks(block: (row: Row) => Iterable<string>): RowPrinter {
  let count = 0;
  return {
    *row(row) {
      if (count++ > 0) yield "\n";
      yield* block(row);
    },
  };
}

export function layOutMessages(_: Rows, display: Display): RowPrinter {
  return separateBlocks(function* (row) {
    const message = toMessage(row);
    let first = true;
    for (const stretch of splitIntoChunks(message.text)) {
      const text = (
        first ? formatPlainMessage({ ...message, text: stretch }) : formatPlainBody(message.role, stretch)
      ).trimEnd();
      first = false;
      if (display.palette === "plain") yield* [sanitizeText(text), "\n"];
      else
        for (const line of renderMarkedLines(text, display.highlight?.(text) ?? [], STYLES[message.role]))
          yield paintLines([line], display);
    }
  });
}

export function layOutMarkdown(): RowPrinter {
  return separateBlocks((row) => formatMarkdownMessage(toMessage(row), Boolean(row.selected)));
}

export function layOutRecords(_: Rows, display: Display): RowPrinter {
  return separateBlocks((row) => {
    const label = `${toCellText(row.kind)}  record ${toCellText(row.record)}${row.fragment === 1 ? "" : `, text ${toCellText(row.fragment)}`}`;
    const heading = row.selected ? toSpan(`> ${sanitizeLine(label)}`, FOUND) : toDim(`  ${sanitizeLine(label)}`);
    const body = renderMarkedLines(toCellText(row.text).trimEnd(), getMarkedRanges(row));
    return [[heading], ...body.map((line) => [toSpan("  "), ...line])].map((line) => paintLines([line], display));
  });
}
