import type { ChangedFile, LineCounts } from "../../insights/changes.ts";
import { formatNumber } from "../../model/amounts.ts";
import { type Line, type Style, toBold, toDim, toSpan } from "../../model/line.ts";
import { sanitizeLine, shorten } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";

export function formatLineCounts({ added, removed }: LineCounts): Line {
  return [
    toSpan(`+${formatNumber(added)}`, { color: "green" }),
    toSpan(" "),
    toSpan(`-${formatNumber(removed)}`, { color: "red" }),
  ];
}

export function formatFileChange(file: ChangedFile): Line {
  const word = file.kind === "delete" ? "deleted" : file.kind === "add" ? "new" : file.movedFrom && "moved";
  if (file.added + file.removed === 0) return [toDim(word || "changed")];
  return word ? [...formatLineCounts(file), toDim(` ${word}`)] : formatLineCounts(file);
}

export function formatSessionHeading({ agent, id, title }: Session): Line {
  return [toBold(shorten(sanitizeLine(title), 80)), toDim(`  ${agent}:${id}`)];
}

const STYLES: Readonly<Record<string, Style>> = {
  "+": { color: "green" },
  "-": { color: "red" },
  "@": { color: "cyan" },
};

export const colorDiffLine = (line: string): Line => [toSpan(line, STYLES[line.charAt(0)])];
