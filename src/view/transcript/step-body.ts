import { pluralize } from "../../model/amounts.ts";
import { getRecordedChanges } from "../../model/call-text.ts";
import { listFragments, type Prompt } from "../../model/event.ts";
import { getLineText, type Line, toSpan, truncate } from "../../model/line.ts";
import type { Needle } from "../../model/needles.ts";
import { trimBlankLines } from "../../model/safe-text.ts";
import type { CallStep, Step } from "../../model/step.ts";
import { DIM } from "../widgets/theme.ts";
import { renderCallBody } from "./call-body.ts";
import { type CallOptions, renderCallSummary } from "./call-head.ts";
import { createStyler, type Fold, ONLY_MATCHES, renderText } from "./folding.ts";
import { dimLine, drawWithLabel, narrowForProse, type TextArea } from "./layout.ts";
import { renderMarkdown } from "./markdown.ts";
import { findPresentNeedles, findUnhighlightedNeedles, hasMatch } from "./matches.ts";
import { renderNotice } from "./notice.ts";
import { tagWhole } from "./row-source.ts";

export type BodyOptions = CallOptions & Readonly<{ open: boolean; compact: boolean }>;

/** A prompt with more lines or characters than this is taken for a paste. */
const LONGEST_PROMPT = { lines: 40, characters: 4000 };
const PASTE: Fold = { head: 12, tail: 4, rows: 6 };

/** The texts of a step in which a match counts. */
export function listSearchedTexts(step: Step): string[] {
  if (step.type !== "call") return listFragments(step);
  const changes = getRecordedChanges(step).flatMap((change) => [change.path, change.diff]);
  return [...step.input, ...(step.files ?? []), ...changes, step.result?.text ?? ""];
}

function renderPrompt({ text, images }: Prompt, open: boolean, area: TextArea): Line[] {
  const long = text.length > LONGEST_PROMPT.characters || text.split("\n").length > LONGEST_PROMPT.lines;
  const lines = renderText(text, long && !open ? PASTE : null, { ...narrowForProse(area), fenced: true });
  return images ? [...lines, truncate([toSpan(`[${pluralize(images, "image")}]`, DIM)], area.width)] : lines;
}

function renderCall(call: CallStep, options: BodyOptions, area: TextArea): Line[] {
  const summary = renderCallSummary(call, options, area);
  const command = trimBlankLines(call.command ?? "");
  // An open call repeats a command that its summary cuts short.
  const isCopied = command !== "" && (!options.open || getLineText(summary).includes(command));
  const head = isCopied ? tagWhole([summary], command) : [summary];
  return [...head, ...renderCallBody({ call, summary, folders: options, open: options.open }, area)];
}

function renderContent(step: Step, options: BodyOptions, area: TextArea): Line[] {
  const { open, compact } = options;
  if (step.type === "notice") return renderNotice(step, open, area);
  if (step.type === "prompt") return renderPrompt(step, open, area);
  if (step.type === "call") return renderCall(step, options, area);
  if (step.type === "unknown") return renderPrompt({ ...step, type: "prompt" }, open, area);
  if (step.type === "reply") return renderMarkdown(step.text, area, { open, spaced: !compact });
  if (!open) return renderText(step.text, ONLY_MATCHES, area, createStyler(DIM));
  return renderMarkdown(step.text, { ...area, highlight: false }, { open, spaced: !compact }).map(dimLine);
}

/** Shows a match that nothing else does: in the cut-off start of a path, say, or inside a colour code. */
function renderHiddenMatch(step: Step, needle: Needle, area: TextArea): Line[] {
  const text = listSearchedTexts(step).find((each) => hasMatch([each], [needle]));
  if (text === undefined) return [];
  // A visible escape symbol keeps the rest of its sequence from being stripped, and collapsing white space keeps a
  // phrase on one line.
  const literal = text.replaceAll("\x1b", "␛").replace(/\s+/g, " ");
  return drawWithLabel(area, [toSpan("› ", DIM)], (inner) =>
    renderText(literal, ONLY_MATCHES, { ...inner, needles: [needle] }),
  );
}

/** Draws a step without its heading and margin, so that every needle that it holds is highlighted somewhere. */
export function renderStepBody(step: Step, options: BodyOptions, area: TextArea): Line[] {
  // Most steps hold no needle, and are then drawn without being searched again.
  const needles = findPresentNeedles(listSearchedTexts(step), area.needles);
  const lines = renderContent(step, options, { ...area, needles });
  const hidden = findUnhighlightedNeedles(lines, needles);
  return [...lines, ...hidden.flatMap((needle) => renderHiddenMatch(step, needle, area))];
}
