// One seeded stream feeds the whole history, so a change in the order of draws changes every byte after it.

let state = 1;

export function seedRandom(seed) {
  state = seed;
}

/** Mulberry32. */
export function random() {
  state = (state + 0x6d2b79f5) | 0;
  let t = Math.imul(state ^ (state >>> 15), 1 | state);
  t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
  return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
}

export const int = (low, high) => low + Math.floor(random() * (high - low + 1));
export const chance = (p) => random() < p;
export const pick = (list) => list[Math.floor(random() * list.length)];
export const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
const gauss = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
export const logNormal = (median, sigma, max) => Math.min(max, Math.ceil(median * Math.exp(sigma * gauss())));
/** Picks from a list with probability close to 1 / rank. */
export const zipf = (list) => list[Math.floor(2 * (list.length / 2 + 1) ** random()) - 2];
function bytes(n) {
  const words = new Uint32Array((n + 3) >> 2);
  for (let i = 0; i < words.length; i++) words[i] = random() * 2 ** 32;
  return Buffer.from(words.buffer, 0, n);
}

export function hex(n) {
  let text = "";
  while (text.length < n) text += (2 ** 24 + int(0, 2 ** 24 - 1)).toString(16).slice(1);
  return text.slice(0, n);
}

export const base64 = (n) => bytes(n).toString("base64");
export const token = (n) =>
  base64(n + 12)
    .replace(/[^a-z0-9]/gi, "")
    .slice(0, n);
export const uuid = () => `${hex(8)}-${hex(4)}-4${hex(3)}-${pick("89ab")}${hex(3)}-${hex(12)}`;
