/** An export as Markdown. Calls fold in `<details>`, the only HTML that it has. */
import { type Content, html } from "../../pages/html.ts";
import type { CallPart, ExportedCall } from "./calls.ts";
import type { ExportDocument, ExportedItem } from "./document.ts";
import { escapeMarkdown, formatCodeBlock, rewriteMarkdown } from "./safe-markdown.ts";

/** A viewer without HTML reads the summary as Markdown, so its brackets are entities too. */
function formatFold(summary: Content, blocks: readonly string[]): string {
  const line = html`${summary}`.toString().replaceAll("[", "&#91;");
  return [`<details>\n<summary>${line}</summary>`, ...blocks, "</details>"].join("\n\n");
}

function formatPart({ type, text, language, title = "" }: CallPart): string {
  if (type === "markdown") return rewriteMarkdown(text);
  if (type === "diff") return `${title && `File: ${escapeMarkdown(title)}\n\n`}${formatCodeBlock(text, "diff")}`;
  return formatCodeBlock(text, language);
}

function formatCall({ name, subject, status, lines, parts }: ExportedCall): string {
  const notes = [lines && `+${lines.added} −${lines.removed}`, status].filter(Boolean).join(", ");
  const summary = html`<b>${name}</b>${subject && html` <code>${subject}</code>`}${notes && ` (${notes})`}`;
  return formatFold(summary, parts.map(formatPart));
}

function formatItem(item: ExportedItem): string {
  if (item.type === "call") return formatCall(item);
  if (item.type === "notice")
    return item.text ? formatFold(item.label, [formatCodeBlock(item.text)]) : `*${item.label}*`;
  const blocks = [item.notes.length > 0 ? `*${item.notes.join(" · ")}*` : "", rewriteMarkdown(item.text)].filter(
    Boolean,
  );
  return item.type === "thinking" ? formatFold("Thinking", blocks) : blocks.join("\n\n");
}

export function* streamMarkdown({ title, facts, items, footer }: ExportDocument): Generator<string> {
  yield `# ${escapeMarkdown(title)}\n\n`;
  for (const [name, value] of facts) yield `- **${name}:** ${escapeMarkdown(value)}\n`;
  let lastAuthor = "";
  for (const item of items) {
    if (item.type === "prompt") yield `\n## ${item.turn === undefined ? "" : `${item.turn}. `}${item.author}\n`;
    else if (item.type !== "notice" && item.author !== lastAuthor) yield `\n## ${escapeMarkdown(item.author)}\n`;
    if (item.type !== "notice") lastAuthor = item.author;
    yield `\n${formatItem(item)}\n`;
  }
  yield `\n---\n\n${footer}\n`;
}
