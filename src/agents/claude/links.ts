/** The links that only Claude Code's own rows show. */
import { hashText } from "../../model/hash.ts";
import { asRecord, asText, type Json } from "../../model/json.ts";
import type { Link } from "../../model/link.ts";
import type { Recorder } from "../agent.ts";
import { joinBlockTexts } from "../shared/blocks.ts";
import { CARRIED_PLAN } from "./user-input.ts";

const EARLIER_TRANSCRIPT = /read the full transcript at: [^\n]*?([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl/;
/** The last entries of the planning session, such as its refused call and the interruption, can come before the plan. */
const MAX_LEFT_OVER = 4;

export const toLeaf = (uuid: string) => hashText(uuid).toString(36);

function addLink(out: Recorder, kind: Link["kind"], value: string | undefined): void {
  if (value) out.link({ kind, value });
}

/** Called before the row's entries are added. */
export function addRowLinks(row: Json, out: Recorder): void {
  if (row.type === "pr-link") addLink(out, "pull-request", asText(row.prUrl));
  // A fork that `ah` wrote names its original in the row after the copied ones.
  if (row.type === "custom-title") addLink(out, "copy", asText(row.copiedFrom));
  if (row.type !== "user") return;
  const { commit, pr } = asRecord(asRecord(row.toolUseResult).gitOperation);
  addLink(out, "commit", asText(asRecord(commit).sha));
  addLink(out, "pull-request", asText(asRecord(pr).url));
  // A plan or a summary that opens a file names the transcript that it came from.
  if (out.next > MAX_LEFT_OVER) return;
  const said = joinBlockTexts(asRecord(row.message).content);
  if (row.isCompactSummary === true ? out.next <= 1 : row.planContent !== undefined || CARRIED_PLAN.test(said))
    addLink(out, "origin", EARLIER_TRANSCRIPT.exec(said)?.[1]);
}
