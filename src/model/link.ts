/**
 * What ties a session to something outside its own file. The value of each kind:
 *
 * - `commit`: the hash of a commit that it made, as long as it was recorded.
 * - `pull-request`: the address of one that it opened or was tied to.
 * - `origin`: the id of the session that it went on from.
 * - `handoff`: the name of the folder of the package that it took over from.
 * - `plan-proposed` and `plan-carried`: a checksum of a plan that it wrote, or was started with.
 * - `leaf`: a checksum of the id of a record at which its conversation paused.
 * - `summary`: the `leaf` that the `label` sums up, which may be another session's.
 */
export type LinkKind =
  "commit" | "pull-request" | "origin" | "handoff" | "plan-proposed" | "plan-carried" | "leaf" | "summary";

export type Link = Readonly<{ kind: LinkKind; value: string; label?: string }>;
