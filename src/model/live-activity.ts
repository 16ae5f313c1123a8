import type { Session, StateName } from "./session.ts";

/** A file that another live session has edited too. */
export type FileOverlap = Readonly<{
  /** Relative to the checkout, if it is in one. */
  path: string;
  /** The other session's branch, or its title if both are on one branch. */
  other: string;
  /** Both wrote the very same file. Otherwise each has its own copy, in two worktrees of one repository. */
  sameFile: boolean;
}>;

/** What a live session is doing. */
export type LiveActivity = Readonly<{
  /** When it entered its state. */
  since: number;
  /** The question or call that waits or runs, on one line. The label is "approve", "asks", "run", "edit" and so on. */
  detail: Readonly<{ label: string; text: string }> | null;
  /** The calls that it waits on, by `getCallKey`. The one that `detail` describes is first. */
  pendingCalls: readonly string[];
  /** Those in the very same file come first. */
  overlaps: readonly FileOverlap[];
}>;

export const isWaiting = (state: StateName) => state === "approval" || state === "input";

/** Tells a call apart from the others of its session tree. */
export const getCallKey = ({ number, id }: Readonly<{ number: number; id: string }>) => `${number} ${id}`;

export const formatDetail = ({ detail }: LiveActivity) => detail && `${detail.label}: ${detail.text}`;

export function describeOverlap(path: string, others: readonly string[], sameFile: boolean): string {
  return `also editing ${path}${sameFile ? " in this checkout" : ""}: ${others.join(", ")}`;
}

/** How many sessions wait for the user and how many work. Hidden ones are not counted. */
export function countLive(entries: Iterable<Readonly<{ session: Session; state: StateName }>>) {
  const states = [...entries].flatMap(({ session, state }) => (session.hidden ? [] : state));
  return { waiting: states.filter(isWaiting).length, working: states.filter((state) => state === "working").length };
}
