// Draws a terminal's cells as SVG. Each character has its own position, so columns line up in any font.
const CELL = { width: 9, height: 19, baseline: 14 };
const MARGIN = 16;
const FONT = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const [FOREGROUND, BACKGROUND] = ["#d9dee7", "#161a22"];
const PALETTE = [
  ...["#2a303c", "#f07178", "#8fd18a", "#f2c66d", "#6cb0f5", "#cf9bf0", "#62cfd6", "#c5ccd8"],
  ...["#6f7a8d", "#ff949a", "#abe5a6", "#ffdc91", "#93c7ff", "#e1b9fb", "#8be3e8", "#ffffff"],
];

// A font's own rules and bars leave gaps between rows, so these are drawn as shapes.
/** The sides of its cell that a line-drawing character reaches: left, right, up, down. */
const ARMS = {
  ...{ "─": "lr", "│": "ud", "┼": "lrud", "├": "udr", "┤": "udl", "┬": "lrd", "┴": "lru" },
  ...{ "┌": "rd", "┐": "ld", "└": "ru", "┘": "lu", "╭": "rd", "╮": "ld", "╰": "ru", "╯": "lu" },
};
const STROKES = {
  l: `h${-CELL.width / 2}`,
  r: `h${CELL.width / 2}`,
  u: `v${-CELL.height / 2}`,
  d: `v${CELL.height / 2}`,
};
/** Left-hand blocks, from one eighth of a cell to the whole. */
const BLOCKS = [..."▏▎▍▌▋▊▉█"];

const escapeXml = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

function getCellStyle(cell) {
  const front = cell.isFgPalette() ? PALETTE[cell.getFgColor()] : FOREGROUND;
  const back = cell.isBgPalette() ? PALETTE[cell.getBgColor()] : BACKGROUND;
  const [ink, paper] = cell.isInverse() ? [back, front] : [front, back];
  const [dim, bold, italic, underline] = [cell.isDim(), cell.isBold(), cell.isItalic(), cell.isUnderline()];
  return { ink, paper, dim, bold, italic, underline };
}

/** Neighbouring cells that look alike. */
function groupIntoRuns(cells) {
  const runs = [];
  cells.forEach((cell, column) => {
    const look = getCellStyle(cell);
    if (JSON.stringify(look) !== JSON.stringify(runs.at(-1)?.look)) runs.push({ look, cells: [] });
    runs.at(-1).cells.push({ x: column * CELL.width, text: cell.getChars().trim() });
  });
  return runs;
}

const drawRectangle = (x, y, width, height, fill) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}" shape-rendering="crispEdges"/>`;

function drawRules(cells, y, ink) {
  const arms = cells.flatMap(({ x, text }) =>
    [...(ARMS[text] ?? "")].map((side) => `M${x + CELL.width / 2} ${y + CELL.height / 2}${STROKES[side]}`),
  );
  return arms.length === 0 ? "" : `<path d="${arms.join("")}" stroke="${ink}" shape-rendering="crispEdges"/>`;
}

function drawBlocks(cells, y, ink) {
  return cells
    .filter(({ text }) => BLOCKS.includes(text))
    .map(({ x, text }) => drawRectangle(x, y, (CELL.width * (BLOCKS.indexOf(text) + 1)) / 8, CELL.height, ink))
    .join("");
}

function drawText(cells, y, { ink, bold, italic }) {
  const letters = cells
    .filter(({ text }) => text !== "" && !ARMS[text] && !BLOCKS.includes(text))
    .map(({ x, text }) => `<tspan x="${x}">${escapeXml(text)}</tspan>`);
  const style = `${bold ? ' font-weight="bold"' : ""}${italic ? ' font-style="italic"' : ""}`;
  return letters.length === 0 ? "" : `<text y="${y + CELL.baseline}" fill="${ink}"${style}>${letters.join("")}</text>`;
}

function drawRun({ look, cells }, y) {
  const [x, width] = [cells[0].x, cells.length * CELL.width];
  const back = look.paper === BACKGROUND ? "" : drawRectangle(x, y, width, CELL.height, look.paper);
  const underline = look.underline ? drawRectangle(x, y + CELL.baseline + 2, width, 1, look.ink) : "";
  const front = drawRules(cells, y, look.ink) + drawBlocks(cells, y, look.ink) + drawText(cells, y, look) + underline;
  return back + (look.dim && front ? `<g opacity=".62">${front}</g>` : front);
}

/** `rows` holds xterm's cells; `cursor` is `{ x, y }` in cells. */
export function renderScreenSvg(rows, cursor, title) {
  const [width, height] = [rows[0].length * CELL.width + 2 * MARGIN, rows.length * CELL.height + 2 * MARGIN];
  const drawRow = (cells, row) =>
    groupIntoRuns(cells)
      .map((run) => drawRun(run, row * CELL.height))
      .join("");
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`,
    `<title>${escapeXml(title)}</title>`,
    `<rect width="${width}" height="${height}" rx="10" fill="${BACKGROUND}"/>`,
    `<g transform="translate(${MARGIN} ${MARGIN})" font-family="${FONT}" font-size="15">`,
    ...rows.map(drawRow),
    drawRectangle(cursor.x * CELL.width, cursor.y * CELL.height + 1, 2, CELL.height - 2, FOREGROUND),
    "</g>",
    "</svg>\n",
  ].join("\n");
}
