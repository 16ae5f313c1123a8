const HUES = [0, 3, 2, 1, 4];
const mixAccent = (percent: number, ground: string) => `color-mix(in srgb, var(--accent) ${percent}%, ${ground})`;

export const WRAPPED_STYLE = `
@media (min-height: 720px) { html { scroll-snap-type: y proximity; } }
section {
  --ink: ${mixAccent(72, "var(--text)")};
  min-height: 88svh; display: grid; grid-template-columns: minmax(0, 880px); place-content: center;
  padding: 56px clamp(20px, 5vw, 64px); scroll-snap-align: center;
  background: radial-gradient(90% 110% at 100% 0, ${mixAccent(24, "transparent")}, transparent), ${mixAccent(6, "var(--page)")};
}
section:only-child { min-height: 100svh; }
${HUES.map((hue, i) => `section:nth-child(${HUES.length}n + ${i + 1}) { --accent: var(--s${hue}); }`).join("\n")}
h1, h2, p, dl, dd, ol { margin: 0; padding: 0; }
h1, .huge { font-weight: 800; line-height: 1.05; letter-spacing: -0.04em; color: var(--ink); }
h1 { font-size: clamp(96px, 27vw, 220px); }
.huge { font-size: clamp(32px, min(130vw, 1280px) / var(--length), min(22vw, 160px)); }
.onward { margin-top: 24px; font-weight: 700; color: var(--ink); }
h2, .over { margin-bottom: 16px; font-size: 14px; font-weight: 700; letter-spacing: 0.12em; text-transform: uppercase; color: var(--ink); }
.headline { font-size: clamp(30px, 5.6vw, 60px); font-weight: 800; line-height: 1.1; letter-spacing: -0.025em; text-wrap: balance; }
.lead { margin-top: 14px; font-size: clamp(18px, 2.4vw, 26px); line-height: 1.35; }
.note { margin-top: 24px; color: var(--muted); }
.note + .note { margin-top: 8px; }
.stamp { display: inline-block; margin-bottom: 20px; padding: 4px 14px; border: 2px dashed var(--ink); border-radius: 20px; font-weight: 600; }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)); gap: 12px; margin-top: 36px; }
dl div, .axes li { padding: 16px 18px; border-radius: 14px; background: var(--card); border: 1px solid ${mixAccent(22, "transparent")}; }
dt { color: var(--muted); }
dd { font-size: clamp(22px, 3vw, 30px); font-weight: 700; }
ol { list-style: none; }
.ranks li { margin-top: 22px; }
.ranks p { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline; gap: 0 16px; margin-bottom: 6px; }
.ranks b { font-size: 19px; }
.ranks span, .axes p { color: var(--muted); }
.ranks .meter { border-radius: 5px; background: ${mixAccent(14, "transparent")}; }
.ranks rect { color: var(--accent); }
.axes { display: grid; grid-template-columns: repeat(auto-fit, minmax(220px, 1fr)); gap: 12px; margin-top: 32px; }
.axes b { font-size: 22px; color: var(--ink); }
.months { display: grid; grid-template-columns: repeat(6, 1fr); gap: 14px 18px; margin-top: 28px; }
.months div { display: grid; grid-template-columns: repeat(7, 1fr); gap: 3px; align-content: start; }
.months b { grid-column: 1 / -1; }
.week { display: grid; grid-template-columns: 36px repeat(24, 1fr); gap: clamp(2px, 0.4vw, 4px); margin-top: 32px; align-items: center; }
.week span { grid-column: span 6; }
.months b, .week b, .week span, .key { font-size: 12px; font-weight: 500; color: var(--muted); }
.key { display: flex; justify-content: end; align-items: center; gap: 4px; margin-top: 12px; }
.key i { width: 12px; }
i { aspect-ratio: 1; border-radius: 22%; }
.l0 { background: color-mix(in srgb, var(--text) 7%, transparent); }
${[30, 52, 76, 100].map((percent, i) => `.l${i + 1} { background: ${mixAccent(percent, "transparent")}; }`).join("\n")}
canvas { display: block; width: 100%; margin-bottom: 24px; border-radius: 16px; box-shadow: 0 16px 48px #0004; }
.button:not([hidden]) { display: inline-block; padding: 12px 26px; border-radius: 30px; background: var(--text); color: var(--page); font-weight: 700; text-decoration: none; }
@media (max-width: 600px) { .months { grid-template-columns: repeat(4, 1fr); gap: 10px; } .months div { gap: 2px; } .ranks p { flex-direction: column; } .week i { aspect-ratio: 1 / 2; border-radius: 3px; } }
@media print { section { min-height: 0; break-inside: avoid; print-color-adjust: exact; } }
`;
