import type { ChangedFile, LineCounts } from "../../insights/changes.ts";
import { grouped } from "../../model/amounts.ts";
import { bold, dim, type Line, span } from "../../model/line.ts";
import { safeLine, shorten } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";

export function countsLine({ added, removed }: LineCounts): Line {
  return [span(`+${grouped(added)}`, { color: "green" }), span(" "), span(`-${grouped(removed)}`, { color: "red" })];
}

export function changeLine(file: ChangedFile): Line {
  const word = file.kind === "delete" ? "deleted" : file.kind === "add" ? "new" : file.movedFrom && "moved";
  if (file.added + file.removed === 0) return [dim(word || "changed")];
  return word ? [...countsLine(file), dim(` ${word}`)] : countsLine(file);
}

export function sessionLine({ agent, id, title }: Session): Line {
  return [bold(shorten(safeLine(title), 80)), dim(`  ${agent}:${id}`)];
}
