/** Messages and records, as text and as Markdown. */
import type { Row, Rows } from "../../command/result.ts";
import { markdownMessage, stretchesOf } from "../../history/markdown.ts";
import { type Message, plainBody, plainMessage } from "../../history/messages.ts";
import { type Style, span } from "../../model/line.ts";
import { safeLine, safeText } from "../../model/safe-text.ts";
import { cellText } from "./cells.ts";
import { DIM, type Display, FOUND, type Layout, markedIn, markedLines, painted } from "./style.ts";

const STYLES: Readonly<Record<string, Style>> = {
  user: { color: "cyan", bold: true },
  "tool-input": { color: "green" },
  "tool-output": DIM,
  thinking: { dim: true, italic: true },
};

function messageOf(row: Row): Message {
  const flag = (name: string) => (row[name] ? true : undefined);
  const role = cellText(row.role ?? row.kind);
  return {
    role,
    text: cellText(row.text),
    tool: cellText(row.tool),
    failed: flag("failed"),
    cause: cellText(row.cause),
    rewound: flag("rewound"),
  };
}

/** A blank line goes between two, and none after the last. */
function separated(block: (row: Row) => Iterable<string>): Layout {
  let count = 0;
  return {
    *row(row) {
      if (count++ > 0) yield "\n";
      yield* block(row);
    },
  };
}

export function messages(_: Rows, display: Display): Layout {
  return separated(function* (row) {
    const message = messageOf(row);
    let first = true;
    for (const stretch of stretchesOf(message.text)) {
      const text = (first ? plainMessage({ ...message, text: stretch }) : plainBody(message.role, stretch)).trimEnd();
      first = false;
      if (display.palette === "plain") yield* [safeText(text), "\n"];
      else
        for (const line of markedLines(text, display.highlight?.(text) ?? [], STYLES[message.role]))
          yield painted(line, display);
    }
  });
}

export function markdown(): Layout {
  return separated((row) => markdownMessage(messageOf(row), Boolean(row.selected)));
}

export function records(_: Rows, display: Display): Layout {
  return separated((row) => {
    const label = `${cellText(row.kind)}  record ${cellText(row.record)}${row.fragment === 1 ? "" : `, text ${cellText(row.fragment)}`}`;
    const heading = row.selected ? [span(`> ${safeLine(label)}`, FOUND)] : [span(`  ${safeLine(label)}`, DIM)];
    const body = markedLines(cellText(row.text).trimEnd(), markedIn(row)).map((line) => [span("  "), ...line]);
    return [heading, ...body].map((line) => painted(line, display));
  });
}
