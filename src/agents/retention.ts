/** How long agents keep their sessions. */
import { getAgent, type Root } from "./roots.ts";
import { TrackedFs } from "./shared/tracked-fs.ts";

const DAY = 86_400_000;

/** Clocks and file times differ, so a session that disappears in the last tenth of its retention counts as expired. */
const EARLY_SHARE = 0.9;

/** How many milliseconds the agent keeps a session. Infinite if it has no clean-up. */
export function findRetention(root: Root): number {
  return ((!root.patterns && getAgent(root).deletesAfterDays?.(root.path, new TrackedFs())) || Infinity) * DAY;
}

/** A session that disappears before it is this many milliseconds old was deleted by the user. */
export const findEarlyDeletionAge = (root: Root) => findRetention(root) * EARLY_SHARE;
