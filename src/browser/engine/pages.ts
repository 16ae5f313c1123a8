import { isTurnPrompt } from "../../model/event.ts";
import type { Resumable } from "../../model/resumable.ts";
import type { Session } from "../../model/session.ts";
import type { Step } from "../../model/step.ts";
import type { History } from "../../search/history.ts";
import type { HitCache } from "../../search/hit-cache.ts";
import type { Passage } from "../../search/passage.ts";
import { Transcript } from "../../search/transcript.ts";
import { listEditedFiles, listEditingCalls, listFailedCalls } from "../../store/calls.ts";
import { TEXT_KIND } from "../../store/chunk.ts";
import type { Overview, PageRequest, TranscriptPage } from "../../view/protocol.ts";
import { clipStep } from "./clip.ts";
import { toBriefLine } from "./tabs/parts.ts";

const ENTRIES_EACH_SIDE = 70;
const MAX_NEEDLES = 200;

const overviews = new WeakMap<Session, Overview>();

function buildOverview({ index, texts }: History, session: Session): Overview {
  const overview = overviews.get(session) ?? {
    prompts: Array.from(texts.streamEntries(session.row, [TEXT_KIND.user]), ({ number, entry }) =>
      isTurnPrompt(entry) ? { number, text: toBriefLine(entry.text) } : [],
    ).flat(),
    failures: listFailedCalls(index, session),
    edits: listEditingCalls(index, session),
    editedFiles: listEditedFiles(index, session),
  };
  overviews.set(session, overview);
  return overview;
}

function listStepTexts(step: Step): string[] {
  return step.type === "call" ? [...step.input, step.result?.text ?? ""] : [step.text ?? ""];
}

/** Resolves a request to a session and an entry. A null entry means the end. */
function findCentre(asked: Session, around: PageRequest["around"], passage: Passage | null): [Session, number | null] {
  if (around !== "match") return [asked, around === "end" ? null : around];
  return passage ? [passage.session, passage.stored.number] : [asked, null];
}

export function* buildPage(asked: Session, request: PageRequest, hits: HitCache): Resumable<TranscriptPage> {
  const { history } = hits.compiled;
  const { passage, highlights } = yield* hits.findBest(history.catalog.getTree(asked));
  const [session, entry] = findCentre(asked, request.around, passage);
  const transcript = Transcript.get(history, session);
  const focus = entry === null ? null : transcript.getStepNumber(Math.min(entry, session.entryCount - 1));
  const from = Math.max(0, (focus ?? session.entryCount) - ENTRIES_EACH_SIDE);
  const to = Math.min(session.entryCount, (focus ?? session.entryCount) + ENTRIES_EACH_SIDE);
  const steps = transcript.readSteps(from, to).map((step) => clipStep(step, highlights));
  const parent = history.catalog.getParent(session);
  const texts = steps.flatMap(listStepTexts);
  return {
    request,
    session,
    parent: parent ? { key: parent.key, number: Transcript.get(history, parent).findSpawningCall(session) } : null,
    steps,
    earlier: transcript.count(0, from),
    later: transcript.count(to),
    focus,
    needles: highlights.listNeedles(texts, MAX_NEEDLES),
    overview: buildOverview(history, session),
  };
}
