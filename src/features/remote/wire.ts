/** The protocol between two machines: one JSON object on each line. */
import { type Json, parseJson, record } from "../../model/json.ts";

/** Rises whenever a request, a reply or a row changes so that an earlier `ah` would misread it. */
export const PROTOCOL = 4;

/** The only argument of the `ah` that answers. As an option, it makes one that does not know it fail. */
export const SERVE = "--serve-remote";

/** Distinguishes our lines from the output of a login shell's start-up files. */
const MARK = "ah-remote ";

export function lineOf(message: Json): string {
  // Some versions of Node end a line at these two, which JSON leaves as they are.
  const json = JSON.stringify(message).replace(/[\u2028\u2029]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16)}`);
  return `${MARK}${json}\n`;
}

/** Undefined for a line that is not ours. A damaged one of ours gives an empty message. */
export function messageIn(line: string): Json | undefined {
  const at = line.indexOf(MARK);
  return at < 0 ? undefined : record(parseJson(line.slice(at + MARK.length)));
}
