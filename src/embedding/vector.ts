/** Only its direction counts, so a byte for each number is enough. */
export type Vector = Int8Array;

/** Null for what is not a list of numbers with a direction. */
export function vectorOf(value: unknown): Vector | null {
  if (!Array.isArray(value) || !value.every(Number.isFinite)) return null;
  const largest = value.reduce((most, each) => Math.max(most, Math.abs(each)), 0);
  return largest > 0 ? Int8Array.from(value, (each) => Math.round((each / largest) * 127)) : null;
}

export function dot(a: Vector, b: Vector): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
}

export const normOf = (vector: Vector) => Math.sqrt(dot(vector, vector));
