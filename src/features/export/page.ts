/** An export as an HTML page. */
import type { LineCounts } from "../../insights/changes.ts";
import { pluralize } from "../../model/amounts.ts";
import type { Action } from "../../model/event.ts";
import { renderCode, renderDiff } from "../../pages/code.ts";
import { type Content, type Html, html } from "../../pages/html.ts";
import { renderMarkdown } from "../../pages/markdown.ts";
import { streamPage } from "../../pages/shell.ts";
import type { CallPart, ExportedCall } from "./calls.ts";
import type { ExportDocument, ExportedItem, ExportedMessage, ExportedNotice } from "./document.ts";
import { SCRIPT, STYLE } from "./page-style.ts";

/** A longer run of calls folds into one line. */
const CALLS_SHOWN = 5;
/** A run is held in memory until it ends, so a very long one is split. */
const LONGEST_RUN = 200;

const COUNTED: Readonly<Record<Action, readonly [one: string, many?: string]>> = {
  run: ["command"],
  read: ["read"],
  edit: ["edit"],
  write: ["write"],
  search: ["search", "searches"],
  fetch: ["fetch", "fetches"],
  delegate: ["subagent"],
  plan: ["plan update"],
  other: ["other tool"],
};

function renderCounts(lines: LineCounts | null): Content {
  return (
    lines &&
    html`<span class="counts"><b class="added">+${lines.added}</b> <b class="removed">−${lines.removed}</b></span>`
  );
}

function renderPart({ type, text, language = "", title }: CallPart): Html {
  if (type === "markdown") return renderMarkdown(text);
  if (type === "diff")
    return html`<figure>${title && html`<figcaption>${title}</figcaption>`}${renderDiff(text, language)}</figure>`;
  return html`<div class="${type}">${renderCode(text, language)}</div>`;
}

function renderCall({ action, name, subject, namesFiles, outcome, status, lines, parts }: ExportedCall): Html {
  const head = html`<span class="tool">${name}</span><code>${namesFiles ? html`<bdi dir="ltr">${subject}</bdi>` : subject}</code>${renderCounts(lines)}${status && html`<span class="status">${status}</span>`}`;
  if (parts.length === 0) return html`<div class="call ${action} ${outcome}"><div class="row">${head}</div></div>\n`;
  return html`<details class="call ${action} ${outcome}"><summary class="row">${head}</summary><div class="body">${parts.map(renderPart)}</div></details>\n`;
}

function renderRunSummary(calls: readonly ExportedCall[]): Html {
  const kinds = Object.entries(COUNTED).flatMap(([kind, [one, many]]) => {
    const count = calls.filter(({ action }) => action === kind).length;
    return count > 0 ? [pluralize(count, one, many)] : [];
  });
  const sum = (side: keyof LineCounts) => calls.reduce((total, { lines }) => total + (lines?.[side] ?? 0), 0);
  const counts = calls.some(({ lines }) => lines) && renderCounts({ added: sum("added"), removed: sum("removed") });
  const failures = calls.filter(({ outcome }) => outcome === "failed").length;
  const status = failures > 0 && html`<span class="status">${failures} failed</span>`;
  return html`<summary class="row"><span class="tool">${calls.length} tool calls</span><span class="kinds">${kinds.join(", ")}</span>${counts}${status}</summary>`;
}

function* streamRun(calls: readonly ExportedCall[]): Generator<Html> {
  if (calls.length === 0) return;
  const folds = calls.length > CALLS_SHOWN;
  yield folds ? html`<details class="calls">${renderRunSummary(calls)}` : html`<div class="calls">`;
  for (const call of calls) yield renderCall(call);
  yield folds ? html`</details>\n` : html`</div>\n`;
}

function renderNotice({ label, text, failed }: ExportedNotice): Html {
  if (text === "") return html`<p class="notice">${label}</p>\n`;
  const head = html`<span class="tool">${label}</span><code>${text.slice(0, 200).split("\n", 1)}</code>`;
  return html`<div class="calls"><details class="call ${failed && "failed"}"><summary class="row">${head}</summary><div class="body output">${renderCode(text, "")}</div></details></div>\n`;
}

function renderMessage({ type, author, text, notes, turn }: ExportedMessage): Html {
  const aside = notes.length > 0 && html`<span class="notes">${notes.join(" · ")}</span>`;
  if (type === "thinking")
    return html`<details class="thinking"><summary>Thinking ${aside}</summary>${renderMarkdown(text)}</details>\n`;
  if (type === "reply") return html`<div class="reply">${aside}${renderMarkdown(text)}</div>\n`;
  if (turn === undefined)
    return html`<div class="prompt remark"><h2>${author}${aside}</h2>${renderMarkdown(text)}</div>\n`;
  return html`<div class="prompt" id="turn-${turn}"><h2><a href="#turn-${turn}">${turn}</a>${author}${aside}</h2>${renderMarkdown(text)}</div>\n`;
}

function* streamItems(items: Iterable<ExportedItem>): Generator<Html> {
  let calls: ExportedCall[] = [];
  let lastAuthor = "";
  for (const item of items) {
    if (item.type !== "call" || calls.length === LONGEST_RUN) {
      yield* streamRun(calls);
      calls = [];
    }
    if (item.type === "notice") {
      yield renderNotice(item);
      continue;
    }
    if (item.type !== "prompt" && item.author !== lastAuthor) yield html`<h2 class="author">${item.author}</h2>\n`;
    lastAuthor = item.author;
    if (item.type === "call") calls.push(item);
    else yield renderMessage(item);
  }
  yield* streamRun(calls);
}

function* streamBody({ title, facts, contents, items, footer }: ExportDocument): Generator<Content> {
  const described = facts.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`);
  yield html`<header><h1>${title}</h1><dl>${described}</dl><button type="button" hidden>Expand all</button></header>\n`;
  const links = contents.map(
    ({ turn, text }) => html`<li value="${turn}"><a href="#turn-${turn}">${text || "(no text)"}</a></li>`,
  );
  yield links.length > 1 && html`<nav><details><summary>Turns</summary><ol>${links}</ol></details></nav>\n`;
  yield html`<main>\n`;
  yield* streamItems(items);
  yield html`</main>\n<footer>${footer}</footer>`;
}

export function streamHtml(document: ExportDocument): Iterable<string> {
  return streamPage({ title: document.title, style: STYLE, script: SCRIPT }, streamBody(document));
}
