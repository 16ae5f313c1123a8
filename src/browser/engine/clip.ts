/** A text of many megabytes would hold up the drawing thread, so only its ends and its matches are sent. */
import { formatBytes } from "../../model/amounts.ts";
import type { FileChange } from "../../model/event.ts";
import { mergeRanges, type Range } from "../../model/normalize.ts";
import type { Step } from "../../model/step.ts";
import type { Highlights } from "../../search/highlights.ts";

const LONGEST_WHOLE = 200_000;
const END_LENGTH = 40_000;
const MATCH_CONTEXT = 1000;

function clip(text: string, highlights: Highlights): string {
  if (text.length <= LONGEST_WHOLE) return text;
  const round = highlights
    .findRanges(text)
    .map(([start]): Range => [Math.max(0, start - MATCH_CONTEXT), start + MATCH_CONTEXT]);
  const kept = mergeRanges([[0, END_LENGTH], ...round, [text.length - END_LENGTH, text.length]]);
  const describeGap = (from: number, to: number) =>
    `\n[… ${formatBytes(Buffer.byteLength(text.slice(from, to)))} clipped …]\n`;
  const parts = kept.map(
    ([start, end], i) => (i === 0 ? "" : describeGap(kept[i - 1]?.[1] ?? 0, start)) + text.slice(start, end),
  );
  // This also repairs a character that a cut has split.
  return Buffer.from(parts.join("")).toString();
}

export function clipStep(step: Step, highlights: Highlights): Step {
  const cut = (text: string) => clip(text, highlights);
  const cutChanges = (changes?: readonly FileChange[]) =>
    changes?.map((change) => ({ ...change, diff: cut(change.diff) }));
  if (step.type !== "call") return step.text === undefined ? step : { ...step, text: cut(step.text) };
  const { input, command, changes, result } = step;
  return {
    ...step,
    input: input.map(cut),
    command: command && cut(command),
    changes: cutChanges(changes),
    result: result && { ...result, text: cut(result.text), changes: cutChanges(result.changes) },
  };
}
