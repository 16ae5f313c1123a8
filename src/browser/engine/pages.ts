import { isTurnPrompt } from "../../model/event.ts";
import type { Resumable } from "../../model/resumable.ts";
import type { Session } from "../../model/session.ts";
import type { Step } from "../../model/step.ts";
import type { History } from "../../search/history.ts";
import type { HitCache } from "../../search/hit-cache.ts";
import type { Passage } from "../../search/passage.ts";
import { Transcript } from "../../search/transcript.ts";
import { listEditedFiles, listEditingCalls, listFailedCalls } from "../../store/calls.ts";
import { TEXT_KIND } from "../../store/text-kinds.ts";
import type { Overview, PageRequest, ThreadLink, TranscriptPage } from "../../view/protocol.ts";
import { clipStep } from "./clip.ts";
import { createRow } from "./rows.ts";
import { toBriefLine } from "./tabs/parts.ts";
import { findPublished, listLinkedSessions } from "./thread-links.ts";

const ENTRIES_EACH_SIDE = 70;
const BATCH_SIZE = 200;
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

export function buildLinks(listed: Session, hits: HitCache): ThreadLink[] {
  const { history } = hits.compiled;
  return listLinkedSessions(history, listed).map(({ session, ...link }) => {
    const match = { tree: history.catalog.getTree(session), place: 0, section: 0, score: 0, missing: [] };
    const row = createRow(hits, match, { group: "elsewhere", inCurrentProject: false, rank: [] });
    return { ...link, row: { ...row, hit: null, titleRanges: [] } };
  });
}

/** A nested subagent may have been started by another one than the parent that its format records. */
function findParentStep(history: History, session: Session): TranscriptPage["parent"] {
  const parent = history.catalog.getParent(session);
  if (!parent) return null;
  const isEarlier = (member: Session) => member !== session && member.createdAt <= session.createdAt;
  for (const starter of [parent, ...history.catalog.getTree(session).members.filter(isEarlier)]) {
    const number = Transcript.get(history, starter).findSpawningCall(session);
    if (number !== null) return { key: starter.key, number };
  }
  return { key: parent.key, number: null };
}

export function* buildPage(
  asked: Session,
  request: PageRequest,
  hits: HitCache,
): Resumable<Omit<TranscriptPage, "analysis">> {
  const { history } = hits.compiled;
  const tree = history.catalog.getTree(asked);
  const { passage, highlights } = yield* hits.findBest(tree);
  const [session, entry] = findCentre(asked, request.around, passage);
  const transcript = Transcript.get(history, session);
  const focus = entry === null ? null : transcript.getStepNumber(Math.min(entry, session.entryCount - 1));
  const centre = focus ?? session.entryCount;
  const { reach = centre } = request;
  const from = Math.max(0, Math.min(centre, reach) - ENTRIES_EACH_SIDE);
  const to = Math.min(session.entryCount, Math.max(centre, reach) + ENTRIES_EACH_SIDE);
  const steps: Step[] = [];
  for (let start = from; start < to; start += BATCH_SIZE) {
    if (start > from) yield;
    for (const step of transcript.readSteps(start, Math.min(to, start + BATCH_SIZE)))
      steps.push(clipStep(step, highlights));
  }
  const texts = steps.flatMap(listStepTexts);
  // As a needle, the line that `why:` asks about unfolds the edit that wrote it.
  const traced = hits.compiled.search.findTracedCall(tree)?.line;
  return {
    request,
    session,
    parent: findParentStep(history, session),
    steps,
    earlier: transcript.count(0, from),
    later: transcript.count(to),
    focus,
    needles: [...(traced ? [traced] : []), ...highlights.listNeedles(texts, MAX_NEEDLES)],
    overview: buildOverview(history, session),
    links: buildLinks(tree.session, hits),
    published: findPublished(history, tree.members),
  };
}
