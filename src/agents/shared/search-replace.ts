import type { FileChange } from "../../model/event.ts";
import { createReplaceChange, splitContentLines } from "./changes.ts";

/** Parses blocks of `<<<<<<< SEARCH`, `=======` and `>>>>>>> REPLACE`. The outer markers can also use `-` and `+`. */
export function parseSearchReplace(path: string, blocks: string): FileChange {
  const replacements: { before: string; after: string }[] = [];
  let side: "before" | "after" | undefined;
  for (const line of splitContentLines(blocks)) {
    const last = replacements.at(-1);
    if (/^[-<]{3,} SEARCH>?\s*$/.test(line)) {
      replacements.push({ before: "", after: "" });
      side = "before";
    } else if (side === "before" && /^={3,}\s*$/.test(line)) side = "after";
    else if (/^[+>]{3,} REPLACE>?\s*$/.test(line)) side = undefined;
    else if (last && side) last[side] += `${line}\n`;
  }
  return createReplaceChange(path, replacements);
}
