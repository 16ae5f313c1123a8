/** How long agents keep their sessions. */
import { agentOf, type Root } from "./roots.ts";
import { Disk } from "./shared/tracked-fs.ts";

const DAY = 86_400_000;

/** Clocks and file times differ a little, so a session that goes in the last tenth of its time counts as cleaned up. */
const EARLY_SHARE = 0.9;

/** How many milliseconds the agent keeps a session. Infinite if it has no clean-up. */
export function findRetention(root: Root): number {
  return ((!root.patterns && agentOf(root).deletesAfterDays?.(root.path, new Disk())) || Infinity) * DAY;
}

/** A session that is gone before it is this many milliseconds old was deleted by the person. */
export const findEarlyDeletionAge = (root: Root) => findRetention(root) * EARLY_SHARE;
