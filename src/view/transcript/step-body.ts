import { counted } from "../../model/amounts.ts";
import { fragmentsOf, type Prompt } from "../../model/event.ts";
import { type Line, span, truncate } from "../../model/line.ts";
import type { Needle } from "../../model/needles.ts";
import type { CallStep, Step } from "../../model/step.ts";
import { callBody } from "./call-body.ts";
import { callSummary, changesOf, type Folders } from "./call-head.ts";
import { type Fold, ONLY_MATCHES, styled, textRows } from "./folding.ts";
import { type Area, DIM, faded, hanging } from "./layout.ts";
import { markdownLines } from "./markdown.ts";
import { hasMatch, needlesIn, unseenNeedles } from "./matches.ts";

export type Showing = Folders & Readonly<{ open: boolean; compact: boolean }>;

/** A prompt with more lines or characters than this is taken for a paste. */
const LONGEST_PROMPT = { lines: 40, characters: 4000 };
const PASTE: Fold = { head: 12, tail: 4, rows: 6 };

/** The texts of a step in which a match counts. */
export function searchedTexts(step: Step): string[] {
  if (step.type !== "call") return fragmentsOf(step);
  const changes = changesOf(step).flatMap((change) => [change.path, change.diff]);
  return [...step.input, ...(step.files ?? []), ...changes, step.result?.text ?? ""];
}

function promptLines({ text, images }: Prompt, open: boolean, area: Area): Line[] {
  const long = text.length > LONGEST_PROMPT.characters || text.split("\n").length > LONGEST_PROMPT.lines;
  const lines = textRows(text, long && !open ? PASTE : null, area);
  return images ? [...lines, truncate([span(`[${counted(images, "image")}]`, DIM)], area.width)] : lines;
}

function callLines(call: CallStep, showing: Showing, area: Area): Line[] {
  const summary = callSummary(call, showing, area);
  return [summary, ...callBody({ call, summary, folders: showing, open: showing.open }, area)];
}

function contentLines(step: Exclude<Step, { type: "notice" }>, showing: Showing, area: Area): Line[] {
  const { open, compact } = showing;
  if (step.type === "prompt") return promptLines(step, open, area);
  if (step.type === "call") return callLines(step, showing, area);
  if (step.type === "unknown") return promptLines({ ...step, type: "prompt" }, open, area);
  if (step.type === "reply") return markdownLines(step.text, area, { open, spaced: !compact });
  if (!open) return textRows(step.text, ONLY_MATCHES, area, styled(DIM));
  return markdownLines(step.text, { ...area, highlight: false }, { open, spaced: !compact }).map(faded);
}

/** Shows a match that nothing else does: in the cut-off start of a path, say, or inside a colour code. */
function strayMatch(step: Step, needle: Needle, area: Area): Line[] {
  const text = searchedTexts(step).find((each) => hasMatch([each], [needle]));
  if (text === undefined) return [];
  // A visible escape symbol keeps the rest of its sequence from being stripped, and collapsing white space keeps a
  // phrase on one line.
  const literal = text.replaceAll("\x1b", "␛").replace(/\s+/g, " ");
  return hanging(area, [span("› ", DIM)], (inner) => textRows(literal, ONLY_MATCHES, { ...inner, needles: [needle] }));
}

/** Draws a step so that every needle that it holds is highlighted somewhere in it. */
export function drawWithMatches(step: Step, area: Area, draw: (area: Area) => Line[]): Line[] {
  // Most steps hold no needle, and are then drawn without being searched again.
  const needles = needlesIn(searchedTexts(step), area.needles);
  const lines = draw({ ...area, needles });
  return [...lines, ...unseenNeedles(lines, needles).flatMap((needle) => strayMatch(step, needle, area))];
}

/** A step without its heading and margin. */
export function bodyLines(step: Exclude<Step, { type: "notice" }>, showing: Showing, area: Area): Line[] {
  return drawWithMatches(step, area, (inner) => contentLines(step, showing, inner));
}
