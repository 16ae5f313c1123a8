import { safeLine } from "../../model/safe-text.ts";
import type { Family } from "../../search/catalog.ts";
import type { BestMatch, Findings } from "../../search/hit-cache.ts";
import { formatPassage, labelOf } from "../../search/passage.ts";
import type { Ranked } from "../../search/ranking.ts";
import type { Row, RowHit } from "../../view/protocol.ts";

type Marked = Readonly<{ hit: Omit<RowHit, "count"> | null; titleRanges: Row["titleRanges"] }>;

/** A listing is sent several times as it fills in. */
const marked = new WeakMap<BestMatch, Marked>();

function markMatch(best: BestMatch, { session }: Family, home: string): Marked {
  const { passage, highlights } = best;
  const label = passage?.session === session ? labelOf(passage.stored.entry) : "subagent";
  const result = marked.get(best) ?? {
    hit: passage && { label, ...formatPassage(passage, highlights, home) },
    titleRanges: highlights.findRanges(safeLine(session.title)),
  };
  marked.set(best, result);
  return result;
}

/** The row has a hit only after the session's best match has been looked up. */
export function createRow(
  findings: Findings,
  { family, missing, meaning }: Ranked,
  placement: Pick<Row, "group" | "inCurrentProject" | "rank">,
): Row {
  const { history } = findings.compiled;
  const { session } = family;
  const folder = history.folderOf(session);
  const best = findings.getKnownBest(family);
  const { hit, titleRanges } = best
    ? markMatch(best, family, history.context.host.home)
    : { hit: null, titleRanges: [] };
  return {
    ...placement,
    session,
    project: history.projectOf(session),
    live: history.liveOf(session),
    state: history.stateOf(session).state,
    folder: folder?.path ?? null,
    folderGone: folder?.exists === false,
    currentBranch: folder?.branch ?? null,
    forks: history.catalog.forksOf(session).length,
    titleRanges,
    hit: hit && { ...hit, count: findings.getKnownSteps(family)?.length ?? null },
    missing: meaning ? [] : missing,
    byMeaning: meaning !== undefined,
  };
}
