export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

export type ListShape = Readonly<{
  count: number;
  /** The lines that there is room for. */
  height: number;
  /** The lines that an item takes, which may differ when it is the first on screen. One by default. */
  countLines?: (index: number, first: boolean) => number;
}>;

/** The first item on screen when `last` is at the bottom. */
function findTopEndingAt(last: number, { height, countLines = () => 1 }: ListShape): number {
  let top = last;
  let below = countLines(last, false);
  while (top > 0 && countLines(top - 1, true) + below <= height) {
    top -= 1;
    below += countLines(top, false);
  }
  return top;
}

/** Moves the first item on screen as little as it takes to show `index` and to waste no room at the bottom. */
export function keepInView(top: number, index: number, shape: ListShape): number {
  if (shape.count === 0) return 0;
  return clamp(top, findTopEndingAt(index, shape), Math.min(index, findTopEndingAt(shape.count - 1, shape)));
}

/** Narrow columns keep their width, and the wide ones share what is left. Each gets at least one cell. */
export function distributeWidths(wanted: readonly number[], room: number): number[] {
  let left = room;
  for (const [index, width] of wanted.toSorted((a, b) => a - b).entries()) {
    const share = Math.max(1, Math.floor(left / (wanted.length - index)));
    if (width > share) return wanted.map((each) => Math.min(each, share));
    left -= width;
  }
  return [...wanted];
}
