// One seeded stream feeds the whole history, so a change in the order of draws changes every byte after it.

let state = 1;

export function seedRandom(seed) {
  state = seed;
}

/** Mulberry32. */
export function drawRandom() {
  state = (state + 0x6d2b79f5) | 0;
  let t = Math.imul(state ^ (state >>> 15), 1 | state);
  t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
  return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
}

export const drawInt = (low, high) => low + Math.floor(drawRandom() * (high - low + 1));
export const drawChance = (p) => drawRandom() < p;
export const pick = (list) => list[Math.floor(drawRandom() * list.length)];
export const repeat = (n, make) => Array.from({ length: n }, (_, i) => make(i));
const drawGaussian = () => Math.sqrt(-2 * Math.log(1 - drawRandom())) * Math.cos(2 * Math.PI * drawRandom());
export const drawLogNormal = (median, sigma, max) =>
  Math.min(max, Math.ceil(median * Math.exp(sigma * drawGaussian())));
/** Picks from a list with probability close to 1 / rank. */
export const pickZipf = (list) => list[Math.floor(2 * (list.length / 2 + 1) ** drawRandom()) - 2];
function drawBytes(n) {
  const words = new Uint32Array((n + 3) >> 2);
  for (let i = 0; i < words.length; i++) words[i] = drawRandom() * 2 ** 32;
  return Buffer.from(words.buffer, 0, n);
}

export function drawHex(n) {
  let text = "";
  while (text.length < n) text += (2 ** 24 + drawInt(0, 2 ** 24 - 1)).toString(16).slice(1);
  return text.slice(0, n);
}

export const drawBase64 = (n) => drawBytes(n).toString("base64");
export const drawToken = (n) =>
  drawBase64(n + 12)
    .replace(/[^a-z0-9]/gi, "")
    .slice(0, n);
export const drawUuid = () => `${drawHex(8)}-${drawHex(4)}-4${drawHex(3)}-${pick("89ab")}${drawHex(3)}-${drawHex(12)}`;
