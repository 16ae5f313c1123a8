import { agentOf } from "../../agents/roots.ts";
import type { Step } from "../../model/step.ts";
import type { Page } from "../protocol.ts";
import { layout, type State } from "../state.ts";
import { type StepOptions, stepLines } from "../transcript/step-lines.ts";
import { previewHeading } from "./preview-heading.ts";
import { type Sheet, type Spot, type Viewport, viewportOf } from "./viewport.ts";

/** The transcript as it is on screen. */
export type Reading = Viewport & Readonly<{ page: Page; sheet: Sheet; cursor: Spot; step: Step }>;

export function stepKey(sessionKey: string, number: number): string {
  return `${number} ${sessionKey}`;
}

/** Returns the space left for steps after the cursor's column, a margin, the heading and the rules. */
function roomForSteps(state: State): { width: number; height: number } {
  const { shape, body, preview } = layout(state);
  if (!preview) return { width: body.width - 2, height: body.height };
  const taken = shape === "side" ? previewHeading(state).length + 2 : 1;
  return { width: preview.width - 2, height: preview.height - taken };
}

function sheetOf(state: State, page: Page): Sheet {
  const { width, height } = roomForSteps(state);
  const { id, color } = agentOf(page.session);
  const options: StepOptions = {
    width: Math.max(8, width),
    agent: { id, color },
    home: state.context.host.home,
    cwd: page.session.cwd,
    needles: page.needles,
    tools: state.tools,
    thinking: state.thinking,
    compact: layout(state).shape === "stacked",
    highlight: state.highlight,
    openHint: state.reader !== null,
    now: state.now,
  };
  const { steps } = page;
  const draw = (index: number) => {
    const step = steps[index];
    return (
      step &&
      stepLines(step, steps[index - 1], state.transcript.toggled.has(stepKey(page.session.key, step.number)), options)
    );
  };
  return { steps, width, height: Math.max(1, height), draw };
}

/** Null until a page has come, and for one with nothing to draw. */
export function readingOf(state: State): Reading | null {
  const page = state.transcript.shown?.page;
  if (!page) return null;
  const sheet = sheetOf(state, page);
  const viewport = viewportOf(sheet, state.transcript.anchor);
  const cursor = viewport.spots[viewport.row];
  const step = cursor && page.steps[cursor.index];
  return step ? { ...viewport, page, sheet, cursor, step } : null;
}
