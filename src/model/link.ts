/**
 * Links a session to something outside its own file. The value of each kind:
 * - `commit`: the hash of a commit that it made, at the length that was recorded.
 * - `pull-request`: the URL of a pull request that it opened or was linked to.
 * - `origin`: the id of the session that it continues.
 * - `copy`: the qualified id of the session from which `ah` copied the entries before the link.
 * - `copy-ancestor`: that of an earlier session whose text the copied one held.
 * - `handoff`: the folder name of the handoff package that it started from.
 * - `plan-proposed` and `plan-carried`: a checksum of a plan that it wrote, or was started with.
 * - `leaf`: a checksum of the id of a record at which its conversation paused.
 * - `summary`: the `leaf` that the `label` summarizes, which may be another session's.
 */
export type LinkKind =
  | "commit"
  | "pull-request"
  | "origin"
  | "copy"
  | "copy-ancestor"
  | "handoff"
  | "plan-proposed"
  | "plan-carried"
  | "leaf"
  | "summary";

export type Link = Readonly<{ kind: LinkKind; value: string; label?: string }>;
