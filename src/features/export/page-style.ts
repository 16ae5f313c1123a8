/** The style sheet and the script of an exported page. The page works without the script. */

const SIDEBAR = "(min-width: 1240px)";

export const SCRIPT = `
const button = document.querySelector("header button");
const folds = document.querySelectorAll("main details");
let expanded = false;
button.hidden = folds.length === 0;
button.addEventListener("click", () => {
  expanded = !expanded;
  for (const fold of folds) fold.open = expanded;
  button.textContent = expanded ? "Collapse all" : "Expand all";
});
const contents = document.querySelector("nav details");
if (contents) contents.open = matchMedia("${SIDEBAR}").matches;
`;

export const STYLE = `
:root {
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
  --paper: #fff; --shade: #f6f7f9; --prompt: #eef3fe; --link: #2558c8;
  --green: #17753a; --red: #c42b35; --added: #e4f8ea; --removed: #fdecec; --added-word: #abebbd; --removed-word: #fabfc0;
  --keyword: #a42cb4; --string: #1b6e3c; --literal: #a8500a; --symbol: #2558c8;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --paper: var(--page); --shade: #161a22; --prompt: #18233a; --link: #86adff;
    --green: #62d08a; --red: #ff8a8f; --added: #12291d; --removed: #32181c; --added-word: #1f5533; --removed-word: #6b282e;
    --keyword: #d9a0f5; --string: #94d8a8; --literal: #f2b272; --symbol: #8db4ff;
  }
}
body { max-width: 900px; margin: 0 auto; padding: 40px 24px; background: var(--paper); line-height: 1.6; text-size-adjust: 100%; -webkit-text-size-adjust: 100%; }
a { color: var(--link); }
summary { cursor: pointer; }
code { font: 0.87em/1.55 var(--mono); }
pre { margin: 0; padding: 10px 14px; overflow: auto; overflow-wrap: normal; tab-size: 4; line-height: 1.3; }
/* Tab stops follow the font of the enclosing block, so the code has to be that block. */
pre > code { display: block; }
pre i { font-style: normal; }
.keyword { color: var(--keyword); } .string { color: var(--string); } .literal { color: var(--literal); }
.symbol, .section { color: var(--symbol); } .gutter { user-select: none; } .meta, .comment, .gutter { color: var(--muted); }

header { position: relative; padding-bottom: 20px; border-bottom: 1px solid var(--line); }
h1 { margin: 0 0 16px; font-size: 26px; line-height: 1.25; letter-spacing: -0.01em; }
dl { display: flex; flex-wrap: wrap; gap: 8px 28px; margin: 0; font-size: 14px; line-height: 1.4; }
dt { color: var(--muted); font-size: 12px; }
dd { margin: 0; }
button {
  position: absolute; right: 0; bottom: -14px; height: 28px; padding: 0 12px; border: 1px solid var(--line); border-radius: 14px;
  background: var(--paper); color: var(--muted); font: inherit; font-size: 12px; cursor: pointer;
}
button:hover, nav a:hover { color: var(--link); }
nav { margin-top: 16px; color: var(--muted); font-size: 13px; line-height: 1.4; }
nav summary { font-weight: 600; }
nav ol { margin: 8px 0 0; padding-left: 3em; }
nav li { padding: 4px 0; }
nav a { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; color: inherit; text-decoration: none; }
footer { margin-top: 48px; padding-top: 16px; border-top: 1px solid var(--line); color: var(--muted); font-size: 12px; }
@media screen and ${SIDEBAR} {
  body:has(nav) { position: relative; left: 140px; }
  nav { position: fixed; top: 0; bottom: 0; left: calc(50% - 590px); width: 264px; margin: 0; padding: 46px 8px 24px 0; overflow: auto; }
}

h2 { margin: 0 0 6px; font-size: 13px; }
h2.author { margin: 22px 0 8px; color: var(--muted); }
.notes { color: var(--muted); font-size: 12px; font-weight: 400; }
.prompt { margin: 36px 0 16px; padding: 12px 16px 14px; border-radius: 10px; background: var(--prompt); scroll-margin-top: 16px; }
.prompt.remark { margin-top: 16px; }
.prompt h2 { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 8px; color: var(--link); }
.prompt h2 a { min-width: 21px; padding: 0 6px; border-radius: 11px; background: var(--link); color: var(--paper); text-align: center; text-decoration: none; }
.prompt .notes { margin-left: auto; }
.reply, .thinking { margin: 12px 0; }
.thinking { color: var(--muted); font-size: 14px; }
.thinking .prose { margin: 6px 0 0 4px; padding-left: 12px; border-left: 2px solid var(--line); }
.notice { display: flex; align-items: center; gap: 12px; margin: 20px 0; color: var(--warning); font-size: 13px; text-align: center; }
.notice::before, .notice::after { flex: 1; border-top: 1px dashed var(--line); content: ""; }

.prose > :first-child, .prose :is(li, blockquote) > :first-child { margin-top: 0; }
.prose > :last-child, .prose :is(li, blockquote) > :last-child { margin-bottom: 0; }
.prose :where(p, ul, ol, pre, blockquote, .table) { margin: 10px 0; }
.prose p { white-space: pre-wrap; unicode-bidi: plaintext; }
.prose :is(h3, h4, h5, h6) { margin: 20px 0 8px; font-size: 1em; line-height: 1.3; }
.prose h3 { font-size: 1.25em; } .prose h4 { font-size: 1.12em; }
.prose :is(ul, ol) { padding-left: 1.7em; }
.prose li { margin: 3px 0; } .prose .loose > li { margin: 10px 0; }
.prose .tight > li > :is(p, ul, ol) { margin: 0; }
.prose .task { list-style: "☐  "; } .prose .checked { list-style: "☑  "; }
.prose :not(pre) > code { padding: 1px 4px; border-radius: 4px; background: #8891a324; }
.prose pre { border: 1px solid var(--line); border-radius: 8px; background: var(--shade); }
.prose blockquote { padding-left: 14px; border-left: 3px solid var(--line); color: var(--muted); }
.prose hr { margin: 18px 0; border: 0; border-top: 1px solid var(--line); }
.inert { text-decoration: underline dotted var(--muted); text-underline-offset: 3px; }
.table { overflow-x: auto; }
table { border-collapse: collapse; font-size: 14px; overflow-wrap: normal; }
th, td { padding: 5px 12px; border: 1px solid var(--line); text-align: left; vertical-align: top; }
th { background: var(--shade); }
table .right { text-align: right; } table .center { text-align: center; }

.calls { margin: 12px 0; border: 1px solid var(--line); border-radius: 8px; overflow: clip; font-size: 14px; }
.calls > * + * { border-top: 1px solid var(--line); }
.row { display: flex; align-items: baseline; gap: 10px; padding: 5px 12px; white-space: nowrap; list-style: none; }
.row::-webkit-details-marker { display: none; }
.row::before { flex: none; align-self: center; width: 6px; height: 6px; border: solid var(--muted); border-width: 0 1.5px 1.5px 0; rotate: -45deg; content: ""; }
div.row::before { visibility: hidden; }
[open] > .row::before { rotate: 45deg; }
summary.row:hover, details.calls > .row { background: var(--shade); }
.row code, .kinds, .tool { overflow: hidden; text-overflow: ellipsis; }
.row code, .kinds { flex: 1; color: var(--muted); }
/* A path that is too long loses its start, since its end says more. */
.row code:has(bdi) { direction: rtl; text-align: left; }
.tool { flex: none; max-width: 60%; font-size: 13px; font-weight: 600; }
.counts, .status { color: var(--muted); font-size: 12px; }
.added { color: var(--green); }
.removed, .failed > .row :is(.tool, .status), .calls > .row .status { color: var(--red); }
:is(.refused, .cancelled) > .row .status { color: var(--warning); }
.body, .body > * + * { border-top: 1px solid var(--line); }
.body .prose { padding: 12px 14px; }
.output { background: var(--shade); }
:is(.input, .output) pre, .diff { white-space: pre-wrap; overflow-wrap: anywhere; }
figure { margin: 0; }
figcaption { padding: 5px 14px; border-bottom: 1px solid var(--line); background: var(--shade); font: 12px/1.5 var(--mono); }
.failed .diff { opacity: 0.65; }
pre.diff { padding: 6px 0; }
.diff code > * { position: relative; display: block; padding: 0 12px 0 28px; text-decoration: none; }
.diff :is(ins, del)::before { position: absolute; left: 11px; }
.diff ins { background: var(--added); } .diff ins::before { color: var(--green); content: "+"; }
.diff del { background: var(--removed); } .diff del::before { color: var(--red); content: "−"; }
.diff mark { color: inherit; } ins mark { background: var(--added-word); } del mark { background: var(--removed-word); }
.diff .hunk { color: var(--muted); }

@media screen { :is(.input, .output) pre { max-height: 70vh; } }
@media screen and (max-width: 600px) {
  body { padding: 24px 14px; }
  h1 { font-size: 21px; }
  dl { gap: 8px 20px; }
  .prompt { padding: 10px 12px 12px; }
  .row { gap: 8px; padding: 8px 10px; }
  pre code { font-size: 12px; }
  td { min-width: 7em; }
}
@media print {
  @page { margin: 16mm; }
  body { max-width: none; padding: 0; font-size: 13px; print-color-adjust: exact; }
  nav, button, .row::before { display: none; }
  pre, .row code { white-space: pre-wrap; overflow-wrap: anywhere; }
  table, .calls { font-size: 12px; overflow-wrap: anywhere; }
  details.calls::details-content { content-visibility: visible; }
  h2, h3, h4, figcaption, [open] > summary { break-after: avoid; }
  .row, tr { break-inside: avoid; }
}
`;
