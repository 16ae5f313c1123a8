/** Reads protobuf without a schema, by paths of field numbers. What is missing or malformed is `undefined`. */

type Value = number | Uint8Array;

const VARINT = 0;
const DELIMITED = 2;
const FIXED_BYTES: Readonly<Record<number, number>> = { 1: 8, 5: 4 };
const LONGEST_VARINT = 10;

/** Returns the values of a field, stopping at the first malformed data. */
function readField(message: Uint8Array, wanted: number): Value[] {
  let at = 0;
  const readVarint = () => {
    for (let value = 0, place = 0; at < message.length && place < LONGEST_VARINT; place++) {
      const byte = message[at++] ?? 0;
      value += (byte & 0x7f) * 2 ** (7 * place);
      if (byte < 0x80) return value;
    }
    return Number.NaN;
  };
  const found: Value[] = [];
  while (at < message.length) {
    const tag = readVarint();
    const wire = tag % 8;
    const count = wire === VARINT || wire === DELIMITED ? readVarint() : (FIXED_BYTES[wire] ?? Number.NaN);
    const end = wire === VARINT ? at : at + count;
    if (Number.isNaN(count) || end > message.length) break;
    if (Math.floor(tag / 8) === wanted && !FIXED_BYTES[wire])
      found.push(wire === VARINT ? count : message.subarray(at, end));
    at = end;
  }
  return found;
}

function getProtoValue(message: unknown, path: readonly number[]): unknown {
  return path.reduce(
    (value, step) => (value instanceof Uint8Array ? readField(value, step).at(-1) : undefined),
    message,
  );
}

export function getProtoBytes(message: unknown, ...path: number[]): Uint8Array | undefined {
  const value = getProtoValue(message, path);
  return value instanceof Uint8Array ? value : undefined;
}

export function listProtoBytes(message: unknown, number: number): Uint8Array[] {
  return message instanceof Uint8Array ? readField(message, number).filter((value) => typeof value !== "number") : [];
}

export function getProtoText(message: unknown, ...path: number[]): string | undefined {
  const bytes = getProtoBytes(message, ...path);
  return bytes && new TextDecoder().decode(bytes);
}

export function getProtoNumber(message: unknown, ...path: number[]): number | undefined {
  const value = getProtoValue(message, path);
  return typeof value === "number" && Number.isSafeInteger(value) ? value : undefined;
}
