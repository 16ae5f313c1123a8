/** Fits text into a number of characters. They are counted as UTF-16 units, so no other way of counting gives more. */

/** The start of a text, with no character cut in two. */
export const takeStart = (text: string, length: number) =>
  text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, "");

/** At most `limit` characters, the ellipsis included, ending between words where that costs little. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  if (limit < 1) return "";
  const start = takeStart(text, limit - 1);
  const midWord = /\S/.test(text.charAt(start.length)) && limit > 30;
  return `${(midWord ? start.replace(/\s\S{0,15}$/, "") : start).trimEnd()}…`;
}

const GAP = " … ";

/** Like `clip`, but also keeps the end, where a long answer concludes and a command reports its failure. */
export function clipMiddle(text: string, limit: number): string {
  if (text.length <= limit || limit < 120) return clip(text, limit);
  const tail = text.slice(-Math.floor(limit / 3)).replace(/^(?:\S{0,20}\s+|[\udc00-\udfff])/, "");
  return clip(text, limit - tail.length - GAP.length).slice(0, -1) + GAP + tail;
}

/** The first items that fit in `room`. */
export function takeWhileFits<T>(items: Iterable<T>, room: number, size: (item: T) => number): T[] {
  const taken: T[] = [];
  let left = room;
  for (const item of items) {
    left -= size(item);
    if (left < 0) break;
    taken.push(item);
  }
  return taken;
}

export type Fitted<T> = Readonly<{ shown: T; text: string }>;

/** How far `room` may go beyond the budget, so that one long part can use what the short ones leave. */
const MAX_ROOM_FACTOR = 64;

/**
 * Returns the longest form whose text, with a final line feed, fits the budget. `cut` must return more as `room` grows,
 * and everything for infinite room. The result never exceeds the budget, whatever `cut` returns.
 */
export function fitToBudget<T>(budget: number, cut: (room: number) => T, write: (shown: T) => string): Fitted<T> {
  const render = (room: number) => {
    const shown = cut(room);
    return { shown, text: write(shown) };
  };
  if (budget === Number.POSITIVE_INFINITY) return render(budget);
  let best = render(0);
  if (best.text.length >= budget) return { ...best, text: clip(best.text, budget - 1) };
  for (let [low, high] = [0, budget * MAX_ROOM_FACTOR]; high - low > Math.max(1, low / 100); ) {
    const room = Math.floor(low + (high - low) / 2);
    const tried = render(room);
    if (tried.text.length < budget) [low, best] = [room, tried];
    else high = room;
  }
  return best;
}
