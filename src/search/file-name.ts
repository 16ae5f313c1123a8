import picomatch from "picomatch/posix.js";
import { expandPath, type Host } from "../config/host.ts";

const normalizePath = (path: string) =>
  path
    .replaceAll("\\", "/")
    .normalize("NFC")
    .toLowerCase()
    .replace(/^\/mnt\/([a-z])\//, "$1:/");

/** Tests a path against what a person typed: whole trailing parts of it, or a glob. Case is ignored. */
export function createFileNameTest(typed: string, host: Host): (path: string) => boolean {
  const name = normalizePath(/^(~|\.\.)[/\\]/.test(typed) ? expandPath(typed, host) : typed).replace(/^\.\//, "");
  const tail = name.startsWith("/") ? name : `/${name}`;
  // Real names contain brackets too, as in `[id].tsx`, so the name is always tried literally as well.
  const glob = /[*?[{]/.test(name) ? picomatch(name.startsWith("/") ? name : `**${tail}`, { dot: true }) : null;
  return (recorded) => {
    const path = normalizePath(recorded);
    if (name.endsWith("/")) return `/${path}`.includes(tail);
    return `/${path}`.endsWith(tail) || (glob?.(path) ?? false);
  };
}
