import { isTurnPrompt } from "../../model/event.ts";
import type { Steps } from "../../model/resumable.ts";
import { oneLine, shorten } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import type { Step } from "../../model/step.ts";
import type { History } from "../../search/history.ts";
import type { Findings } from "../../search/hit-cache.ts";
import type { Passage } from "../../search/passage.ts";
import { Transcript } from "../../search/transcript.ts";
import { editedFiles, editingCalls, failedCalls } from "../../store/calls.ts";
import { LANE } from "../../store/chunk.ts";
import type { Overview, Page, PageRequest } from "../../view/protocol.ts";
import { clipped } from "./clip.ts";

const ENTRIES_EACH_SIDE = 70;
const OUTLINE_LENGTH = 240;
const MAX_NEEDLES = 200;

const overviews = new WeakMap<Session, Overview>();

function overviewOf({ index, texts }: History, session: Session): Overview {
  const overview = overviews.get(session) ?? {
    prompts: Array.from(texts.all(session.row, [LANE.user]), ({ number, entry }) =>
      isTurnPrompt(entry)
        ? { number, text: shorten(oneLine(entry.text.slice(0, 4 * OUTLINE_LENGTH)), OUTLINE_LENGTH) }
        : [],
    ).flat(),
    failures: failedCalls(index, session),
    edits: editingCalls(index, session),
    editedFiles: editedFiles(index, session),
  };
  overviews.set(session, overview);
  return overview;
}

function textsOf(step: Step): string[] {
  return step.type === "call" ? [...step.input, step.result?.text ?? ""] : [step.text ?? ""];
}

/** Resolves a request to a session and an entry. A null entry means the end. */
function findCentre(asked: Session, around: PageRequest["around"], passage: Passage | null): [Session, number | null] {
  if (around !== "match") return [asked, around === "end" ? null : around];
  return passage ? [passage.session, passage.stored.number] : [asked, null];
}

export function* pageOf(history: History, asked: Session, request: PageRequest, findings: Findings): Steps<Page> {
  const { passage, highlights } = yield* findings.findBest(history.catalog.familyOf(asked));
  const [session, entry] = findCentre(asked, request.around, passage);
  const transcript = Transcript.of(history, session);
  const focus = entry === null ? null : transcript.stepOf(Math.min(entry, session.entryCount - 1));
  const from = Math.max(0, (focus ?? session.entryCount) - ENTRIES_EACH_SIDE);
  const to = Math.min(session.entryCount, (focus ?? session.entryCount) + ENTRIES_EACH_SIDE);
  const steps = transcript.steps(from, to).map((step) => clipped(step, highlights));
  const parent = history.catalog.parentOf(session);
  const texts = steps.flatMap(textsOf);
  return {
    request,
    session,
    parent: parent ? { key: parent.key, number: Transcript.of(history, parent).callOf(session) } : null,
    steps,
    earlier: transcript.count(0, from),
    later: transcript.count(to),
    focus,
    needles: highlights.listNeedles(texts, MAX_NEEDLES),
    overview: overviewOf(history, session),
  };
}
