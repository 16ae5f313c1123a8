import { getAgent } from "../../agents/roots.ts";
import { listEntryBlocks } from "../../model/code-blocks.ts";
import { type Line, toSpan } from "../../model/line.ts";
import type { Step } from "../../model/step.ts";
import { describePendingCall } from "../list/live-cells.ts";
import type { TranscriptPage } from "../protocol.ts";
import { type BrowserState, getLayout } from "../state.ts";
import { renderStep, type StepOptions } from "../transcript/step-lines.ts";
import { wrap } from "../transcript/wrap.ts";
import { findKeyLabel } from "../widgets/bindings.ts";
import { DIM, ERROR, HEADING, indent, SPACE, toSafeSpan } from "../widgets/theme.ts";
import { renderWithCursor } from "./cursor-lines.ts";
import { renderPreviewFooter, renderPreviewHeading } from "./preview-heading.ts";
import { computeViewport, getLineAt, type ScrollContent, type Viewport } from "./viewport.ts";

/** The transcript as it is on screen. */
export type TranscriptView = Viewport & Readonly<{ page: TranscriptPage; step: Step }>;

export function getStepKey(sessionKey: string, number: number): string {
  return `${number} ${sessionKey}`;
}

/** Returns the space left for steps after the cursor's column, a margin, the heading and the rules. */
function measureStepArea(state: BrowserState): { width: number; height: number } {
  const { shape, body, preview } = getLayout(state);
  if (!preview) return { width: body.width - 2, height: body.height };
  const taken = renderPreviewHeading(state).length + renderPreviewFooter(state).length + (shape === "side" ? 2 : 1);
  return { width: preview.width - 2, height: preview.height - taken };
}

function createScrollContent(state: BrowserState, page: TranscriptPage): ScrollContent {
  const { width, height } = measureStepArea(state);
  const options: StepOptions = {
    width: Math.max(8, width),
    agent: getAgent(page.session),
    home: state.context.host.home,
    cwd: page.session.cwd,
    needles: page.needles,
    tools: state.tools,
    thinking: state.thinking,
    compact: getLayout(state).shape === "stacked",
    highlight: state.highlight,
    openKey: state.reader && findKeyLabel(state, "reader.open"),
    now: state.now,
  };
  const { steps } = page;
  const draw = (index: number) => {
    const step = steps[index];
    if (!step) return undefined;
    const toggled = state.transcript.toggled.has(getStepKey(page.session.key, step.number));
    const pending = describePendingCall(state.transcript.shown?.row, step);
    return renderStep(step, steps[index - 1], toggled, pending ? { ...options, pending } : options);
  };
  const listBlocks = (index: number) => (steps[index] ? listEntryBlocks(steps[index]) : []);
  return { steps, width, height: Math.max(1, height), draw, listBlocks };
}

/** Null until a page has come, and for one with nothing to draw. */
export function getTranscriptView(state: BrowserState): TranscriptView | null {
  const page = state.transcript.shown?.page;
  if (!page) return null;
  const viewport = computeViewport(createScrollContent(state, page), state.transcript.anchor);
  const step = viewport && page.steps[viewport.cursor.index];
  return step ? { ...viewport, page, step } : null;
}

/** The steps on screen, with the cursor in the first column; or why there are none. */
export function renderStepPane(state: BrowserState, view: TranscriptView | null, width: number): Line[] {
  const { failure, shown, anchor, pending } = state.transcript;
  if (failure !== null) return indent(wrap([toSafeSpan(failure, ERROR)], width - 2));
  if (!view) return shown && !pending ? [[toSpan(" Nothing to show in this session.", DIM)]] : [];
  if (state.reader) return renderWithCursor(view, state.reader.selection);
  const pointing = anchor !== "end" && anchor.line === "match";
  return view.positions.map((position, row) => [
    pointing && row === view.row ? toSpan("▌", HEADING) : SPACE,
    ...getLineAt(view.scrollable, position),
  ]);
}
