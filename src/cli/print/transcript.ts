/** Messages and records, as text and as Markdown. */
import type { Row, Rows } from "../../commands/result.ts";
import { type Message, plainMessage } from "../../commands/sessions/messages.ts";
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
function separated(block: (row: Row) => string): Layout {
  let count = 0;
  return { row: (row) => (count++ > 0 ? "\n" : "") + block(row) };
}

export function messages(_: Rows, display: Display): Layout {
  return separated((row) => {
    const message = messageOf(row);
    const text = plainMessage(message).trimEnd();
    if (display.palette === "plain") return `${safeText(text)}\n`;
    const lines = markedLines(text, display.highlight?.(text) ?? [], STYLES[message.role]);
    return lines.map((line) => painted(line, display)).join("");
  });
}

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

export function markdown(): Layout {
  return separated((row) => {
    const { role, text, tool, failed, rewound } = messageOf(row);
    const notes = [tool, failed && "failed", rewound && "rewound", row.selected && "match"].filter(Boolean).join(", ");
    const body = role.startsWith("tool") ? fenced(text.trimEnd()) : text.trimEnd();
    return `${safeLine(`## ${TITLES[role] ?? "Text"}${notes && ` (${notes})`}`)}\n\n${safeText(body)}\n`;
  });
}

export function records(_: Rows, display: Display): Layout {
  return separated((row) => {
    const label = `${cellText(row.kind)}  record ${cellText(row.record)}${row.fragment === 1 ? "" : `, text ${cellText(row.fragment)}`}`;
    const heading = row.selected ? [span(`> ${safeLine(label)}`, FOUND)] : [span(`  ${safeLine(label)}`, DIM)];
    const body = markedLines(cellText(row.text).trimEnd(), markedIn(row)).map((line) => [span("  "), ...line]);
    return [heading, ...body].map((line) => painted(line, display)).join("");
  });
}
