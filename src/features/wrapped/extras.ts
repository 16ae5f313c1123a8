import { createReadStream } from "node:fs";
import { expandPath, type Host } from "../../config/host.ts";
import { parseJsonc } from "../../model/jsonc.ts";
import { describeError, UserError } from "../../model/user-error.ts";
import { parseSlides, type Slide } from "./story/slides.ts";

const MAX_BYTES = 256 * 1024;

/** Reads the file that `--extras` names. */
export async function readExtras(typed: string, host: Host): Promise<Slide[]> {
  const path = expandPath(typed, host);
  try {
    // The file may be a pipe, whose size is not known in advance.
    const bytes = Buffer.concat(await createReadStream(path, { end: MAX_BYTES }).toArray());
    if (bytes.length > MAX_BYTES) throw new UserError(`it is larger than ${MAX_BYTES / 1024} KB.`);
    const value = parseJsonc(bytes);
    if (value === undefined) throw new UserError('it is empty. Write a list, such as [{"headline": "We shipped"}].');
    return parseSlides(value);
  } catch (error) {
    const reason = describeError(error).replace(/\.?$/, ".");
    throw new UserError(`Cannot use the slides in ${path}: ${reason}`);
  }
}
