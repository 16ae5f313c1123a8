import type { Size } from "./input.ts";

export type Area = Readonly<{ x: number; y: number; width: number; height: number }>;

export type ScreenLayout = Readonly<{
  shape: "side" | "stacked" | "list" | "tiny";
  /** All that lies between the top lines and the bottom lines. */
  body: Area;
  list: Area;
  preview: Area | null;
  /** A rule lies under the top line. */
  ruled: boolean;
  /** A status line lies above the hints. */
  status: boolean;
}>;

/** The minimum height for a rule under the top line. */
const MIN_ROWS_FOR_RULE = 12;

/** Beside the list of sessions, the preview takes this share of the width, and no more than text is easy to read in. */
const PREVIEW = { share: 0.38, most: 96 };

/** `sessions` and `wide` are like `preview`, for rows that need most or all of the width of a typical terminal. */
type Mode = "preview" | "sessions" | "wide" | "list" | "reader";

let last: Readonly<{ size: Size; mode: Mode; spare: number; layout: ScreenLayout }> | undefined;

/** The result is cached, since every part of a frame needs it. `spare` rows stay free under the body. */
export function computeLayout(size: Size, mode: Mode, spare = 0): ScreenLayout {
  if (last?.size !== size || last.mode !== mode || last.spare !== spare)
    last = { size, mode, spare, layout: arrange(size, mode, spare) };
  return last.layout;
}

function arrange({ columns, rows }: Size, mode: Mode, spare: number): ScreenLayout {
  const previews = mode !== "list" && mode !== "reader";
  const side = previews && columns >= 110 && rows >= 10 && (mode !== "wide" || rows < 20);
  const ruled = side || (mode === "reader" && rows >= MIN_ROWS_FOR_RULE);
  const status = rows >= 7;
  const y = ruled ? 2 : 1;
  const body = { x: 0, y, width: columns, height: Math.max(1, rows - y - spare - (status ? 2 : 1)) };
  const whole = { body, list: body, preview: null, ruled, status };
  if (columns < 24 || rows < 5) return { ...whole, shape: "tiny" };
  if (side) {
    const width =
      mode === "sessions"
        ? columns - 1 - Math.min(PREVIEW.most, Math.round(columns * PREVIEW.share))
        : Math.min(80, Math.round(columns * 0.47));
    const preview = { ...body, x: width + 1, width: columns - width - 1 };
    return { ...whole, shape: "side", list: { ...body, width }, preview };
  }
  if (!previews || columns < 60 || rows < 20) return { ...whole, shape: "list" };
  const height = Math.min(Math.round(body.height * 0.57), Math.max(12, Math.round(body.height * 0.45)));
  const preview = { ...body, y: y + height, height: body.height - height };
  return { ...whole, shape: "stacked", list: { ...body, height }, preview };
}

/** Cuts off everything from the screen row `bottom` down. */
export function cropLayout(layout: ScreenLayout, bottom: number): ScreenLayout {
  const crop = (area: Area) => ({ ...area, height: Math.max(0, Math.min(area.height, bottom - area.y)) });
  const { body, list, preview, ruled } = layout;
  const areas = { body: crop(body), list: crop(list), preview: preview && crop(preview) };
  return { ...layout, ...areas, ruled: ruled && bottom >= body.y };
}

export function contains(area: Area, x: number, y: number): boolean {
  return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}
