/** Messages and records, as text and as Markdown. */
import type { Row, Rows } from "../../commands/result.ts";
import { type Message, plainBody, plainMessage } from "../../commands/sessions/messages.ts";
import { type Style, span } from "../../model/line.ts";
import { PART_LENGTH, safeLine, safeText } from "../../model/safe-text.ts";
import { cellText } from "./cells.ts";
import { DIM, type Display, FOUND, type Layout, markedIn, markedLines, painted } from "./style.ts";

const STYLES: Readonly<Record<string, Style>> = {
  user: { color: "cyan", bold: true },
  "tool-input": { color: "green" },
  "tool-output": DIM,
  thinking: { dim: true, italic: true },
};

const TITLES: Readonly<Record<string, string>> = {
  user: "User",
  assistant: "Assistant",
  "tool-input": "Tool call",
  "tool-output": "Tool result",
  thinking: "Thinking",
};

function messageOf(row: Row): Message {
  const flag = (name: string) => (row[name] ? true : undefined);
  const role = cellText(row.role ?? row.kind);
  return { role, text: cellText(row.text), tool: cellText(row.tool), failed: flag("failed"), rewound: flag("rewound") };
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

/** Cuts a long text at ends of lines, which are left out, so that it is never laid out all at once. */
function* stretchesOf(text: string): Generator<string> {
  const lineEnd = /(?<=\S)\r?\n(?=\s{0,200}\S)/g;
  for (let start = 0; ; start = lineEnd.lastIndex) {
    lineEnd.lastIndex = start + PART_LENGTH;
    const found = lineEnd.exec(text);
    yield text.slice(start, found?.index);
    if (!found) return;
  }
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

function fenceFor(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  return `${"`".repeat(longest + 1)}\n`;
}

export function markdown(): Layout {
  return separated(function* (row) {
    const { role, text, tool, failed, rewound } = messageOf(row);
    const notes = [tool, failed && "failed", rewound && "rewound", row.selected && "match"].filter(Boolean).join(", ");
    const fence = role.startsWith("tool") ? fenceFor(text) : "";
    yield `${safeLine(`## ${TITLES[role] ?? "Text"}${notes && ` (${notes})`}`)}\n\n${fence}`;
    for (const stretch of stretchesOf(text.trimEnd())) yield* [safeText(stretch), "\n"];
    yield fence;
  });
}

export function records(_: Rows, display: Display): Layout {
  return separated((row) => {
    const label = `${cellText(row.kind)}  record ${cellText(row.record)}${row.fragment === 1 ? "" : `, text ${cellText(row.fragment)}`}`;
    const heading = row.selected ? [span(`> ${safeLine(label)}`, FOUND)] : [span(`  ${safeLine(label)}`, DIM)];
    const body = markedLines(cellText(row.text).trimEnd(), markedIn(row)).map((line) => [span("  "), ...line]);
    return [heading, ...body].map((line) => painted(line, display));
  });
}
