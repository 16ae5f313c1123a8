/** A whole page in one file, which can load nothing and run only its own script. */
import { hash } from "node:crypto";
import { type Content, html, markTrusted } from "./html.ts";
import { THEME } from "./theme.ts";

/** `style` and `script` are the project's own text. Data reaches a script through attributes of `body`'s elements. */
export type HtmlPage = Readonly<{ title: string; body: Content; style: string; script?: string }>;

/** Every page starts with this, which distinguishes an earlier page from a file that must not be overwritten. */
export const PAGE_START = '<!doctype html>\n<html lang="en" data-generator="ah">';

const toCspHash = (source: string) => `'sha256-${hash("sha256", source, "base64")}'`;

/** For a page whose body is too large to hold at once. */
export function* streamPage(
  { title, style, script }: Omit<HtmlPage, "body">,
  body: Iterable<Content>,
): Generator<string> {
  const sheet = THEME + style;
  const policy = [
    "default-src 'none'",
    `style-src ${toCspHash(sheet)}`,
    "style-src-attr 'unsafe-inline'",
    `script-src ${script ? toCspHash(script) : "'none'"}`,
    "img-src data: blob:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  yield html`${markTrusted(PAGE_START)}
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${markTrusted(sheet)}</style>
</head>
<body>
`.toString();
  for (const part of body) yield html`${part}`.toString();
  yield html`
${script && html`<script>${markTrusted(script)}</script>`}
</body>
</html>
`.toString();
}

export function renderPage(page: HtmlPage): string {
  return [...streamPage(page, [page.body])].join("");
}
