/** Renders Markdown from a transcript. Its HTML stays text, only web links work, and images are only named. */
import type { MarkedToken, Token, Tokens } from "marked";
import { filterKnownTokens, getCodeLanguage, isFalseMarkup, parseMarkdownBlocks } from "../model/markdown-tokens.ts";
import { renderCode } from "./code.ts";
import { type Content, type Html, html } from "./html.ts";

export const BARE_ADDRESS = /(\bhttps?:\/\/[!#-&*-;=?-Z_a-z~]*[\w/#=])/;

/** The address in its normal form, if it is one that a page may link to. */
export function toWebAddress(target: string): string | null {
  return /^https?:\/\//i.test(target) && URL.canParse(target) ? new URL(target).href : null;
}

function renderLink(label: Content, target: string): Html {
  const address = toWebAddress(target);
  if (address === null) return html`<span class="inert" title="${target}">${label}</span>`;
  return html`<a href="${address}" title="${address}" rel="noopener noreferrer nofollow">${label}</a>`;
}

function renderInlineToken(token: MarkedToken, inLink: boolean): Content {
  const renderInside = (tokens: readonly Token[]) => renderInline(tokens, inLink);
  if (isFalseMarkup(token)) return token.type === "del" ? ["~", renderInside(token.tokens), "~"] : token.raw;
  switch (token.type) {
    case "strong":
      return html`<strong>${renderInside(token.tokens)}</strong>`;
    case "em":
      return html`<em>${renderInside(token.tokens)}</em>`;
    case "del":
      return html`<s>${renderInside(token.tokens)}</s>`;
    case "codespan":
      return html`<code>${token.text}</code>`;
    case "link":
      return token.text === "" || inLink ? token.raw : renderLink(renderInline(token.tokens, true), token.href);
    case "image": {
      const label = `[image: ${token.text || token.href}]`;
      return inLink ? label : renderLink(label, token.href);
    }
    case "br":
      return "\n";
    case "escape":
      return token.text;
    case "checkbox":
      return null;
    default:
      // The parser skips a paragraph that has no markup, and so does not find its addresses.
      return inLink
        ? token.raw
        : token.raw.split(BARE_ADDRESS).map((part, i) => (i % 2 ? renderLink(part, part) : part));
  }
}

function renderInline(tokens: readonly Token[], inLink = false): Content {
  return filterKnownTokens(tokens).map((token) => renderInlineToken(token, inLink));
}

function renderList({ ordered, start, items, loose }: Tokens.List): Html {
  const rendered = items.map(({ task, checked, tokens }) =>
    task
      ? html`<li class="${checked ? "task checked" : "task"}">${renderBlocks(tokens)}</li>`
      : html`<li>${renderBlocks(tokens)}</li>`,
  );
  const spacing = loose ? "loose" : "tight";
  return ordered
    ? html`<ol class="${spacing}" start="${start}">${rendered}</ol>`
    : html`<ul class="${spacing}">${rendered}</ul>`;
}

function renderTable({ header, rows }: Tokens.Table): Html {
  const heads = header.map(({ align, tokens }) => html`<th class="${align}">${renderInline(tokens)}</th>`);
  const renderCell = ({ align, tokens }: Tokens.TableCell) => html`<td class="${align}">${renderInline(tokens)}</td>`;
  const body = rows.map((row) => html`<tr>${row.map(renderCell)}</tr>`);
  return html`<div class="table"><table><thead><tr>${heads}</tr></thead><tbody>${body}</tbody></table></div>`;
}

function renderBlock(token: MarkedToken): Content {
  switch (token.type) {
    case "heading": {
      // The page's own headings take the first two levels.
      const level = Math.min(6, token.depth + 2);
      return html`<h${level}>${renderInline(token.tokens)}</h${level}>`;
    }
    case "paragraph":
    case "text":
      return html`<p>${renderInline(token.tokens ?? [token])}</p>`;
    case "code":
      return renderCode(token.text, getCodeLanguage(token));
    case "list":
      return renderList(token);
    case "table":
      return renderTable(token);
    case "blockquote":
      return html`<blockquote>${renderBlocks(token.tokens)}</blockquote>`;
    case "hr":
      return html`<hr>`;
    case "checkbox":
      return null;
    default:
      return html`<p>${token.raw.trimEnd()}</p>`;
  }
}

function renderBlocks(tokens: readonly Token[]): Content {
  return filterKnownTokens(tokens).map(renderBlock);
}

export function renderMarkdown(source: string): Html {
  const blocks = parseMarkdownBlocks(source);
  return html`<div class="prose">${blocks ? renderBlocks(blocks) : html`<p>${source}</p>`}</div>`;
}
