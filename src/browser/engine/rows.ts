import { isSameFolder } from "../../config/same-folder.ts";
import { isAwaitingQuota } from "../../history/limits.ts";
import { getBaseName } from "../../model/paths.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import type { SessionTree } from "../../search/catalog.ts";
import type { BestMatch, HitCache } from "../../search/hit-cache.ts";
import { formatPassage, getEntryLabel } from "../../search/passage.ts";
import type { RankedMatch } from "../../search/ranking.ts";
import type { ListRow, RowHit } from "../../view/protocol.ts";

type MarkedMatch = Readonly<{ hit: Omit<RowHit, "count"> | null; titleRanges: ListRow["titleRanges"] }>;

/** A listing is sent several times as it fills in. */
const marked = new WeakMap<BestMatch, MarkedMatch>();

function markMatch(best: BestMatch, { session }: SessionTree, home: string): MarkedMatch {
  const { passage, highlights } = best;
  const label = passage?.session === session ? getEntryLabel(passage.stored.entry) : "subagent";
  const result = marked.get(best) ?? {
    hit: passage && { label, ...formatPassage(passage, highlights, home) },
    titleRanges: highlights.findRanges(sanitizeLine(session.title)),
  };
  marked.set(best, result);
  return result;
}

/** The row has a hit only after the session's best match has been looked up. */
export function createRow(
  hits: HitCache,
  { tree, missing, meaning }: RankedMatch,
  placement: Pick<ListRow, "group" | "activity" | "inCurrentProject" | "rank" | "cost">,
): ListRow {
  const { history } = hits.compiled;
  const { session } = tree;
  const folder = history.getSessionFolder(session);
  const best = hits.getKnownBest(tree);
  const { hit, titleRanges } = best ? markMatch(best, tree, history.context.host.home) : { hit: null, titleRanges: [] };
  return {
    ...placement,
    session,
    project: history.getProjectName(session),
    live: history.getLiveSession(session),
    state: history.getState(session).state,
    folder: folder?.path ?? null,
    awaitsQuota: isAwaitingQuota(history, session, Date.now()),
    folderGone: folder?.exists === false,
    currentBranch: folder?.branch ?? null,
    forks: history.catalog.listForks(session).length,
    worktree:
      folder?.checkout && !isSameFolder(folder.checkout, folder.project)
        ? history.maskName(getBaseName(folder.checkout))
        : undefined,
    titleRanges,
    hit: hit && { ...hit, count: hits.getKnownSteps(tree)?.length ?? null },
    missing: meaning ? [] : missing,
    byMeaning: meaning !== undefined,
  };
}
