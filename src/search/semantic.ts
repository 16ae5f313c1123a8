/** Semantic search: finds sessions whose conversation is similar in meaning to a query. */
import { dirname } from "node:path";
import { setImmediate as pause } from "node:timers/promises";
import { type SimilarPiece, VectorCache } from "../embedding/cache.ts";
import { splitMessage } from "../embedding/pieces.ts";
import { embed } from "../embedding/server.ts";
import { MASK, maskSecrets } from "../insights/secrets.ts";
import { formatNumber } from "../model/amounts.ts";
import { listFragments } from "../model/event.ts";
import type { Resumable } from "../model/resumable.ts";
import type { Session } from "../model/session.ts";
import { describeError } from "../model/user-error.ts";
import { TEXT_KIND } from "../store/text-kinds.ts";
import type { SessionTree } from "./catalog.ts";
import type { CompiledQuery, SearchContext } from "./compiled-query.ts";
import type { History } from "./history.ts";
import type { Passage } from "./passage.ts";
import { getPlainTerm, parseQuery } from "./query.ts";
import { getSearchScope } from "./scope.ts";

/** Every query has nearest neighbours, however unrelated, so only a few are shown. */
const MAX_SHOWN = 10;
const MIN_BYTES = 3;

/** Each session's most similar piece, best first, and a note for the user if the results are incomplete. */
export type SemanticScores = Readonly<{ near: readonly SimilarPiece[]; note: string | null; unfinished?: boolean }>;
/** `strength` is 1 for the nearest session tree, and falls towards the least similarity that counts. */
export type SemanticHit = Readonly<{ passage: Passage; strength: number }>;

/** What is sent for a typed query: its plain words, masked. Null if there is nothing to look for. */
export function toSemanticQuery(typed: string): string | null {
  // Masked as typed and as sent, since parsing both breaks up secrets and brings their parts together.
  const { clauses, within } = parseQuery(maskSecrets(typed));
  const words = maskSecrets(clauses.flatMap((clause) => getPlainTerm(clause)?.text ?? []).join(" "));
  const text = words.replaceAll(MASK, "").trim();
  const { textKinds } = getSearchScope(within);
  const reaches = textKinds.includes(TEXT_KIND.user) || textKinds.includes(TEXT_KIND.assistant);
  return reaches && Buffer.byteLength(text) >= MIN_BYTES ? text : null;
}

/** Never throws. Errors are reported in the note. */
export async function computeSemanticScores(
  typed: string,
  history: History,
  signal?: AbortSignal,
): Promise<SemanticScores> {
  const { semantic } = history.context.settings;
  const text = toSemanticQuery(typed);
  if (!semantic || text === null) return { near: [], note: null };
  const { textKinds } = getSearchScope(parseQuery(typed).within);
  try {
    const { sessions } = history.catalog;
    const [query = new Int8Array()] = await embed(semantic, [text], { seconds: semantic.timeout, signal });
    return await VectorCache.use(dirname(history.index.path), semantic.model, async (cache) => {
      const done = sessions.length - cache.listUnfinished(sessions).length;
      const best = new Map<string, SimilarPiece>();
      for (const some of cache.findSimilar(query, semantic.minSimilarity)) {
        for (const near of some)
          if (textKinds.includes(near.textKind) && near.similarity > (best.get(near.key)?.similarity ?? -1))
            best.set(near.key, near);
        await pause(undefined, { signal });
      }
      const covered = `Vectors cover ${formatNumber(done)} of ${formatNumber(sessions.length)} sessions so far`;
      const near = [...best.values()].sort((a, b) => b.similarity - a.similarity);
      return done < sessions.length ? { near, note: covered, unfinished: true } : { near, note: null };
    });
  } catch (error) {
    return { near: [], note: `Word matches only: ${describeError(error)}` };
  }
}

/** Returns null if the session no longer has that text. The text is the piece that was embedded, so it is masked. */
function readSemanticPassage(history: History, session: Session, similar: SimilarPiece): Passage | null {
  const { entry, textKind, digest } = similar;
  const [stored] = history.texts.readEntries(session.row, entry, entry + 1, [textKind]);
  const whole = (stored && listFragments(stored.entry)[0]) ?? "";
  const piece = splitMessage(history.masked ? whole : maskSecrets(whole)).find((each) => each.digest === digest);
  return stored && piece ? { session, stored, fragment: 0, range: [0, 0], text: piece.text } : null;
}

/** The most similar session trees that satisfy all of the query except its plain words. */
export function* findSemanticHits(
  { search, isExact }: CompiledQuery,
  near: readonly SimilarPiece[],
  { history, trees }: SearchContext,
  isExcluded?: (tree: SessionTree) => boolean,
): Resumable<Map<SessionTree, SemanticHit>> {
  const hits = new Map<SessionTree, SemanticHit>();
  const least = history.context.settings.semantic?.minSimilarity ?? 0;
  const searched = near.length > 0 && !isExact ? trees : [];
  const owners = new Map(searched.flatMap((tree) => tree.members.map((session) => [session.key, { tree, session }])));
  let nearest: number | undefined;
  for (const each of near) {
    const { tree, session } = owners.get(each.key) ?? {};
    if (!tree || !session || hits.has(tree) || isExcluded?.(tree)) continue;
    const passage = (yield* search.matches(tree)) && readSemanticPassage(history, session, each);
    if (passage) {
      nearest ??= each.similarity;
      hits.set(tree, { passage, strength: 0.3 + (0.7 * (each.similarity - least)) / (nearest - least || 1) });
    }
    if (hits.size === MAX_SHOWN) break;
    yield;
  }
  return hits;
}
