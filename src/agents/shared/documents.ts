/** Reads whole files into memory. */
import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { parseJson } from "../../model/json.ts";

/** A larger file is rejected without being read. */
export const MAX_DOCUMENT_BYTES = 256 * 1024 * 1024;

export function readText(path: string): string {
  const stats = statSync(path);
  // Reading a pipe could block forever.
  if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
  if (stats.size > MAX_DOCUMENT_BYTES) throw new Error(`larger than ${MAX_DOCUMENT_BYTES >> 20} MB`);
  return new TextDecoder().decode(readFileSync(path));
}

/** Reads a file that holds one JSON value. Throws if it is invalid. */
export function readDocument(path: string): unknown {
  const value = parseJson(readText(path));
  if (value === undefined) throw new Error("not valid JSON");
  return value;
}

export function readFirstBytes(path: string, count: number): Buffer {
  const file = openSync(path, "r");
  try {
    const bytes = Buffer.alloc(count);
    return bytes.subarray(0, readSync(file, bytes, 0, count, 0));
  } finally {
    closeSync(file);
  }
}
