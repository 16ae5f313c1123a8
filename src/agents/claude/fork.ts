import { asTime, type Json } from "../../model/json.ts";
import type { Session } from "../../model/session.ts";
import { TurnRows } from "../shared/turn-rows.ts";
import { readClaudeTranscript } from "./transcript.ts";

/** A slash command is reported only once a later row shows that it went to the model, so its row is found by its time. */
function findEnd({ rows, entries, nextPrompt }: TurnRows): number {
  if (!nextPrompt) return rows.length;
  const own = rows.findLastIndex(
    (row) => row.type === "user" && row.isMeta !== true && asTime(row.timestamp) === nextPrompt.entry.at,
  );
  return own > (entries.findLast(({ entry }) => entry.type !== "notice")?.row ?? 0) ? own : nextPrompt.row;
}

/**
 * Lists the conversation's rows as they were at the end of a turn. Branches that were abandoned before it stay, as in
 * the original, since Claude Code loads only the ancestors of the newest row.
 */
export function listRowsThrough({ id, path }: Session, turn: number): Json[] | undefined {
  const found = new TurnRows(turn);
  const source = { key: id, path, fingerprint: "", size: 0, modifiedAt: 0 };
  readClaudeTranscript(source, Object.assign(found, { count: found.addRow }));
  const last = found.entries.findLast(({ entry }) => entry.type !== "notice");
  if (!last) return undefined;
  const inTurn = new Set(found.rows.slice(found.entries[0]?.row, last.row + 1).map((row) => row.uuid));
  return found.rows.slice(0, findEnd(found)).filter((row, index) => {
    // The other rows hold the original's state, such as its permission mode and its running costs.
    if (typeof row.uuid !== "string" || row.isSidechain === true) return false;
    if (index <= last.row) return true;
    // What follows a rewind or a compaction does not descend from the turn.
    return typeof row.parentUuid === "string" && inTurn.has(row.parentUuid) && inTurn.add(row.uuid);
  });
}
