import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { decodeText } from "./decode-text.ts";
import { UserError } from "./user-error.ts";

/** Parses JSON with comments and trailing commas. Returns undefined if it is blank. Errors never quote the content. */
export function parseJsonc(bytes: Uint8Array): unknown {
  const source = decodeText(bytes);
  if (source === undefined)
    throw new UserError("it is neither UTF-8 nor UTF-16 with a byte order mark. Save it as UTF-8");
  if (source.trim() === "") return undefined;
  const errors: ParseError[] = [];
  const value: unknown = parse(source, errors, { allowTrailingComma: true });
  if (!errors[0]) return value;
  const { offset, error } = errors[0];
  const line = source.slice(0, offset).split(/\r\n?|\n/).length;
  const fault = /['‘’“”]/.test(source.charAt(offset))
    ? 'text needs straight double quotes (")'
    : printParseErrorCode(error).replace(/\B[A-Z]/g, " $&");
  throw new UserError(`invalid JSON on line ${line}: ${fault.toLowerCase()}`);
}
