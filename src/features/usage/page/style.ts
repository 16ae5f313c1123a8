export const REPORT_STYLE = `
main { max-width: 1120px; margin: 0 auto; padding: 40px 24px; }
h1 { margin: 0; font-size: 32px; line-height: 1.2; letter-spacing: -0.02em; }
h2 { margin: 0; font-size: 17px; }
p { margin: 0; }
header { margin-bottom: 24px; }
.kicker { color: var(--accent); font-size: 13px; font-weight: 600; letter-spacing: 0.06em; text-transform: uppercase; }
.scope, .about, footer, small { color: var(--muted); }
.about, footer { font-size: 13px; }
small { display: block; font-size: 12px; line-height: 1.4; }
footer { margin-top: 20px; }
.warning { margin: 0 0 16px; padding: 10px 16px; border: 1px solid; border-radius: 10px; color: var(--warning); }
.cards { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 16px; }
section { padding: 20px; border: 1px solid var(--line); border-radius: 12px; background: var(--card); }
section.wide { grid-column: 1 / -1; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(130px, 1fr)); gap: 20px 24px; margin: 16px 0 0; }
#summary .figures { grid-template-columns: repeat(4, minmax(0, 1fr)); }
dt { font-size: 13px; font-weight: 600; }
dd { margin: 0; }
dd b { display: block; font-size: 22px; font-weight: 650; letter-spacing: -0.02em; line-height: 1.35; }
#summary .figures > :nth-child(-n + 4) b { font-size: 32px; }
#summary .figures > :first-child b { color: var(--accent); }
section > .meter { margin-top: 20px; }
section > .meter + .meter { margin-top: 6px; }
table { width: 100%; margin-top: 12px; border-collapse: collapse; font-size: 14px; }
th, td { padding: 7px 0 7px 16px; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; vertical-align: top; }
th { color: var(--muted); font-size: 12px; font-weight: 600; }
th[title] { cursor: help; }
tbody tr { border-top: 1px solid var(--line); }
tr > :first-child { width: 100%; padding-left: 0; text-align: left; white-space: normal; }
td .meter { margin-top: 4px; }
summary { padding-top: 8px; border-top: 1px solid var(--line); color: var(--accent); font-size: 13px; cursor: pointer; }
@media (max-width: 860px) {
  .cards { grid-template-columns: minmax(0, 1fr); }
  #summary .figures { grid-template-columns: repeat(2, minmax(0, 1fr)); }
}
@media (max-width: 600px) {
  main { padding: 24px 12px; }
  section { padding: 16px; }
  h1, #summary .figures > :nth-child(-n + 4) b { font-size: 24px; }
  table .minor { display: none; }
}
@media print { section { break-inside: avoid; } }
`;
