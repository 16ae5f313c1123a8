/** Only a vector's direction matters, so one byte for each component is enough. */
export type Vector = Int8Array;

/** Returns null unless the value is a list of numbers that are not all zero. */
export function toVector(value: unknown): Vector | null {
  if (!Array.isArray(value) || !value.every(Number.isFinite)) return null;
  const largest = value.reduce((most, each) => Math.max(most, Math.abs(each)), 0);
  return largest > 0 ? Int8Array.from(value, (each) => Math.round((each / largest) * 127)) : null;
}

export function computeDotProduct(a: Vector, b: Vector): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
}

export const computeNorm = (vector: Vector) => Math.sqrt(computeDotProduct(vector, vector));
