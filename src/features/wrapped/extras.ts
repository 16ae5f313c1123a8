/** The file that `--extras` names. */
import { createReadStream } from "node:fs";
import { expandPath, type Host } from "../../config/host.ts";
import { savedJson } from "../../model/saved-json.ts";
import { reasonOf, UserError } from "../../model/user-error.ts";
import { type Slide, slidesOf } from "./story/slides.ts";

const MOST_BYTES = 256 * 1024;

/** The file may be a pipe, whose size is not known in advance. */
async function bytesOf(path: string): Promise<Buffer> {
  const bytes = Buffer.concat(await createReadStream(path, { end: MOST_BYTES }).toArray());
  if (bytes.length > MOST_BYTES) throw new UserError(`it is larger than ${MOST_BYTES / 1024} KB.`);
  return bytes;
}

export async function readExtras(typed: string, host: Host): Promise<Slide[]> {
  const path = expandPath(typed, host);
  try {
    const value = savedJson(await bytesOf(path));
    if (value === undefined) throw new UserError('it is empty. Write a list, such as [{"headline": "We shipped"}].');
    return slidesOf(value);
  } catch (error) {
    const reason = reasonOf(error).replace(/\.?$/, ".");
    throw new UserError(`Cannot use the slides in ${path}: ${reason}`);
  }
}
