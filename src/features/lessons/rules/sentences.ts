const FENCE = /^\s*(```|~~~)/;
export const LIST_MARK = /^\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?/;

/** The lines, with those of code blocks blanked. */
export function splitProseLines(text: string): string[] {
  let fence: string | undefined;
  return text.split(/\r\n?|\n/).map((line) => {
    const mark = FENCE.exec(line)?.[1];
    const code = fence !== undefined || mark !== undefined;
    if (fence === undefined) fence = mark && !line.trim().slice(3).replace(/^`+/, "").includes(mark) ? mark : undefined;
    else if (mark === fence) fence = undefined;
    return code ? "" : line;
  });
}

/** A period inside backticks or after a common abbreviation does not end a sentence. */
export function splitSentences(line: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: match, index } of line.matchAll(/`[^`]*`|\b(?:e\.g|i\.e|vs|cf)\.|[.!?](?=\s)|[。！？]/g)) {
    if (match.length > 1) continue;
    sentences.push(line.slice(start, index + 1));
    start = index + 1;
  }
  return [...sentences, line.slice(start)].map((sentence) => sentence.trim()).filter(Boolean);
}
