import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** A file's text: UTF-8, or UTF-16 as PowerShell's `>` and Notepad write it. Undefined if it is neither. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const text = legacyHookDecode(bytes, "utf-8");
  return /[\0\ufffd]/.test(text) ? undefined : text;
}
