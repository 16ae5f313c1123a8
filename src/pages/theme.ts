/** The colours and base styles of every page. */

const LIGHT = ["#3b6fe0", "#e08427", "#169c86", "#9a5bd6", "#d9527e", "#8d94a1"];
const DARK = ["#6c9bff", "#f2a552", "#3cc5ab", "#b98af0", "#f27fa5", "#737c8c"];

/** Classes `s0` and up set `color`, which charts draw with. The last is grey, for "other". */
export const SERIES = LIGHT.length;

const formatVariables = (colours: readonly string[]) => colours.map((colour, i) => `--s${i}: ${colour};`).join(" ");

export const THEME = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --text: #191d26; --muted: #5d6675; --line: #e2e5eb;
  --accent: var(--s0); --warning: #8a5200; ${formatVariables(LIGHT)}
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f1218; --card: #181c25; --text: #e9ecf2; --muted: #9ba4b4; --line: #2a303d;
    --warning: #f2c078; ${formatVariables(DARK)}
  }
}
* { box-sizing: border-box; }
body {
  margin: 0; background: var(--page); color: var(--text); overflow-wrap: anywhere;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif;
}
${LIGHT.map((_, i) => `.s${i} { color: var(--s${i}); }`).join("\n")}
.chart { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 0 8px; margin: 20px 0 0; }
.chart svg { overflow: visible; }
.chart text { fill: var(--muted); font-size: 11px; }
.chart line { stroke: var(--line); }
.chart rect, .meter rect { fill: currentColor; }
.chart .slot { fill: transparent; }
.chart g:hover .slot { fill: var(--line); }
.meter { display: block; border-radius: 3px; background: var(--line); }
.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; margin: 8px 0 0; padding: 0; list-style: none; font-size: 13px; }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 3px; background: currentColor; }
@media (max-width: 600px) { .chart .minor { display: none; } }
`;
