import type { ParseError } from "jsonc-parser";
import { asRecord, type Json } from "../../model/json.ts";
import type { TrackedFs } from "./tracked-fs.ts";

/** Reads JSON with comments. A missing file is empty. An invalid one is reported, and parsed as far as possible. */
export async function readJsonc(path: string, disk: TrackedFs): Promise<Json> {
  const source = disk.text(path);
  if (!source) return {};
  const { parse } = await import("jsonc-parser");
  const errors: ParseError[] = [];
  const value: unknown = parse(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) disk.fail(path, `invalid JSON on line ${source.slice(0, errors[0].offset).split("\n").length}`);
  return asRecord(value);
}
