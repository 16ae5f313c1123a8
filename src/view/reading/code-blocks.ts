/** Stepping between the code blocks of a transcript, and finding the one at the cursor. */
import { formatNumber } from "../../model/amounts.ts";
import { listEntryBlocks } from "../../model/code-blocks.ts";
import { type BrowserState, showMessage } from "../state.ts";
import { locateBlocks } from "../transcript/drawn-blocks.ts";
import type { Direction } from "../widgets/bindings.ts";
import { goTo, isLoaded, updateTranscript } from "./pages.ts";
import { getStepKey, getTranscriptView, type TranscriptView } from "./transcript-view.ts";
import { drawStep } from "./viewport.ts";

export function areBlocksLoaded(state: BrowserState): boolean {
  return isLoaded(state) && state.transcript.shown?.page.analysis !== null;
}

/** The step of each block. In a session that is being written, the loaded steps are newer than the analysis. */
function listBlockSteps({ page }: TranscriptView): number[] {
  const [first = 0, last = 0] = [page.steps[0]?.number, page.steps.at(-1)?.number];
  const known = page.analysis?.codeSteps ?? [];
  const loaded = page.steps.flatMap((step) => listEntryBlocks(step).map(() => step.number));
  return [...known.filter((number) => number < first), ...loaded, ...known.filter((number) => number > last)];
}

/** Returns the index, among all the blocks, of the nearest one after or before the cursor's. */
function findNeighbour(view: TranscriptView, steps: readonly number[], direction: Direction): number {
  const { scrollable, cursor, step } = view;
  const own = locateBlocks(drawStep(scrollable, cursor.index).lines, listEntryBlocks(step));
  const before = steps.filter((number) => number < step.number).length;
  if (direction > 0) return before + own.findLastIndex((rows) => rows !== null && rows[0] <= cursor.line) + 1;
  return before + own.findLastIndex((rows) => rows !== null && rows[1] <= cursor.line);
}

export function goToNextBlock(state: BrowserState, direction: Direction): BrowserState {
  const view = getTranscriptView(state);
  if (!view) return state;
  const { anchor } = state.transcript;
  const steps = listBlockSteps(view);
  // Counting on from the last jump also passes a block that Markdown draws as something else.
  const landed = anchor !== "end" && typeof anchor.line === "object" && steps.indexOf(anchor.step) + anchor.line.block;
  const index = landed === false ? findNeighbour(view, steps, direction) : landed + direction;
  const step = steps[index];
  if (steps.length === 0) return showMessage(state, "No code block in this session");
  if (step === undefined) return showMessage(state, `No ${direction > 0 ? "later" : "earlier"} code block`);
  const { key } = view.page.session;
  // A plan or a long message is unfolded. With calls in full, a plan is open already and toggling would fold it.
  const isFolded = state.tools !== "full" || view.page.overview.prompts.some(({ number }) => number === step);
  const toggled = new Set(state.transcript.toggled).add(getStepKey(key, step));
  const unfolded = isFolded && !state.reader?.selection ? updateTranscript(state, { toggled }) : state;
  const moved = goTo(unfolded, key, { step, line: { block: index - steps.indexOf(step) }, row: null });
  return showMessage(moved, `Code block ${formatNumber(index + 1)} of ${formatNumber(steps.length)}`);
}
