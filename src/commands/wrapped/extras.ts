/** The file that `--extras` names. */
import { createReadStream } from "node:fs";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { expandPath, type Host } from "../../config/host.ts";
import { type Slide, slidesOf } from "../../insights/wrapped/slides.ts";
import { savedText } from "../../model/saved-text.ts";
import { reasonOf, UserError } from "../../model/user-error.ts";

const MOST_BYTES = 256 * 1024;

/** It may be a pipe, whose size is not known beforehand. */
async function bytesOf(path: string): Promise<Buffer> {
  const bytes = Buffer.concat(await createReadStream(path, { end: MOST_BYTES }).toArray());
  if (bytes.length > MOST_BYTES) throw new UserError(`it is larger than ${MOST_BYTES / 1024} KB.`);
  return bytes;
}

function decoded(bytes: Buffer): string {
  const source = savedText(bytes);
  if (source === undefined) throw new UserError("it is neither UTF-8 nor UTF-16. Save it as UTF-8.");
  return source;
}

function parsed(source: string): unknown {
  if (source.trim() === "") throw new UserError('it is empty. Write a list, such as [{"headline": "We shipped"}].');
  const errors: ParseError[] = [];
  const value: unknown = parse(source, errors, { allowTrailingComma: true });
  if (!errors[0]) return value;
  const { offset, error } = errors[0];
  const line = source.slice(0, offset).split(/\r\n?|\n/).length;
  const fault = /['‘’“”]/.test(source.charAt(offset))
    ? 'text needs straight double quotes (")'
    : printParseErrorCode(error).replace(/\B[A-Z]/g, " $&");
  throw new UserError(`invalid JSON on line ${line}: ${fault.toLowerCase()}.`);
}

export async function readExtras(typed: string, host: Host): Promise<Slide[]> {
  const path = expandPath(typed, host);
  try {
    return slidesOf(parsed(decoded(await bytesOf(path))));
  } catch (error) {
    const reason = error instanceof UserError ? error.message : `${reasonOf(error)}.`;
    throw new UserError(`Cannot use the slides in ${path}: ${reason}`);
  }
}
