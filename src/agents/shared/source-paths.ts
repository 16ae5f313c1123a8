// Parses the paths that sources and records use: URIs, and `FILE/ID` for a session inside a shared file.
import { dirname } from "node:path";

/**
 * Extracts the path from a `file:` URI or an editor's remote URI. The platform is inferred from the path, since it may
 * come from another system.
 */
export function parseUriPath(uri: unknown): string | undefined {
  const [, path] = (typeof uri === "string" && /^[a-z][\w+.-]+:\/\/[^/]*(\/.*)$/is.exec(uri)) || [];
  try {
    const plain = path && decodeURIComponent(path);
    return plain && /^\/[a-z]:/i.test(plain) ? plain.slice(1).replaceAll("/", "\\") : plain;
  } catch {
    return path;
  }
}

/** Builds the `FILE/ID` path of a session inside a file that holds many. */
export const joinSessionPath = (file: string, id: string) =>
  `${file}/${encodeURIComponent(id).replace(/%(24|3A|40)/g, decodeURIComponent)}`;

/** Splits a `FILE/ID` path into the file and the id. */
export function splitSessionPath(path: string): { file: string; id: string } {
  const file = dirname(path);
  return { file, id: decodeURIComponent(path.slice(file.length + 1)) };
}
