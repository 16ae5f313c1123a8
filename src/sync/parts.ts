/** Adds subagents stored in their parent's file. They are known only once the parent has been read. */
import type { Source } from "../agents/agent.ts";
import type { Root } from "../agents/roots.ts";
import { joinSessionPath } from "../agents/shared/source-paths.ts";
import type { Index } from "../store/database.ts";
import { listParts } from "../store/sources.ts";

export function addParts(index: Index, root: Root, sources: readonly Source[]): readonly Source[] {
  const ids = new Map(listParts(index, root));
  if (ids.size === 0) return sources;
  const parts = sources.flatMap(({ key, path, fingerprint, modifiedAt }) =>
    // The bytes are counted with the parent.
    (ids.get(key) ?? []).map((id) => ({
      key: `${key}/${id}`,
      path: joinSessionPath(path, id),
      fingerprint,
      modifiedAt,
      size: 0,
    })),
  );
  return [...sources, ...parts];
}

/** Returns a value that changes whenever the known parts of these roots change. */
export const describeParts = (index: Index, roots: readonly Root[]) =>
  JSON.stringify(roots.map((root) => listParts(index, root)));
