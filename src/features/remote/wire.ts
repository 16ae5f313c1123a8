/** The protocol between two machines: one JSON object on each line. */
import { asRecord, type Json, parseJson } from "../../model/json.ts";

/** Increase this whenever a request, a reply or a row changes so that an earlier `ah` would misread it. */
export const PROTOCOL = 6;

/** The only argument of the remote `ah`. It is an option, so that a version that does not know it fails. */
export const SERVE = "--serve-remote";

/** Distinguishes our lines from the output of a login shell's start-up files. */
const MARK = "ah-remote ";

export function encodeRemoteMessage(message: Json): string {
  // Some versions of Node treat these two characters as line ends, and JSON does not escape them.
  const json = JSON.stringify(message).replace(/[\u2028\u2029]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16)}`);
  return `${MARK}${json}\n`;
}

/** Returns undefined for a line without our marker, and an empty message for a damaged one. */
export function decodeRemoteMessage(line: string): Json | undefined {
  const at = line.indexOf(MARK);
  return at < 0 ? undefined : asRecord(parseJson(line.slice(at + MARK.length)));
}
