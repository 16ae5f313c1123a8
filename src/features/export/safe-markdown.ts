/**
 * Rewrites a transcript's Markdown so that no viewer finds HTML, an image or a link other than a web link in it, and
 * so that an unclosed fence cannot swallow the next message.
 */
import type { MarkedToken, Token, Tokens } from "marked";
import { createFence } from "../../history/markdown.ts";
import { filterKnownTokens, getCodeLanguage, isFalseMarkup, parseMarkdownBlocks } from "../../model/markdown-tokens.ts";
import { BARE_ADDRESS, toWebAddress } from "../../pages/markdown.ts";

/**
 * `[redacted]` cannot become a link unless a target follows it. An underscore inside a word is not markup.
 * Viewers link bare addresses of any kind, and let one run on into the code after it.
 */
const INLINE_SIGNS =
  /(\[redacted\](?![(:[]))|[\\`*<|[\]]|&(?=#?\w{1,32};)|(?<![a-z\d])_|_(?![a-z\d])|~(?=~)|(?<=~)~|!$|:(?=\/\/)|(?<=www)\./gi;
const BLOCK_SIGNS = /^([ \t]*)(?:(\d{1,9})([.)])(?= |$)|([#>+=-]))/gm;

export function escapeMarkdown(text: string): string {
  return text.replace(INLINE_SIGNS, (sign, mask) => (mask ? sign : `\\${sign}`));
}

function formatCodeSpan(code: string): string {
  const fence = "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0) + 1);
  const gap = /^[` ]|[` ]$/.test(code) ? " " : "";
  return `${fence}${gap}${code}${gap}${fence}`;
}

export function formatCodeBlock(code: string, language = ""): string {
  const fence = createFence(code).trimEnd();
  return `${fence}${language}\n${code}\n${fence}`;
}

function formatLink(label: string, target: string): string {
  const address = toWebAddress(target)?.replace(/[()\\`|[\]]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  const isBare = label === escapeMarkdown(target.replace(/^mailto:/, ""));
  if (address) return isBare ? `<${address}>` : `[${label}](${address})`;
  // The space keeps the label from joining code or brackets before it.
  return isBare ? label : `${label.replace(/^[`(:]/, " $&")} (${escapeMarkdown(target)})`;
}

/** A link's label keeps its code and nothing else, so that it cannot hold another link. */
function formatLabelToken(token: MarkedToken): string {
  if (token.type === "codespan") return formatCodeSpan(token.text);
  return escapeMarkdown("text" in token ? token.text : token.raw);
}

function formatInlineToken(token: MarkedToken): string {
  if (isFalseMarkup(token))
    return token.type === "del" ? `\\~${formatInline(token.tokens)}\\~` : escapeMarkdown(token.raw);
  switch (token.type) {
    case "strong":
      return `**${formatInline(token.tokens)}**`;
    case "em":
      return `*${formatInline(token.tokens)}*`;
    case "del":
      return `~~${formatInline(token.tokens)}~~`;
    case "codespan":
      return formatCodeSpan(token.text);
    case "link":
      return formatLink(filterKnownTokens(token.tokens).map(formatLabelToken).join(""), token.href);
    case "image":
      return formatLink(escapeMarkdown(`image: ${token.text}`), token.href);
    case "br":
      return "  \n";
    case "checkbox":
      return "";
    case "escape":
      return token.raw;
    default:
      return token.raw
        .split(BARE_ADDRESS)
        .map((part, i) => (i % 2 ? formatLink(escapeMarkdown(part), part) : escapeMarkdown(part)))
        .join("");
  }
}

function formatInline(tokens: readonly Token[]): string {
  return filterKnownTokens(tokens).map(formatInlineToken).join("");
}

/** Keeps each line from starting another kind of block. */
function formatParagraph(text: string): string {
  return text.trim().replace(BLOCK_SIGNS, "$1$2\\$3$4");
}

/** Spaces are repeated on empty lines too, so that no viewer ends a code block there. */
const indentLines = (text: string, margin: string) => text.replaceAll("\n", `\n${margin}`);

function formatList({ ordered, start, items, loose }: Tokens.List): string {
  const formatted = items.map(({ task, checked, tokens }, index) => {
    const marker = ordered ? `${Math.min(Number(start) + index, 999_999_999)}. ` : "- ";
    const box = task ? `[${checked ? "x" : " "}] ` : "";
    return marker + box + indentLines(formatBlocks(tokens, loose ? "\n\n" : "\n"), " ".repeat(marker.length));
  });
  return formatted.join(loose ? "\n\n" : "\n");
}

function formatTable({ header, align, rows }: Tokens.Table): string {
  const formatCell = ({ tokens }: Tokens.TableCell) =>
    formatInline(tokens).replace(/\\.|\|/g, (sign) => (sign === "|" ? "\\|" : sign));
  const rules = align.map((side) => ({ left: ":--", center: ":-:", right: "--:", none: "---" })[side ?? "none"]);
  const lines = [header.map(formatCell), rules, ...rows.map((row) => row.map(formatCell))];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function formatBlock(token: MarkedToken): string {
  switch (token.type) {
    case "heading":
      // The file's own headings take the first two levels.
      return `${"#".repeat(Math.min(6, token.depth + 2))} ${formatInline(token.tokens).replaceAll("\n", " ")}`;
    case "paragraph":
    case "text":
      return formatParagraph(formatInline(token.tokens ?? [token]));
    case "code":
      return formatCodeBlock(token.text, getCodeLanguage(token));
    case "list":
      return formatList(token);
    case "table":
      return formatTable(token);
    case "blockquote":
      return `> ${indentLines(formatBlocks(token.tokens), "> ")}`;
    case "hr":
      return "***";
    case "checkbox":
      return "";
    default:
      return formatParagraph(escapeMarkdown(token.raw));
  }
}

function formatBlocks(tokens: readonly Token[], gap = "\n\n"): string {
  return filterKnownTokens(tokens).map(formatBlock).filter(Boolean).join(gap);
}

export function rewriteMarkdown(source: string): string {
  const blocks = parseMarkdownBlocks(source);
  return blocks ? formatBlocks(blocks) : formatCodeBlock(source);
}
