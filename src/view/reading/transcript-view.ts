import { getAgent } from "../../agents/roots.ts";
import type { Step } from "../../model/step.ts";
import type { TranscriptPage } from "../protocol.ts";
import { type BrowserState, getLayout } from "../state.ts";
import { renderStep, type StepOptions } from "../transcript/step-lines.ts";
import { renderPreviewHeading } from "./preview-heading.ts";
import { computeViewport, type LinePosition, type ScrollContent, type Viewport } from "./viewport.ts";

/** The transcript as it is on screen. */
export type TranscriptView = Viewport &
  Readonly<{ page: TranscriptPage; scrollable: ScrollContent; cursor: LinePosition; step: Step }>;

export function getStepKey(sessionKey: string, number: number): string {
  return `${number} ${sessionKey}`;
}

/** Returns the space left for steps after the cursor's column, a margin, the heading and the rules. */
function measureStepArea(state: BrowserState): { width: number; height: number } {
  const { shape, body, preview } = getLayout(state);
  if (!preview) return { width: body.width - 2, height: body.height };
  const taken = shape === "side" ? renderPreviewHeading(state).length + 2 : 1;
  return { width: preview.width - 2, height: preview.height - taken };
}

function createScrollContent(state: BrowserState, page: TranscriptPage): ScrollContent {
  const { width, height } = measureStepArea(state);
  const { id, color } = getAgent(page.session);
  const options: StepOptions = {
    width: Math.max(8, width),
    agent: { id, color },
    home: state.context.host.home,
    cwd: page.session.cwd,
    needles: page.needles,
    tools: state.tools,
    thinking: state.thinking,
    compact: getLayout(state).shape === "stacked",
    highlight: state.highlight,
    openHint: state.reader !== null,
    now: state.now,
  };
  const { steps } = page;
  const draw = (index: number) => {
    const step = steps[index];
    return (
      step &&
      renderStep(
        step,
        steps[index - 1],
        state.transcript.toggled.has(getStepKey(page.session.key, step.number)),
        options,
      )
    );
  };
  return { steps, width, height: Math.max(1, height), draw };
}

/** Null until a page has come, and for one with nothing to draw. */
export function getTranscriptView(state: BrowserState): TranscriptView | null {
  const page = state.transcript.shown?.page;
  if (!page) return null;
  const scrollable = createScrollContent(state, page);
  const viewport = computeViewport(scrollable, state.transcript.anchor);
  const cursor = viewport.positions[viewport.row];
  const step = cursor && page.steps[cursor.index];
  return step ? { ...viewport, page, scrollable, cursor, step } : null;
}
