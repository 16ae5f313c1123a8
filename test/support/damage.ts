import fc from "fast-check";
import { parseJson } from "../../src/model/json.ts";

/** `undefined` removes the field. */
const WRONG_VALUES = [
  ...[undefined, null, true, false, 0, -1, 1.5, 1e308, "", " ", "soon", "__proto__", "constructor", "\ud800"],
  ...[[], [null], [[]], ["text", 1], [{}], {}, { type: "text" }, { toString: 1, valueOf: 1, length: 3 }],
];

/** Every field and item at any depth, as its holder and its key. */
function listSlots(holder) {
  if (typeof holder !== "object" || holder === null) return [];
  return Object.keys(holder).flatMap((key) => [[holder, key], ...listSlots(holder[key])]);
}

/** A copy of some JSON data in which a few values, at any depth, have the wrong shape or are missing. */
export function generateMisshapen(data) {
  const fault = fc.tuple(fc.noBias(fc.nat()), fc.noBias(fc.constantFrom(...WRONG_VALUES)));
  return fc.array(fault, { minLength: 1, maxLength: 25, size: "max" }).map((faults) => {
    const copy = structuredClone(data);
    const slots = listSlots(copy);
    for (const [place, value] of slots.length > 0 ? faults : []) {
      const [holder, key] = slots[place % slots.length];
      holder[key] = structuredClone(value);
    }
    return copy;
  });
}

function generateMisshapenText(text) {
  const lines = text.split("\n").filter((line) => line.trim());
  const rows = lines.map(parseJson);
  if (!rows.includes(undefined)) {
    return generateMisshapen(rows).map((copy) => copy.map((row) => `${JSON.stringify(row)}\n`).join(""));
  }
  const document = parseJson(text);
  return document === undefined ? fc.string() : generateMisshapen(document).map((copy) => JSON.stringify(copy));
}

/** A file's bytes with values of the wrong shape, cut short, with a hole in them, or with lines lost or out of order. */
export function generateDamaged(bytes) {
  const text = bytes.toString();
  const place = fc.noBias(fc.nat(bytes.length));
  const zeroRange = ([from, length]) => Buffer.from(bytes).fill(0, from, Math.min(from + length, bytes.length));
  return fc.oneof(
    { weight: 6, arbitrary: generateMisshapenText(text) },
    { weight: 1, arbitrary: place.map((end) => bytes.subarray(0, end)) },
    { weight: 1, arbitrary: fc.tuple(place, fc.nat(500)).map(zeroRange) },
    { weight: 1, arbitrary: fc.shuffledSubarray(text.split("\n")).map((lines) => lines.join("\n")) },
  );
}
