/** Semantic search: finds sessions whose conversation is similar in meaning to a query. */
import { dirname } from "node:path";
import { setImmediate as pause } from "node:timers/promises";
import { type Near, VectorCache } from "../embedding/cache.ts";
import { piecesOf } from "../embedding/pieces.ts";
import { embed } from "../embedding/server.ts";
import { MASK, maskSecrets } from "../insights/secrets.ts";
import { grouped } from "../model/amounts.ts";
import { fragmentsOf } from "../model/event.ts";
import type { Steps } from "../model/resumable.ts";
import type { Session } from "../model/session.ts";
import { reasonOf } from "../model/user-error.ts";
import { LANE } from "../store/chunk.ts";
import type { Family } from "./catalog.ts";
import type { CompiledQuery, SearchContext } from "./compiled-query.ts";
import type { History } from "./history.ts";
import type { Passage } from "./passage.ts";
import { getPlainTerm, parseQuery } from "./query.ts";
import { getReach } from "./reach.ts";

/** Every query has nearest neighbours, however unrelated, so only a few are shown. */
const MAX_SHOWN = 10;
const FEWEST_BYTES = 3;

/** Each session's most similar piece, best first, and a note for the user if the results are incomplete. */
export type Nearness = Readonly<{ near: readonly Near[]; note: string | null; unfinished?: boolean }>;
/** `strength` is 1 for the nearest session tree, and falls towards the least similarity that counts. */
export type SemanticHit = Readonly<{ passage: Passage; strength: number }>;

/** What is sent for a typed query: its plain words, masked. Null if there is nothing to look for. */
export function meaningOf(typed: string): string | null {
  // Masked as typed and as sent, since parsing both breaks up secrets and brings their parts together.
  const { clauses, within } = parseQuery(maskSecrets(typed));
  const words = maskSecrets(clauses.flatMap((clause) => getPlainTerm(clause)?.text ?? []).join(" "));
  const text = words.replaceAll(MASK, "").trim();
  const reaches = getReach(within).lanes.some((lane) => lane === LANE.user || lane === LANE.assistant);
  return reaches && Buffer.byteLength(text) >= FEWEST_BYTES ? text : null;
}

/** Never throws. Errors are reported in the note. */
export async function nearnessTo(typed: string, history: History, signal?: AbortSignal): Promise<Nearness> {
  const { semantic } = history.context.settings;
  const text = meaningOf(typed);
  if (!semantic || text === null) return { near: [], note: null };
  const { lanes } = getReach(parseQuery(typed).within);
  try {
    const { sessions } = history.catalog;
    const [query = new Int8Array()] = await embed(semantic, [text], { seconds: semantic.timeout, signal });
    return await VectorCache.use(dirname(history.index.path), semantic.model, async (cache) => {
      const done = sessions.length - cache.unfinished(sessions).length;
      const best = new Map<string, Near>();
      for (const some of cache.near(query, semantic.minSimilarity)) {
        for (const near of some)
          if (lanes.includes(near.lane) && near.similarity > (best.get(near.key)?.similarity ?? -1))
            best.set(near.key, near);
        await pause(undefined, { signal });
      }
      const covered = `Vectors cover ${grouped(done)} of ${grouped(sessions.length)} sessions so far`;
      const near = [...best.values()].sort((a, b) => b.similarity - a.similarity);
      return done < sessions.length ? { near, note: covered, unfinished: true } : { near, note: null };
    });
  } catch (error) {
    return { near: [], note: `Word matches only: ${reasonOf(error)}` };
  }
}

/** Returns null if the session no longer has that text. The text is the piece that was embedded, so it is masked. */
function passageOf(history: History, session: Session, { entry, lane, digest }: Near): Passage | null {
  const [stored] = history.texts.entries(session.row, entry, entry + 1, [lane]);
  const whole = (stored && fragmentsOf(stored.entry)[0]) ?? "";
  const piece = piecesOf(history.masked ? whole : maskSecrets(whole)).find((each) => each.digest === digest);
  return stored && piece ? { session, stored, fragment: 0, range: [0, 0], text: piece.text } : null;
}

/** The most similar session trees that satisfy all of the query except its plain words. */
export function* findSemanticHits(
  { search, isExact }: CompiledQuery,
  near: readonly Near[],
  { history, families }: SearchContext,
  isExcluded?: (family: Family) => boolean,
): Steps<Map<Family, SemanticHit>> {
  const hits = new Map<Family, SemanticHit>();
  const least = history.context.settings.semantic?.minSimilarity ?? 0;
  const owners = new Map(
    (near.length > 0 && !isExact ? families : []).flatMap((family) =>
      family.members.map((session) => [session.key, { family, session }]),
    ),
  );
  let nearest: number | undefined;
  for (const each of near) {
    const { family, session } = owners.get(each.key) ?? {};
    if (!family || !session || hits.has(family) || isExcluded?.(family)) continue;
    const passage = (yield* search.matches(family)) && passageOf(history, session, each);
    if (passage) {
      nearest ??= each.similarity;
      hits.set(family, { passage, strength: 0.3 + (0.7 * (each.similarity - least)) / (nearest - least || 1) });
    }
    if (hits.size === MAX_SHOWN) break;
    yield;
  }
  return hits;
}
