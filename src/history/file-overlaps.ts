/** Finds the files that several sessions have edited, in one checkout or in several worktrees of a repository. */

import { dirname } from "node:path";
import { findPathBelow, identifyFolder } from "../config/same-folder.ts";
import { groupBy } from "../model/group-by.ts";
import type { FileOverlap } from "../model/live-activity.ts";
import { getOrCreate } from "../model/memoize.ts";
import { getBaseName, shortenPath } from "../model/paths.ts";
import { sanitizeLine, shorten } from "../model/safe-text.ts";
import type { Session } from "../model/session.ts";
import { DAY } from "../model/time-spec.ts";
import type { SessionTree } from "../search/catalog.ts";
import type { History } from "../search/history.ts";
import { listEditTimes } from "../store/calls.ts";

type Edit = Readonly<{ tree: SessionTree; path: string; at: number }>;

const MAX_NAME_LENGTH = 60;

const lastEditTimes = new WeakMap<SessionTree, readonly Edit[]>();

/** The last edit of each file, by the session or its subagents. */
function listLastEdits({ index }: History, tree: SessionTree): readonly Edit[] {
  return getOrCreate(lastEditTimes, tree, () => {
    const times = new Map<string, number>();
    for (const member of tree.members)
      for (const [path, at] of listEditTimes(index, member))
        times.set(path, Math.max(times.get(path) ?? 0, at ?? member.modifiedAt));
    return Array.from(times, ([path, at]) => ({ tree, path, at }));
  });
}

/** `group` is equal for a file's copies in all worktrees of a repository, and `file` only for the very same file. */
function locateEdit(history: History, edit: Edit) {
  const { checkout, projectKey } = history.getFolder(dirname(edit.path));
  const below = checkout === null ? undefined : findPathBelow(edit.path, checkout);
  const file = identifyFolder(edit.path).key;
  const shown = below ?? shortenPath(edit.path, history.context.host.home, edit.tree.session.cwd);
  return { ...edit, file, shown, group: below === undefined ? file : `${projectKey}\n${below}` };
}

function nameOther(history: History, own: Session, other: Session): string {
  const getBranch = (session: Session) => history.getSessionFolder(session)?.branch ?? session.branch;
  const branch = getBranch(other);
  const name = branch && branch !== getBranch(own) ? history.maskName(branch) : other.title || other.id;
  return shorten(sanitizeLine(name), MAX_NAME_LENGTH);
}

/** Edits count for a day before the later of two sessions' last messages, so a session left open stops being flagged. */
export function findOverlaps(history: History, trees: readonly SessionTree[]): Map<SessionTree, FileOverlap[]> {
  const edits = trees.length > 1 ? trees.flatMap((tree) => listLastEdits(history, tree)) : [];
  // Locating a file reads the disk, so it is done only for names that two sessions share.
  const namesakes = [...groupBy(edits, ({ path }) => getBaseName(path).toLowerCase()).values()];
  const located = namesakes
    .filter((group) => group.some(({ tree }) => tree !== group[0]?.tree))
    .flatMap((group) => group.map((edit) => locateEdit(history, edit)));
  const overlaps = new Map<SessionTree, FileOverlap[]>();
  for (const group of groupBy(located, (edit) => edit.group).values()) {
    for (const { tree, at, file, shown } of group) {
      for (const other of group) {
        const latest = Math.max(tree.session.modifiedAt, other.tree.session.modifiedAt);
        if (other.tree === tree || latest - Math.min(at, other.at) > DAY) continue;
        getOrCreate(overlaps, tree, () => []).push({
          path: sanitizeLine(history.maskName(shown)),
          other: nameOther(history, tree.session, other.tree.session),
          sameFile: file === other.file,
        });
      }
    }
  }
  const compareText = (a: string, b: string) => Number(a > b) - Number(a < b);
  for (const list of overlaps.values())
    list.sort((a, b) => Number(b.sameFile) - Number(a.sameFile) || compareText(a.path + a.other, b.path + b.other));
  return overlaps;
}
